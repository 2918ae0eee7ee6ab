"""Finding the sites of motifs and patterns, in a set or in a stream of chunks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.formats.motifs.patterns import LONGEST_PATTERN, Pattern, parse_pattern
from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.matrices import WeightMatrix, log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, make_sites
from motiftui.runtime.context import Context
from motiftui.scanning.batches import (
    Batch,
    Chunks,
    known_length,
    peek,
    search_batches,
    site_letters,
    split_batches,
    stream_sites,
)
from motiftui.scanning.matching import match_approximately, match_pattern
from motiftui.scanning.windows import (
    TOLERANCE,
    Windows,
    check_hits,
    drop_overlaps,
    find_best_windows,
    find_windows,
    select_non_overlapping,
)
from motiftui.stats.pvalues import ScoreDistribution, log10_pvalues, log10_qvalues, score_distribution

# As in FIMO, so that the two give the same sites.
_PSEUDOCOUNT = 0.1
_ASSUMED_SITES = 20
_SCORE_LEVELS = 1000


@dataclass(frozen=True, eq=False)
class Hits:
    """The sites of one motif or pattern, in order of sequence and start. The other arrays run parallel to `sites`."""

    names: Sequence[str]  # what `sites["sequence"]` indexes
    sites: Sites
    scores: NDArray[np.float64]  # bits for a matrix; the number of errors for a word or pattern
    log10_qvalues: NDArray[np.float64]  # NaN where there are no p-values
    letters: NDArray[np.bytes_]  # as the motif reads them; the first 100
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.sites)


def scan(
    motifs: Sequence[Motif],
    sequences: SequenceSet | Chunks,
    *,
    pvalue: float | None = 1e-4,
    both_strands: bool | None = None,
    background: NDArray[np.float64] | None = None,
    context: Context | None = None,
) -> list[Hits]:
    """For each motif, every window and strand whose p-value is at most `pvalue`; if that is None, its own `find_sites`.

    By default DNA is scanned on both strands, against the letter frequencies of the sequences. Chunks are read
    twice to find those, so give a `background` with an iterator.
    """
    context = context or Context()
    if pvalue is None:
        return _scan_by_rules(motifs, sequences, context)
    if not 0 < pvalue <= 1:
        raise ParameterError("pvalue", f"must be above 0 and at most 1, not {pvalue}")
    if background is None and isinstance(sequences, Iterator):
        raise ValueError("An iterator of chunks needs a background.")
    widest = max((motif.max_width for motif in motifs), default=1)
    first, stream = peek(split_batches(sequences, widest - 1))
    alphabet = first.sequences.alphabet
    both_strands = alphabet.uses_both_strands(both_strands)
    for motif in motifs:
        check_alphabet(motif, alphabet)
    length = known_length(sequences)
    if background is None:
        shapes = [batch.sequences.shape for batch in split_batches(sequences, 0)]
        background = np.sum([shape.letter_counts for shape in shapes], axis=0) + 1.0
        length = sum(shape.total_length for shape in shapes)
    background = _normalise_background(background, alphabet, both_strands)
    # Refuse at once what would pass the limit by chance alone. A short motif may have no word so rare.
    reachable = sum(alphabet.size ** -min(motif.width, 50) < pvalue / 2 for motif in motifs)
    check_hits(reachable * pvalue * first.count_windows(widest) / 2)

    distributions = [_distribution(motif, background).of_rounded_weights(pvalue) for motif in motifs]
    finders = [
        partial(
            find_windows,
            each.weights,
            each.threshold(pvalue),
            both_strands=both_strands,
            each_strand=True,
            gap=motif.gap,
        )
        for motif, each in zip(motifs, distributions, strict=True)
    ]
    tests = dict.fromkeys((motif.width for motif in motifs), 0)

    def count_tests(batch: Batch) -> Batch:
        for width in tests:
            tests[width] += batch.count_windows(width) * (2 if both_strands else 1)
        return batch

    hits = []
    found = search_batches(finders, map(count_tests, stream), context, length)
    for motif, distribution, (windows, letters) in zip(motifs, distributions, found, strict=True):
        pvalues = distribution.log10_pvalues(windows.score)
        qvalues = log10_qvalues(pvalues, tests[motif.width])
        notes = []
        if distribution.threshold(pvalue) > distribution.best:
            least = 10 ** distribution.log10_pvalues(distribution.best)
            notes.append(
                f"No site of {motif.name or motif.consensus} can reach p = {pvalue:g}: its best word has {least:.2g}."
            )
        hits.append(Hits(first.names, stream_sites(windows, pvalues), windows.score, qvalues, letters, notes))
    return hits


def scan_pattern(
    text: str,
    sequences: SequenceSet | Chunks,
    *,
    mismatches: int = 0,
    edits: int = 0,
    both_strands: bool | None = None,
    context: Context | None = None,
) -> Hits:
    """Letters that match on both strands are one site. A flexible gap gives the shortest match from each start.

    Where errors meet a length that varies, as with edits, each match has many variants: the best is kept.
    """
    if isinstance(sequences, SequenceSet):
        alphabet = sequences.alphabet
    else:
        (_, _, head), sequences = peek(sequences)
        alphabet = head.alphabet
    pattern = parse_pattern(text, alphabet)
    both_strands = alphabet.uses_both_strands(both_strands)
    _check_errors(pattern, alphabet, mismatches, edits)
    approximate = edits > 0 or (mismatches > 0 and not pattern.rigid)

    def find(sequences: SequenceSet, context: Context) -> Windows:
        if approximate:
            return match_approximately(pattern, sequences, both_strands, edits or mismatches, edits > 0)
        return match_pattern(pattern, sequences, both_strands, context, mismatches)

    whole = pattern.at_start or pattern.at_end or pattern.longest > LONGEST_PATTERN
    first, stream = peek(split_batches(sequences, None if whole else pattern.longest + edits))
    [(windows, letters)] = search_batches([find], stream, context or Context(), known_length(sequences))
    if approximate:
        kept = select_non_overlapping(windows)
        windows, letters = windows.take(kept), letters[kept]
    return Hits(first.names, stream_sites(windows), abs(np.ceil(windows.score)), np.full(len(letters), np.nan), letters)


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
    if not motif.alphabet.suits(alphabet):
        name = motif.name or motif.consensus
        raise InputError(f"The motif {name} is {motif.alphabet.name}, but the sequences are {alphabet.name}.")


def site_weights(motif: Motif, background: NDArray[np.float64]) -> WeightMatrix:
    """Weights in bits, with FIMO's pseudocount: the more sites a motif rests on, the more an unseen letter costs."""
    sites = motif.site_count or _ASSUMED_SITES
    return log_odds(motif.matrix, background, _PSEUDOCOUNT / (sites + _PSEUDOCOUNT))


