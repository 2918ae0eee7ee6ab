"""From the options to the search that they ask for, which the table of motifs by sequence shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from motiftui.analyses.inputs import Inputs
from motiftui.analyses.scan.genome_order import GenomeOrder
from motiftui.analyses.scan.sources import choose_background, describe_background, estimate_letters, open_source
from motiftui.analyses.scan.spec import SiteOptions
from motiftui.analyses.spec import asks_both_strands
from motiftui.model.alphabet import Alphabet
from motiftui.model.results.hits import Hits, join_hits
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.records import Origin
from motiftui.runtime.context import Context
from motiftui.scanning.batches import Chunks, find_alphabet
from motiftui.scanning.matrices.finder import MatrixFinder
from motiftui.scanning.scan import DEFAULT_PVALUE, motif_scanner, pattern_scanner, scan_own_set
from motiftui.scanning.stream import Scanner
from motiftui.units import format_count, list_some


@dataclass(frozen=True, eq=False)
class Search:
    source: SequenceSet | Chunks
    alphabet: Alphabet
    sites: Scanner | Hits  # how to find them; on a run's own set they are found already
    notes: list[str]
    context: Context
    letters: float  # roughly, of a file that is streamed

    def collect(self) -> Hits:
        if isinstance(self.sites, Hits):
            return self.sites
        return self.sites.collect(self.source, self.context, self.letters)

    def stream(self, qvalues: bool, origins: Sequence[Origin] | None = None) -> Iterator[Hits]:
        """In order of sequence and start or, with the sequences' `origins`, of place in the genome."""
        order = GenomeOrder(origins, self.source.lengths) if origins and isinstance(self.source, SequenceSet) else None
        if isinstance(self.sites, Hits):
            return iter([order.sort(self.sites) if order else self.sites])
        scan = partial(self.sites.stream, context=self.context, letters=self.letters, qvalues=qvalues)
        return order.stream(self.source, scan) if order and isinstance(self.source, SequenceSet) else scan(self.source)


def plan_search(options: SiteOptions, inputs: Inputs, context: Context, loaded: SequenceSet | None = None) -> Search:
    """A genome is streamed, unless the caller has `loaded` it."""
    target, both_strands = inputs.set(), asks_both_strands(options.strands)
    source = open_source(target) if loaded is None else loaded
    alphabet = find_alphabet(source)
    search = partial(Search, source, alphabet, context=context, letters=estimate_letters(target))
    if options.pattern:
        return search(pattern_scanner(options.pattern, alphabet, options.mismatches, options.edits, both_strands), [])
    motifs = inputs.plain_motifs()
    on_defaults = options.pvalue is None and both_strands is None and options.background.lower() == "motif"
    if on_defaults and isinstance(source, SequenceSet) and all(map(target.gave, inputs.motifs["motifs"])):
        hits = join_hits(scan_own_set(motifs, source, context)).sorted()
        return search(hits, ["Sites reach each motif's own threshold."])
    background = choose_background(options.background, inputs, alphabet)
    scanner = motif_scanner(motifs, alphabet, options.pvalue, both_strands, background)
    notes = []
    if scanner.matrices:
        pvalue = DEFAULT_PVALUE if options.pvalue is None else options.pvalue
        notes.append(f"Sites have p <= {pvalue:g}, against {describe_background(options.background)}.")
        notes += _note_short_motifs(scanner.matrices, pvalue)
        if anchored := [each.display_name for each in motifs if each.anchor]:
            notes.append(f"For {list_some(anchored)}, position matters: sites must be where discovery found them.")
    if scanner.patterns:
        notes.append(f"Matched {format_count(len(scanner.patterns), 'motif')} by pattern, not by matrix.")
    stranded = [motif.display_name for motif in motifs if not motif.uses_both_strands(alphabet)]
    if stranded and both_strands is None and alphabet.double_stranded:
        notes.append(f"Only the given strand was scanned for RNA or single-strand motifs: {list_some(stranded)}.")
    return search(scanner, notes)


def _note_short_motifs(finder: MatrixFinder, pvalue: float) -> list[str]:
    least = 10.0**finder.least_log10_pvalues
    short = [index for index, each in enumerate(finder.thresholds) if each > finder.best_scores[index]]
    if not short:
        return []
    names = list_some([finder.motifs[index].display_name for index in short])
    best = "its best word has" if len(short) == 1 else "their best words have up to"
    return [f"No site of {names} can reach p = {pvalue:g}: {best} {least[short].max():.2g}. Raise --pvalue."]
