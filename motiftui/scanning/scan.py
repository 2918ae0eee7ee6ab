"""Finding the sites of motifs and patterns, in a set or in a stream of chunks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.formats.motifs.patterns import LONGEST_PATTERN, Pattern, parse_pattern
from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Matrix, Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, make_sites
from motiftui.runtime.context import Context
from motiftui.scanning.batches import Batch, Chunks, batches, collect, known_length, peek, site_letters, stream_sites
from motiftui.scanning.matching import near_windows, pattern_windows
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

_PSEUDOCOUNT, _ASSUMED_SITES, _LEVELS = 0.1, 20, 1000  # as in FIMO, so that the two give the same sites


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
        return _by_own_rules(motifs, sequences, context)
    if not 0 < pvalue <= 1:
        raise ParameterError("pvalue", f"must be above 0 and at most 1, not {pvalue}")
    if background is None and isinstance(sequences, Iterator):
        raise ValueError("An iterator of chunks needs a background.")
    widest = max((motif.width for motif in motifs), default=1)
    first, stream = peek(batches(sequences, widest - 1))
    alphabet = first.sequences.alphabet
    both_strands = uses_both_strands(alphabet, both_strands)
    for motif in motifs:
        check_alphabet(motif, alphabet)
    length = known_length(sequences)
    if background is None:
        shapes = [batch.sequences.shape for batch in batches(sequences, 0)]
        background = np.sum([shape.letter_counts for shape in shapes], axis=0) + 1.0
        length = sum(shape.total_length for shape in shapes)
    background = _checked_background(background, alphabet, both_strands)
    # Refuse at once what would pass the limit by chance alone. A short motif may have no word so rare.
    reachable = sum(alphabet.size ** -min(motif.width, 50) < pvalue / 2 for motif in motifs)
    check_hits(reachable * pvalue * first.windows(widest) / 2)

    distributions = [_distribution(motif, background).of_rounded_weights(pvalue) for motif in motifs]
    finders = [
        partial(find_windows, each.weights, each.threshold(pvalue), both_strands=both_strands, each_strand=True)
        for each in distributions
    ]
    tests = dict.fromkeys((motif.width for motif in motifs), 0)

    def counted(batch: Batch) -> Batch:
        for width in tests:
            tests[width] += batch.windows(width) * (1 + both_strands)
        return batch

    hits = []
    found = collect(finders, map(counted, stream), context, length)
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
    both_strands = uses_both_strands(alphabet, both_strands)
    _check_errors(pattern, alphabet, mismatches, edits)
    variants = edits > 0 or (mismatches > 0 and not pattern.rigid)

    def find(sequences: SequenceSet, context: Context) -> Windows:
        if variants:
            return near_windows(pattern, sequences, both_strands, edits or mismatches, edits > 0)
        return pattern_windows(pattern, sequences, both_strands, context, mismatches)

    whole = pattern.at_start or pattern.at_end or pattern.longest > LONGEST_PATTERN
    first, stream = peek(batches(sequences, None if whole else pattern.longest + edits))
    [(windows, letters)] = collect([find], stream, context or Context(), known_length(sequences))
    if variants:
        kept = select_non_overlapping(windows)
        windows, letters = windows.take(kept), letters[kept]
    return Hits(first.names, stream_sites(windows), abs(np.ceil(windows.score)), np.full(len(letters), np.nan), letters)


def find_sites(motif: Motif, sequences: SequenceSet, context: Context | None = None) -> Sites:
    """The sites that `motif.rule` admits, with p-values where the rule is a matrix's.

    A window that passes on both strands is one site, on the better strand. Ties go to the given strand, and to the
    first window. A pattern whose length varies gives the shortest match from each start.
    """
    found, pvalues = _by_rule(motif, sequences, context)
    return sites_of(found, sequences, pvalues)


def sites_of(windows: Windows, sequences: SequenceSet, log10_pvalues: ArrayLike = np.nan) -> Sites:
    owners = windows.owners(sequences)
    origins = sequences.offsets[owners]
    return make_sites(owners, windows.start - origins, windows.end - origins, windows.strand, log10_pvalues)


def check_alphabet(motif: Motif, alphabet: Alphabet) -> None:
    if not motif.alphabet.suits(alphabet):
        name = motif.name or motif.consensus
        raise InputError(f"The motif {name} is {motif.alphabet.name}, but the sequences are {alphabet.name}.")


def uses_both_strands(alphabet: Alphabet, asked: bool | None) -> bool:
    return alphabet.name == "DNA" if asked is None else asked and alphabet.nucleic


def site_weights(motif: Motif, background: NDArray[np.float64]) -> Matrix:
    """Weights in bits, with FIMO's pseudocount: the more sites a motif rests on, the more an unseen letter costs."""
    sites = motif.site_count or _ASSUMED_SITES
    return log_odds(motif.matrix, background, _PSEUDOCOUNT / (sites + _PSEUDOCOUNT))


