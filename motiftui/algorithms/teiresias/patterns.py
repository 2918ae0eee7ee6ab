"""Patterns in bulk: their symbols, their significance, and keeping the best of millions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.patterns.options import class_text, letter_classes
from motiftui.algorithms.common.strand_text import StrandText
from motiftui.algorithms.teiresias.kernels import BEGIN, COUNT, DEPTH, SUPPORT, WIDTH, fill_matrices
from motiftui.algorithms.teiresias.spec import Parameters
from motiftui.model.alphabet import PROTEIN
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet, offsets_of, ranges
from motiftui.model.sites import Sites
from motiftui.stats.tails import log10_binomial_tails

MOST_SITES = 5_000_000
MOST_CELLS = 60_000_000  # of all matrices together

_PAIR_PRIOR = 200  # pseudocounts, so that a small set's own motif does not become its background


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


class Catalogue:
    """What the symbols of one search mean, and how its patterns are ranked and turned into motifs."""

    def __init__(self, sequences: SequenceSet, parameters: Parameters) -> None:
        alphabet, both_strands = sequences.alphabet, parameters.strands == "both"
        self.text = StrandText(sequences, both_strands)
        self.density = parameters.density(sequences.shape)
        self.by_sequence = parameters.support == "sequences"
        self.background = sequences.frequencies(both_strands)
        symbols = [frozenset([code]) for code in range(alphabet.size)]
        symbols += letter_classes(parameters.classes, alphabet, both_strands)
        self._spelling = dict(enumerate([*(class_text(codes, alphabet) for codes in symbols), "."]))
        symbols.append(frozenset(range(alphabet.size)))
        self._log_chances = self._chain(symbols)
        self.spans_unknown = alphabet == PROTEIN and _open_lone_unknowns(self.text)
        bits = [(1 << index, codes) for index, codes in enumerate(symbols[:-1])]
        self.symbols_of = np.array([sum(bit for bit, codes in bits if c in codes) for c in range(alphabet.size + 2)])
        self.finer = np.array([sum(bit for bit, codes in bits if codes < symbol) for symbol in symbols])
        complements = [frozenset(3 - code for code in codes) for codes in symbols if both_strands]
        self.opposite = np.array([symbols.index(codes) for codes in complements], np.int64)

    def _chain(self, symbols: list[frozenset[int]]) -> NDArray[np.float64]:
        """The log chance of each symbol after each other. Only nucleotides depend on the letter before."""
        size = len(self.background)
        pairs = np.outer(self.background, self.background)
        if self.text.sequences.alphabet.nucleic:
            codes = self.text.codes
            counts = np.bincount(5 * codes[:-1] + codes[1:], minlength=25).reshape(5, 5)[:4, :4]
            pairs = counts + _PAIR_PRIOR * pairs
        members = np.array([[code in codes for code in range(size)] for codes in symbols], float)
        together = members @ pairs @ members.T
        return np.log(together / together[:, -1:])

    def scored(self, rows: NDArray[np.int64], data: NDArray[np.int32]) -> Patterns:
        """The E-value is the binomial tail of the support, times the number of patterns with as many literals."""
        patterns = Patterns(rows, data, np.empty(len(rows)))
        sequences, (literals, window, _) = self.text.sequences, self.density
        starts = offsets_of(rows[:, WIDTH])[:-1]
        symbols = patterns.symbols()
        before = np.roll(symbols, 1)
        before[starts] = -1
        chances = np.exp(np.maximum(np.add.reduceat(self._log_chances[before, symbols], starts), -600))
        windows = np.maximum(sequences.shape.mean_length - rows[:, WIDTH] + 1, 1) * (1 + self.text.both_strands)
        if self.by_sequence:
            tails = log10_binomial_tails(rows[:, SUPPORT], len(sequences), -np.expm1(windows * np.log1p(-chances)))
        else:
            trials = np.maximum(np.ceil(windows * len(sequences)), rows[:, COUNT])
            tails = log10_binomial_tails(rows[:, COUNT], trials, chances)
        shapes = math.log10(math.comb(window - 1, literals - 1)) * (rows[:, DEPTH] - 1) / (literals - 1)
        patterns.log10_evalues[:] = tails + shapes + rows[:, DEPTH] * math.log10(len(self.finer) - 1)
        return patterns

    def best(self, parts: Sequence[Patterns], limit: int) -> Patterns:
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

    def sites(self, patterns: Patterns) -> list[Sites]:
        begins, counts, widths = patterns.rows[:, [BEGIN, COUNT, WIDTH]].T
        places, widths = patterns.data[ranges(begins + widths, counts)], np.repeat(widths, counts)
        if self.spans_unknown:
            known = self.text.stretches[places] == self.text.stretches[places + widths - 1]
            places, widths = places[known], widths[known]
            counts = np.add.reduceat(known, offsets_of(counts)[:-1])
        sites = self.text.sites(places, widths)
        if self.text.both_strands:
            starts = self.text.sequences.offsets[sites["sequence"]] + sites["start"]
            sites = sites.take(np.argsort(np.repeat(np.arange(len(counts)), counts) << 32 | starts, kind="stable"))
        ends = np.cumsum(counts)
        return [sites[start:end] for start, end in zip((ends - counts).tolist(), ends.tolist(), strict=True)]

    def motifs(self, patterns: Patterns) -> list[Motif]:
        alphabet, rule = self.text.sequences.alphabet, Rule("pattern", both_strands=self.text.both_strands)
        matrices = np.zeros((patterns.rows[:, WIDTH].sum(), alphabet.size))
        fill_matrices(self.text.codes, patterns.rows, patterns.data, matrices)
        symbols = patterns.symbols().astype(np.uint8).tobytes().decode()
        motifs, start = [], 0
        columns = patterns.rows[:, [COUNT, SUPPORT, DEPTH, WIDTH]].T.tolist()
        for sites, evalue, count, support, literals, width in zip(
            self.sites(patterns), patterns.log10_evalues.tolist(), *columns, strict=True
        ):
            end = start + width
            details = {"sequences matched": support, "occurrences": count, "literals": literals}
            spelled = symbols[start:end].translate(self._spelling)
            motifs.append(
                Motif(spelled, alphabet, matrices[start:end], self.background, sites, evalue, rule, details=details)
            )
            start = end
        return motifs


def _open_lone_unknowns(text: StrandText) -> bool:
    """A lone X is a residue that could not be read, so a wildcard may stand on it. A run of them is a mask."""
    unknown = text.codes == PROTEIN.unknown
    lone = np.flatnonzero(unknown[1:-1] & ~unknown[:-2] & ~unknown[2:]) + 1
    lone = np.setdiff1d(lone, text.bounds - 1)
    text.codes[lone] += 1
    return len(lone) > 0
