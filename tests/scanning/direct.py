"""A scanner's sites in one call."""

from motiftui.runtime.context import Context
from motiftui.scanning.batches import find_alphabet
from motiftui.scanning.scan import motif_scanner, pattern_scanner


def scan(motifs, source, pvalue=1e-4, context=None, **options):
    scanner = motif_scanner(motifs, find_alphabet(source), pvalue, **options)
    return scanner.collect(source, context or Context()).by_motif(len(motifs))


def scan_pattern(text, source, context=None, **options):
    return pattern_scanner(text, find_alphabet(source), **options).collect(source, context or Context())