def _distribution(motif: Motif, background: NDArray[np.float64]) -> ScoreDistribution:
    weights = site_weights(motif, background)
    levels_per_bit = _LEVELS // max(weights.max() - np.floor(weights.min()), 1.0)
    return score_distribution(weights, background, 1 / levels_per_bit)


def _checked_background(shares: NDArray[np.float64], alphabet: Alphabet, both_strands: bool) -> NDArray[np.float64]:
    shares = np.asarray(shares, np.float64)
    if shares.shape != (alphabet.size,) or not np.all(np.isfinite(shares) & (shares > 0)):
        raise ParameterError("background", f"needs a frequency above zero for each of {alphabet.letters}")
    shares = shares + shares[::-1] if both_strands else shares
    return shares / shares.sum()


def _check_errors(pattern: Pattern, alphabet: Alphabet, mismatches: int, edits: int) -> None:
    if mismatches and edits:
        raise ParameterError("edits", "already count mismatches: give one or the other")
    name, errors = ("edits", edits) if edits else ("mismatches", mismatches)
    letters = sum(each.least for each in pattern.elements if len(each.codes) < alphabet.size)
    if not 0 <= errors < max(letters, 1):
        raise ParameterError(name, f"must be from 0 to {max(letters - 1, 0)}: with more, this pattern matches anything")
    if errors and pattern.longest > LONGEST_PATTERN:
        raise ParameterError(name, "cannot be used with a gap of any length: give its range, as in x(0,50)")


def _by_rule(motif: Motif, sequences: SequenceSet, context: Context | None) -> tuple[Windows, NDArray[np.float64]]:
    rule = motif.rule
    if rule is None:
        raise InputError(f"The motif {motif.name or motif.consensus} has no threshold of its own: give a p-value.")
    check_alphabet(motif, sequences.alphabet)
    both_strands = rule.both_strands and sequences.alphabet.nucleic
    if rule.kind == "matrix":
        weights = log_odds(motif.matrix, motif.background)
        if rule.keep == "best":
            found = find_best_windows(weights, sequences, both_strands, context)
            found = found.take(np.isfinite(found.score) & (found.score >= rule.threshold - TOLERANCE))
        else:
            found = find_windows(weights, rule.threshold, sequences, both_strands, context)
    else:
        pattern = parse_pattern(motif.consensus, sequences.alphabet)
        mismatches = int(rule.threshold) if rule.kind == "word" else 0
        found = pattern_windows(pattern, sequences, both_strands, context, mismatches)
        if rule.keep == "best":
            owners = found.owners(sequences)
            order = np.lexsort((-found.score, owners))
            found = found.take(order[np.diff(owners[order], prepend=-1) != 0])
    if rule.keep == "disjoint":
        found = drop_overlaps(found)
    if rule.kind == "matrix":
        return found, log10_pvalues(weights, motif.background, found.score)
    return found._replace(score=abs(found.score)), np.full(len(found.score), np.nan)


def _by_own_rules(motifs: Sequence[Motif], sequences: SequenceSet | Chunks, context: Context) -> list[Hits]:
    if not isinstance(sequences, SequenceSet):
        raise InputError("A motif's own threshold suits a set of sequences, not a genome: give a p-value.")
    hits, whole, count = [], Batch(sequences, sequences.names), 0
    for motif in motifs:
        found, pvalues = _by_rule(motif, sequences, context)
        check_hits(count := count + len(pvalues))
        qvalues = pvalues
        if motif.rule and motif.rule.kind == "matrix":
            qvalues = log10_qvalues(pvalues, whole.windows(motif.width) * (1 + motif.rule.both_strands))
        sites = sites_of(found, sequences, pvalues)
        hits.append(Hits(sequences.names, sites, found.score, qvalues, site_letters(found, sequences)))
    return hits
