"""Patterns in bulk: their symbols, their significance, and keeping the best of millions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.patterns.options import complement_class, format_class, parse_classes
from motiftui.algorithms.common.related.independent import independent_sequences
from motiftui.algorithms.common.strand_text import StrandText
from motiftui.algorithms.teiresias.kernels import BEGIN, COUNT, DEPTH, SUPPORT, WIDTH, fill_matrices
from motiftui.algorithms.teiresias.spec import Parameters
from motiftui.model.alphabet import PROTEIN
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet, offsets_of, ranges
from motiftui.model.sites import Sites
from motiftui.stats.tails import log10_binomial_tails

MOST_SITES = 2_000_000
MOST_CELLS = 60_000_000  # of all matrices together

_PAIR_PSEUDOCOUNTS = 200  # pseudocounts, so that a small set's own motif does not become its background


@dataclass(frozen=True, eq=False)
class Patterns:
    """The kernel's output, with each pattern's log10 E-value."""

    rows: NDArray[np.int64]
    data: NDArray[np.int32]
    log10_evalues: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: NDArray[np.integer]) -> "Patterns":
        rows = self.rows[chosen]
        sizes = rows[:, WIDTH] + rows[:, COUNT]
        data = self.data[ranges(rows[:, BEGIN], sizes)]
        rows[:, BEGIN] = offsets_of(sizes)[:-1]
        return Patterns(rows, data, self.log10_evalues[chosen])

    def symbols(self) -> NDArray[np.int32]:
        return self.data[ranges(self.rows[:, BEGIN], self.rows[:, WIDTH])]


class PatternSpace:
    """What the symbols of one search mean, and how its patterns are ranked and turned into motifs."""

    def __init__(self, sequences: SequenceSet, parameters: Parameters) -> None:
        alphabet, both_strands = sequences.alphabet, parameters.strands == "both"
        self.text = StrandText(sequences, both_strands)
        self.density = parameters.density(sequences.shape)
        self.by_sequence = parameters.support == "sequences"
        indices, self._independent = independent_sequences(sequences)
        self._is_counted = None  # for each position of the text, where not all are
        if self._independent is not sequences:
            codes = np.full_like(sequences.codes, alphabet.unknown)
            codes[ranges(sequences.offsets[indices], sequences.lengths[indices])] = self._independent.codes
            self._is_counted = StrandText(sequences.with_codes(codes), both_strands).codes < alphabet.unknown
        self.background = self._independent.frequencies(both_strands)
        symbols = [frozenset([code]) for code in range(alphabet.size)]
        symbols += parse_classes(parameters.classes, alphabet, both_strands)
        self._symbol_texts = dict(enumerate([*(format_class(codes, alphabet) for codes in symbols), "."]))
        symbols.append(frozenset(range(alphabet.size)))
        self._log_transitions = self._estimate_transitions(symbols)
        self.spans_unknown = alphabet == PROTEIN and _mark_lone_unknowns(self.text)
        bits = [(1 << index, codes) for index, codes in enumerate(symbols[:-1])]
        # For each letter, as bits, the symbols that match it.
        self.symbols_of = np.array([sum(bit for bit, codes in bits if c in codes) for c in range(alphabet.size + 2)])
        # For each symbol, as bits, the symbols that are more specific.
        self.more_specific = np.array([sum(bit for bit, codes in bits if codes < symbol) for symbol in symbols])
        complements = [complement_class(codes) for codes in symbols] if both_strands else []
        self.complement_of = np.array([symbols.index(codes) for codes in complements], np.int64)

    def _estimate_transitions(self, symbols: list[frozenset[int]]) -> NDArray[np.float64]:
        """log P(symbol | symbol before), shape (symbols, symbols). Only nucleotides depend on the letter before."""
        size = len(self.background)
        pairs = np.outer(self.background, self.background)
        if self.text.sequences.alphabet.nucleic:
            codes = self.text.codes if self._is_counted is None else np.where(self._is_counted, self.text.codes, 4)
            counts = np.bincount(5 * codes[:-1] + codes[1:], minlength=25).reshape(5, 5)[:4, :4]
            pairs = counts + _PAIR_PSEUDOCOUNTS * pairs
        members = np.array([[code in codes for code in range(size)] for codes in symbols], float)
        joint = members @ pairs @ members.T
        return np.log(joint / joint[:, -1:])

    def score(self, rows: NDArray[np.int64], data: NDArray[np.int32]) -> Patterns:
        """E = P(binomial >= support) * C(W - 1, L - 1)^((k - 1) / (L - 1)) * symbols^k, for a pattern of k literals.

        The last two factors count the patterns with as many literals. `rows` and `data` are the kernel's output.
        """
        patterns = Patterns(rows, data, np.empty(len(rows)))
        sequences, (literals, window, _) = self._independent, self.density
        starts = offsets_of(rows[:, WIDTH])[:-1]
        symbols = patterns.symbols()
        before = np.roll(symbols, 1)
        before[starts] = -1
        match_probabilities = np.exp(np.maximum(np.add.reduceat(self._log_transitions[before, symbols], starts), -600))
        windows = np.maximum(sequences.shape.mean_length - rows[:, WIDTH] + 1, 1) * self.text.strand_count
        evidence = self._count_evidence(patterns)
        if self.by_sequence:
            tails = log10_binomial_tails(evidence, len(sequences), -np.expm1(windows * np.log1p(-match_probabilities)))
        else:
            trials = np.maximum(np.ceil(windows * len(sequences)), evidence)
            tails = log10_binomial_tails(evidence, trials, match_probabilities)
        log10_gap_layouts = math.log10(math.comb(window - 1, literals - 1)) * (rows[:, DEPTH] - 1) / (literals - 1)
        patterns.log10_evalues[:] = tails + log10_gap_layouts + rows[:, DEPTH] * math.log10(len(self.more_specific) - 1)
        return patterns

    def _count_evidence(self, patterns: Patterns) -> NDArray[np.int64]:
        """Each pattern's support, in which related sequences count once, and so does a run of overlapping matches."""
        if self.by_sequence and self._is_counted is None:
            return patterns.rows[:, SUPPORT]
        begins, counts, widths = patterns.rows[:, [BEGIN, COUNT, WIDTH]].T
        positions, owners = patterns.data[ranges(begins + widths, counts)], np.repeat(np.arange(len(counts)), counts)
        if self._is_counted is not None:
            counted = self._is_counted[positions] & self._is_counted[positions + widths[owners] - 1]
            positions, owners = positions[counted], owners[counted]
        if self.by_sequence:
            is_new = np.diff(self.text.sequence_of[positions], prepend=-1) != 0
        else:
            is_new = np.diff(positions, prepend=0) >= widths[owners]
        return np.bincount(owners[is_new | (np.diff(owners, prepend=-1) != 0)], minlength=len(counts))

    def select_best(self, parts: Sequence[Patterns], limit: int) -> Patterns:
        """In order, cut to the limits on patterns, sites and matrix cells. Ties stay in the order of the parts."""
        rows = np.concatenate([np.empty((0, WIDTH + 1), np.int64), *(part.rows for part in parts)])
        data = np.concatenate([np.empty(0, np.int32), *(part.data for part in parts)])
        evalues = np.concatenate([np.empty(0), *(part.log10_evalues for part in parts)])
        rows[:, BEGIN] = offsets_of(rows[:, WIDTH] + rows[:, COUNT])[:-1]
        order = np.argsort(evalues, kind="stable")[:limit]
        fits = np.cumsum(rows[order, COUNT]) <= MOST_SITES
        fits &= np.cumsum(rows[order, WIDTH]) * len(self.background) <= MOST_CELLS
        fits[:1] = True
        return Patterns(rows, data, evalues).take(order[fits])

    def list_sites(self, patterns: Patterns) -> list[Sites]:
        begins, counts, widths = patterns.rows[:, [BEGIN, COUNT, WIDTH]].T
        positions, widths = patterns.data[ranges(begins + widths, counts)], np.repeat(widths, counts)
        if self.spans_unknown:
            known = self.text.segments[positions] == self.text.segments[positions + widths - 1]
            positions, widths = positions[known], widths[known]
            counts = np.add.reduceat(known, offsets_of(counts)[:-1])
        sites = self.text.sites(positions, widths)
        if self.text.both_strands:
            starts = self.text.sequences.offsets[sites["sequence"]] + sites["start"]
            sites = sites.take(np.argsort(np.repeat(np.arange(len(counts)), counts) << 32 | starts, kind="stable"))
        ends = np.cumsum(counts)
        return [sites[start:end] for start, end in zip((ends - counts).tolist(), ends.tolist(), strict=True)]

    def build_motifs(self, patterns: Patterns) -> list[Motif]:
        alphabet, rule = self.text.sequences.alphabet, Rule("pattern", both_strands=self.text.both_strands)
        matrices = np.zeros((patterns.rows[:, WIDTH].sum(), alphabet.size))
        fill_matrices(self.text.codes, patterns.rows, patterns.data, matrices)
        symbols = patterns.symbols().astype(np.uint8).tobytes().decode()
        background = np.maximum(self.background.round(5), 1e-5)  # each of a long list stores it as text
        motifs, start = [], 0
        columns = patterns.rows[:, [COUNT, SUPPORT, DEPTH, WIDTH]].T.tolist()
        for sites, evalue, count, support, literals, width in zip(
            self.list_sites(patterns), patterns.log10_evalues.tolist(), *columns, strict=True
        ):
            end = start + width
            details = {"sequences matched": support, "occurrences": count, "literals": literals}
            pattern_text = symbols[start:end].translate(self._symbol_texts)
            motifs.append(
                Motif(
                    pattern_text,
                    alphabet,
                    ProbabilityMatrix(matrices[start:end]),
                    background,
                    sites,
                    evalue,
                    rule,
                    details=details,
                )
            )
            start = end
        return motifs


def _mark_lone_unknowns(text: StrandText) -> bool:
    """A lone X is a residue that could not be read, so a wildcard may stand on it. A run of them is a mask."""
    unknown = text.codes == PROTEIN.unknown
    lone = np.flatnonzero(unknown[1:-1] & ~unknown[:-2] & ~unknown[2:]) + 1
    lone = np.setdiff1d(lone, text.bounds - 1)
    text.codes[lone] += 1
    return len(lone) > 0
