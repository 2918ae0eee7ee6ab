"""Scanners for motifs and patterns, and the sites that a motif's own rule admits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.formats.motifs.libraries import check_known_motifs
from motiftui.formats.motifs.patterns import parse_pattern
from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif
from motiftui.model.results.hits import Hits
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, make_sites
from motiftui.runtime.context import Context
from motiftui.scanning.anchors import score_anchored_windows
from motiftui.scanning.batches import Batch
from motiftui.scanning.matrices.finder import MatrixFinder
from motiftui.scanning.patterns.finder import PatternFinder
from motiftui.scanning.patterns.matching import match_pattern
from motiftui.scanning.stream import Scanner
from motiftui.scanning.windows import TOLERANCE, Windows, check_hits, drop_overlaps, find_best_windows, find_windows
from motiftui.stats.pvalues import log10_pvalues, log10_qvalues

DEFAULT_PVALUE = 1e-4


def motif_scanner(
    motifs: Sequence[Motif],
    alphabet: Alphabet,
    pvalue: float | None = None,
    both_strands: bool | None = None,
    background: NDArray[np.float64] | None = None,
) -> Scanner:
    """By default each motif has its own strands and background, so that a site depends on its letters alone.

    A library's pattern is matched as a pattern, unless a p-value is given.
    """
    for motif in motifs:
        check_alphabet(motif, alphabet)
    is_pattern = np.array([pvalue is None and _is_library_pattern(motif) for motif in motifs])
    order = np.argsort(is_pattern, kind="stable")
    matrices = [motifs[index] for index in np.flatnonzero(~is_pattern).tolist()]
    patterns = [
        PatternFinder(
            parse_pattern(motif.consensus, alphabet), motif.uses_both_strands(alphabet, both_strands), motif=index
        )
        for index, motif in enumerate((motifs[each] for each in np.flatnonzero(is_pattern).tolist()), len(matrices))
    ]
    pvalue = DEFAULT_PVALUE if pvalue is None else pvalue
    finder = matrix_finder(matrices, alphabet, pvalue, both_strands, background) if matrices else None
    return Scanner(finder, patterns, 2 * pvalue * len(motifs), order)


def matrix_finder(
    motifs: Sequence[Motif],
    alphabet: Alphabet,
    pvalue: float,
    both_strands: bool | None = None,
    background: NDArray[np.float64] | None = None,
    **options: Any,
) -> MatrixFinder:
    """With each motif's own strands and background, unless those are given. The `options` are the finder's."""
    if not 0 < pvalue <= 1:
        raise ParameterError("pvalue", f"must be above 0 and at most 1, not {pvalue}")
    strands = [motif.uses_both_strands(alphabet, both_strands) for motif in motifs]
    backgrounds = [
        _normalise_background(motif.background if background is None else background, alphabet, both)
        for motif, both in zip(motifs, strands, strict=True)
    ]
    return MatrixFinder(motifs, backgrounds, strands, pvalue, **options)


def pattern_scanner(
    text: str, alphabet: Alphabet, mismatches: int = 0, edits: int = 0, both_strands: bool | None = None
) -> Scanner:
    """Letters that match on both strands are one site. A flexible gap gives the shortest match from each start.

    Where errors meet a length that varies, as with edits, each match has many variants: the best is kept.
    """
    finder = PatternFinder(parse_pattern(text, alphabet), alphabet.uses_both_strands(both_strands), mismatches, edits)
    finder.check(alphabet)
    return Scanner(None, [finder])


def scan_own_set(motifs: Sequence[Motif], sequences: SequenceSet, context: Context | None = None) -> list[Hits]:
    """The sites that a run found in its set: by each motif's rule or, where a tree or a chain chose them, as kept."""
    whole = Batch.of(sequences)
    found = []
    for index, motif in enumerate(motifs):
        if motif.rule:
            windows, pvalues = _apply_rule(motif, sequences, context)
        else:
            sites, origins = motif.sites, sequences.offsets[motif.sites["sequence"]]
            scores = np.full(len(sites), np.nan)
            windows = Windows(origins + sites["start"], origins + sites["end"], sites["strand"].copy(), scores)
            pvalues = sites["log10_pvalue"]
        hits = whole.locate(windows, index, pvalues)
        if motif.rule and motif.rule.kind == "matrix":
            tests = whole.count_windows([motif.width])[0] * (2 if motif.rule.both_strands else 1)
            hits = replace(hits, log10_qvalues=log10_qvalues(pvalues, tests))
        found.append(hits)
        check_hits(sum(map(len, found)))
    return found