def _distribution(motif: Motif, background: NDArray[np.float64]) -> ScoreDistribution:
    weights = site_weights(motif, background)
    levels_per_bit = _SCORE_LEVELS // max(weights.max() - np.floor(weights.min()), 1.0)
    return score_distribution(weights, background, 1 / levels_per_bit, motif.gap)


def _normalise_background(
    frequencies: NDArray[np.float64], alphabet: Alphabet, both_strands: bool
) -> NDArray[np.float64]:
    frequencies = np.asarray(frequencies, np.float64)
    if frequencies.shape != (alphabet.size,) or not np.all(np.isfinite(frequencies) & (frequencies > 0)):
        raise ParameterError("background", f"needs a frequency above zero for each of {alphabet.letters}")
    frequencies = frequencies + frequencies[::-1] if both_strands else frequencies
    return frequencies / frequencies.sum()


def _check_errors(pattern: Pattern, alphabet: Alphabet, mismatches: int, edits: int) -> None:
    if mismatches and edits:
        raise ParameterError("edits", "already count mismatches: give one or the other")
    name, errors = ("edits", edits) if edits else ("mismatches", mismatches)
    letters = sum(each.least for each in pattern.elements if len(each.codes) < alphabet.size)
    if not 0 <= errors < max(letters, 1):
        raise ParameterError(name, f"must be from 0 to {max(letters - 1, 0)}: with more, this pattern matches anything")
    if errors and pattern.longest > LONGEST_PATTERN:
        raise ParameterError(name, "cannot be used with a gap of any length: give its range, as in x(0,50)")


def _apply_rule(motif: Motif, sequences: SequenceSet, context: Context | None) -> tuple[Windows, NDArray[np.float64]]:
    rule = motif.rule
    if rule is None:
        raise InputError(f"The motif {motif.name or motif.consensus} has no threshold of its own: give a p-value.")
    check_alphabet(motif, sequences.alphabet)
    both_strands = sequences.alphabet.uses_both_strands(rule.both_strands)
    if rule.kind == "matrix":
        weights = log_odds(motif.matrix, motif.background)
        if rule.keep == "best":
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


def _scan_by_rules(motifs: Sequence[Motif], sequences: SequenceSet | Chunks, context: Context) -> list[Hits]:
    if not isinstance(sequences, SequenceSet):
        raise InputError("A motif's own threshold suits a set of sequences, not a genome: give a p-value.")
    whole = Batch(sequences, sequences.names)
    hits = []
    count = 0
    for motif in motifs:
        found, pvalues = _apply_rule(motif, sequences, context)
        count += len(pvalues)
        check_hits(count)
        qvalues = pvalues
        if motif.rule and motif.rule.kind == "matrix":
            strands = 2 if motif.rule.both_strands else 1
            qvalues = log10_qvalues(pvalues, whole.count_windows(motif.width) * strands)
        sites = windows_to_sites(found, sequences, pvalues)
        hits.append(Hits(sequences.names, sites, found.score, qvalues, site_letters(found, sequences)))
    return hits
