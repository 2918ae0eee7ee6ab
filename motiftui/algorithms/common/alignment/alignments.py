"""Alignments of at most one site in each sequence, and the chains that improve them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.alignment.chain_kernels import (
    ABSENT,
    ODDS,
    Buffers,
    Floats,
    Integers,
    Layout,
    context_bits,
    count_columns,
    run_chain,
    score_columns,
)
from motiftui.algorithms.common.em.background import NullModel
from motiftui.algorithms.common.strand_text import lay_out_strands
from motiftui.kernels.simd.permute import BARRED, BLOCK, row_length
from motiftui.model.matrices import CountMatrix, log_odds, score_words, to_probabilities
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.model.sites import Sites, make_sites
from motiftui.scanning.masks import longest_windows, valid_windows
from motiftui.stats.evalue import EValueCalculator, log_product_pvalue

_CELLS_PER_CALL = 300_000_000  # about a twentieth of a second
_SIZES_TRIED = 100
_SPARE = 512  # unknown letters after the last sequence, which the widest window may read


@dataclass(frozen=True, eq=False)
class Alignment:
    sites: Integers  # for the first so many sequences of a `PaddedSequences`: a position in its codes, or ABSENT
    width: int
    score: float = -math.inf  # bits

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.sites != ABSENT))


class Scoring(NamedTuple):
    """Tables of shape (counts, letters + 1), in bits, from which chain_kernels.py scores alignments and sites."""

    totals: Floats
    gains: NDArray[np.float32]

    @classmethod
    def from_relative_entropy(cls, background: Floats, limit: int) -> "Scoring":
        """An alignment scores its relative entropy times its number of sites: the sum of c log2(c / (n b))."""
        counts = np.arange(limit + 2.0)[:, None]
        totals = counts * np.log2(np.maximum(counts, 1) / np.append(background, 1))
        return cls(totals, np.diff(totals, axis=0).astype(np.float32))

    @classmethod
    def from_predictive_update(cls, background: Floats, limit: int, pseudocounts: float) -> "Scoring":
        """A site scores log2(Q / P), with Q = (c + B b) / (n + B) for B pseudocounts (Lawrence et al. 1993)."""
        gains = np.log2(np.arange(limit + 1.0)[:, None] / np.append(background, 1) + pseudocounts)
        return cls(np.vstack([np.zeros(len(background) + 1), gains.cumsum(axis=0)]), gains.astype(np.float32))


class PaddedSequences:
    """A set laid out for the kernels. Its sequences are shuffled, so that the first so many are a fair sample."""

    def __init__(
        self,
        sequences: SequenceSet,
        both_strands: bool,
        background: Floats,
        rng: np.random.Generator,
        null: NullModel | None = None,
    ):
        self.sequences, self.background, self.both_strands = sequences, background, both_strands
        self.letters = sequences.alphabet.size
        self.order = rng.permutation(len(sequences))
        self.lengths = sequences.lengths[self.order]
        spans = 2 * self.lengths + 1 if both_strands else self.lengths
        sizes = (spans // BLOCK + 1) * BLOCK
        starts = offsets_of(sizes) + BLOCK
        codes = lay_out_strands(sequences, both_strands, starts[np.argsort(self.order)], int(starts[-1]) + _SPARE)
        composition = sequences.frequencies(both_strands) * (sum(sequences.shape.letter_counts) + self.letters)
        contexts = np.empty(0)
        if null and (gains := null.log_ratios(self._as_strands(codes, sizes))) is not None:
            contexts = np.append(0, gains.cumsum(dtype=float)) / math.log(2)
        self.layout = Layout(codes, starts, spans, 2 if both_strands else 1, composition, contexts)
        self._significances: dict[int, EValueCalculator] = {}

    def __len__(self) -> int:
        return len(self.order)

    @cached_property
    def entropy(self) -> Scoring:
        return Scoring.from_relative_entropy(self.background, len(self))

    def as_sequence(self, codes: NDArray[np.uint8]) -> SequenceSet:
        """Codes of the layout as a set of one sequence, in which the padding is masked."""
        return SequenceSet(self.sequences.alphabet, codes, np.array([0, len(codes)]), [""])

    def _as_strands(self, codes: NDArray[np.uint8], sizes: Integers) -> SequenceSet:
        """Codes of the layout as a set in which each sequence, and each strand, starts afresh."""
        starts = offsets_of(sizes)[:-1] + BLOCK
        offsets = np.unique([0, *starts, *(starts + self.lengths + 1), len(codes)])
        return SequenceSet(self.sequences.alphabet, codes, offsets, ())

    @cached_property
    def _max_widths(self) -> Integers:
        """The widest site that each sequence can hold."""
        filled = self.sequences.lengths > 0
        widths = np.zeros(len(self), np.int64)
        widths[filled] = np.maximum.reduceat(longest_windows(self.sequences), self.sequences.offsets[:-1][filled])
        return widths[self.order]

    @cached_property
    def max_width(self) -> int:
        """The greatest width at which two sequences can hold a site."""
        return int(np.sort(np.append(self._max_widths, 0))[-2])

    def can_hold_site(self, width: int) -> NDArray[np.bool_]:
        """Which sequences can hold a site."""
        return self._max_widths >= width

    def windows(self, width: int, count: int, limit: int, rng: np.random.Generator) -> Integers:
        """The possible sites on the given strand of the first `count` sequences, or a sample of `limit`, in order."""
        subset = self.sequences.subset(self.order[:count])
        valid = np.flatnonzero(valid_windows(subset, width))
        chosen = valid[np.sort(rng.choice(len(valid), min(limit, len(valid)), replace=False))]
        sequence_indices = subset.find_owners(chosen)
        return self.layout.starts[sequence_indices] + chosen - subset.offsets[sequence_indices]

    def sequence_indices(self, positions: Integers) -> Integers:
        return np.searchsorted(self.layout.starts, positions, side="right") - 1

    def sample_size(self, positions: int, min_sequences: int, width: int, limit: float = math.inf) -> int:
        """How many sequences span about so many positions, with `min_sequences` to `limit` that can hold a site."""
        usable_so_far = np.cumsum(self.can_hold_site(width))
        least, greatest = np.searchsorted(usable_so_far, [min_sequences, limit]) + 1
        return int(min(max(np.searchsorted(self.layout.starts, positions), least), greatest, len(self)))

    def counts(self, alignment: Alignment, reach: int = 0) -> Integers:
        """Letter counts, with `reach` flanking columns on each side; shape (width + 2 reach, letters)."""
        counts = np.empty((alignment.width + 2 * reach, self.letters), np.int64)
        count_columns(self.layout.codes, self.letters, alignment.sites, reach, counts)
        return counts

    def count_matrix(self, alignment: Alignment) -> CountMatrix:
        return CountMatrix(self.counts(alignment).astype(float))

    def significance(self, count: int) -> EValueCalculator:
        """Among the first `count` sequences."""
        if count not in self._significances:
            significance = EValueCalculator(self.background, self.lengths[:count], "zoops", self.both_strands)
            self._significances[count] = significance
        return self._significances[count]

    def context_bits(self, alignment: Alignment) -> float:
        """How much of an alignment's score the Markov background explains."""
        return context_bits(self.layout.contexts, alignment.sites, 0, alignment.width)

    def log10_evalue(self, alignment: Alignment) -> float:
        """The E-value of Hertz and Stormo (1999), less what the Markov background explains."""
        significance = self.significance(len(alignment.sites))
        log_evalue = significance.log_evalue(self.count_matrix(alignment))
        return (log_evalue + self.context_bits(alignment) * math.log(2)) / math.log(10)

    def prune(self, alignment: Alignment) -> Alignment:
        """Without its weakest sites, where that improves the E-value."""
        present, columns = np.flatnonzero(alignment.sites != ABSENT), np.arange(alignment.width)
        rows = self.layout.codes[alignment.sites[present, None] + columns]
        weights = log_odds(to_probabilities(self.count_matrix(alignment)), self.background)
        order = np.argsort(-score_words(weights, rows), kind="stable")
        sizes = np.unique(np.linspace(2, len(present), _SIZES_TRIED).round().astype(np.int64))
        cells = np.searchsorted(sizes, np.arange(len(present)), side="right")[:, None] * len(columns) + columns
        counts = np.bincount((cells * self.letters + rows[order]).ravel(), minlength=len(sizes) * weights.size)
        significance = self.significance(len(alignment.sites))
        products = significance.log_column_pvalues(counts.reshape(-1, *weights.shape).cumsum(axis=0, dtype=float))
        evalues = log_product_pvalue(products.sum(axis=1), len(columns))
        best_size = sizes[(evalues + significance.log_alignments(sizes, len(columns))).argmin()]
        sites = alignment.sites.copy()
        sites[present[order[best_size:]]] = ABSENT
        return Alignment(sites, alignment.width)

    def shift_columns(self, alignment: Alignment, offset: int, width: int) -> Alignment:
        """With other columns, some of which it has now. A site that would cover an unknown letter is dropped."""
        sites = alignment.sites + offset
        letters = self.layout.codes.take(sites[:, None] + np.arange(width), mode="clip")
        fits = (alignment.sites != ABSENT) & (letters != self.letters).all(axis=1)
        return Alignment(np.where(fits, sites, ABSENT), width)

    def given_starts(self, alignment: Alignment) -> Integers:
        """Where each site starts on the given strand of its sequence; negative where it is absent."""
        count = len(alignment.sites)
        places, lengths = alignment.sites - self.layout.starts[:count], self.lengths[:count]
        return np.where(places > lengths, 2 * lengths + 1 - places - alignment.width, places)

    def sites_of(self, alignment: Alignment) -> Sites:
        """In the set's own terms, and read so that most lie on the given strand."""
        present = np.flatnonzero(alignment.sites != ABSENT)
        starts = self.given_starts(alignment)[present]
        strands = np.where(alignment.sites[present] == self.layout.starts[present] + starts, 1, -1)
        return make_sites(
            self.order[present], starts, starts + alignment.width, strands if strands.sum() >= 0 else -strands
        )

    def make_buffers(self, width: int, count: int) -> Buffers:
        blocks = self.layout.spans[:count].max() // BLOCK + 1
        return Buffers(
            np.empty((width, self.letters), np.int64),
            np.empty((width + width // 2 * 2, self.letters), np.int64),
            np.full((width, row_length(self.letters)), BARRED, np.float32),
            np.empty(self.letters, np.float32),
            np.empty(blocks * BLOCK, np.float32),
            np.empty(blocks),
        )


class Chain:
    """A search from one alignment, which remembers the best that it has seen."""

    def __init__(
        self,
        padded: PaddedSequences,
        scoring: Scoring,
        start: Alignment,
        seed: int,
        count: int | None = None,
        report_progress: Callable[[], None] = lambda: None,
    ) -> None:
        """With a `count`, the chain covers that many sequences, whichever of them the start has sites in."""
        self._space, self._scoring, self._width, self._report_progress = padded, scoring, start.width, report_progress
        self.sites = np.full(count or len(start.sites), ABSENT)
        present = start.sites[start.sites != ABSENT]
        self.sites[padded.sequence_indices(present)] = present
        self._best, self.best_score = self.sites.copy(), -math.inf
        self._state = np.array([seed], np.uint64)
        self._room = padded.make_buffers(start.width, len(self.sites))
        self._sweeps_per_call = max(_CELLS_PER_CALL // (start.width * int(padded.layout.starts[len(self.sites)])), 1)

    @property
    def best(self) -> Alignment:
        return Alignment(self._best.copy(), self._width, self.best_score)

    @property
    def current(self) -> Alignment:
        score = score_columns(self._room.counts, self._scoring.totals, 0, self._width)
        score -= context_bits(self._space.layout.contexts, self.sites, 0, self._width)
        return Alignment(self.sites.copy(), self._width, score)

    def run(self, mode: int, inverse_temperature: Floats, shift_every: int = 0) -> "Chain":
        """One sweep through the sequences at each inverse temperature; a phase shift every `shift_every`."""
        step = max(self._sweeps_per_call, shift_every)
        for first in range(0, len(inverse_temperature), step):
            self.best_score, settled = run_chain(
                self._space.layout, *self._scoring, mode, inverse_temperature[first : first + step], shift_every,
                self._state, self.sites, self._best, self.best_score, self._room,
            )  # fmt: skip
            self._report_progress()
            if settled:
                break
        return self

    def climb(self, mode: int = ODDS, shifts: bool = True, sweeps: int = 60) -> "Chain":
        """Take the best move until none is left, or for so many sweeps."""
        return self.run(mode, np.full(sweeps, math.inf), 1 if shifts else 0)

    def rewind(self) -> "Chain":
        self.sites[:] = self._best
        return self