def find_sites(motif: Motif, sequences: SequenceSet, context: Context | None = None) -> Sites:
    """The sites that `motif.rule` admits, with p-values where the rule is a matrix's.

    A window that passes on both strands is one site, on the better strand. Ties go to the given strand, and to the
    first window. A pattern whose length varies gives the shortest match from each start.
    """
    found, pvalues = _apply_rule(motif, sequences, context)
    return windows_to_sites(found, sequences, pvalues)


def windows_to_sites(windows: Windows, sequences: SequenceSet, log10_pvalues: ArrayLike = np.nan) -> Sites:
    indices = windows.sequence_indices(sequences)
    origins = sequences.offsets[indices]
    return make_sites(indices, windows.start - origins, windows.end - origins, windows.strand, log10_pvalues)


def check_alphabet(motif: Motif, alphabet: Alphabet) -> None:
    if motif.collection:
        check_known_motifs(motif.collection, motif.alphabet, alphabet)
    if not motif.alphabet.suits(alphabet):
        name = motif.display_name
        raise InputError(f"The motif {name} is {motif.alphabet.name}, but the sequences are {alphabet.name}.")


def _normalise_background(
    frequencies: NDArray[np.float64], alphabet: Alphabet, both_strands: bool
) -> NDArray[np.float64]:
    frequencies = np.asarray(frequencies, np.float64)
    if frequencies.shape != (alphabet.size,) or not np.all(np.isfinite(frequencies) & (frequencies > 0)):
        raise ParameterError("background", f"needs a frequency above zero for each of {alphabet.letters}")
    frequencies = frequencies + frequencies[::-1] if both_strands else frequencies
    return frequencies / frequencies.sum()


def _apply_rule(motif: Motif, sequences: SequenceSet, context: Context | None) -> tuple[Windows, NDArray[np.float64]]:
    rule = motif.rule
    if rule is None:
        raise InputError(f"The motif {motif.display_name} has no threshold of its own: give a p-value.")
    check_alphabet(motif, sequences.alphabet)
    both_strands = sequences.alphabet.uses_both_strands(rule.both_strands)
    if rule.kind == "matrix":
        weights = log_odds(motif.matrix, motif.background)
        if rule.anchor:
            found = score_anchored_windows(weights, sequences, rule.anchor, motif.gap)
            found = found.take(found.score >= rule.threshold - TOLERANCE)
        elif rule.keep == "best":
            found = find_best_windows(weights, sequences, both_strands, context, gap=motif.gap)
            found = found.take(np.isfinite(found.score) & (found.score >= rule.threshold - TOLERANCE))
        else:
            found = find_windows(weights, rule.threshold, sequences, both_strands, context, gap=motif.gap)
    else:
        pattern = parse_pattern(motif.consensus, sequences.alphabet)
        mismatches = int(rule.threshold) if rule.kind == "word" else 0
        found = match_pattern(pattern, sequences, both_strands, context, mismatches)
        if rule.keep == "best":
            indices = found.sequence_indices(sequences)
            order = np.lexsort((-found.score, indices))
            found = found.take(order[np.diff(indices[order], prepend=-1) != 0])
    if rule.keep == "disjoint":
        found = drop_overlaps(found)
    if rule.kind == "matrix":
        return found, log10_pvalues(weights, motif.background, found.score, motif.gap)
    return found._replace(score=abs(found.score)), np.full(len(found.score), np.nan)


def _is_library_pattern(motif: Motif) -> bool:
    return bool(motif.id and motif.rule and motif.rule.kind == "pattern")
