"""Sequences spelt as four-letter words, over which the model's sums run on all threads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.affinity.model import kernels
from motiftui.algorithms.affinity.model.kernels import (
    BINS,
    COUNTS,
    KMER_TABLES,
    KNOWN_WORDS,
    MARGIN,
    Floats,
    Spans,
    Words,
)
from motiftui.kernels.memory import allocate_aligned
from motiftui.kernels.simd.occupancy import BIN_BITS, LANES, WORDS
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

KMER_SHAPE = (KNOWN_WORDS + 1, KMER_TABLES, KNOWN_WORDS + 1)
_LENGTH_TOLERANCE = 0.1
_BLOCK_LETTERS, _MAX_BLOCKS = 250_000, 64

# The letters of each word, by its number; shape (WORDS, 4).
SPELLINGS = np.array(sorted(product(range(5), repeat=4), key=lambda word: 4 in word))
_NUMBERS = np.argsort(SPELLINGS @ [125, 25, 5, 1]).astype(np.uint16)


def is_about(lengths: NDArray[np.int64], length: int) -> NDArray[np.bool_]:
    return np.abs(lengths - length) <= _LENGTH_TOLERANCE * length


@dataclass(frozen=True, eq=False)
class Text:
    words: Words
    spans: Spans  # as the kernels take them
    context: Context

    @classmethod
    def spell(cls, sequences: SequenceSet, length: int, context: Context) -> "Text":
        """Windows have a bin of position only in sequences of about this `length`."""
        lengths = sequences.lengths
        words = np.full(len(sequences.codes) + 2 * MARGIN * len(sequences), WORDS - 1, np.uint16)
        kernels.spell_words(sequences.codes, sequences.offsets, _NUMBERS, words)
        starts = sequences.offsets[:-1] + 2 * MARGIN * np.arange(len(sequences))
        steps = np.where(is_about(lengths, length), (BINS << BIN_BITS) // (lengths + 1), 0)
        first_bins = np.where(steps > 0, steps // 2, BINS << BIN_BITS)
        return cls(words, np.column_stack([starts, lengths + 1, first_bins, steps]), context)

    def __len__(self) -> int:
        return len(self.spans)

    def take(self, rows: NDArray[np.int64]) -> "Text":
        return replace(self, spans=self.spans[rows])

    def count_composition(self, sequences: SequenceSet) -> Floats:
        """Of the sequences that were spelt; shape (sequences, COUNTS)."""
        counts = np.zeros((len(self), COUNTS), np.float32)
        kernels.count_composition(sequences.codes, sequences.offsets, self.spans, counts)
        return counts

    def sum_windows(self, tables: Floats) -> Floats:
        """Shape (sequences, LANES)."""
        totals = np.empty((len(self), LANES), np.float32)
        self._map(lambda rows: kernels.sum_windows(self.words, self.spans[rows], tables, totals[rows]))
        return totals

    def spread_windows(self, tables: Floats, weights: Floats) -> Floats:
        """The gradient of sum(weights * sum_windows(tables)) by the logarithms of `tables`."""

        def spread(rows: slice) -> Floats:
            sums = allocate_aligned(tables.size, np.float32).reshape(tables.shape)
            sums[...] = 0
            kernels.spread_windows(self.words, self.spans[rows], tables, weights[rows], sums)
            return sums

        return reduce(np.add, self._map(spread))

    def sum_pairs(self, tables: Floats) -> Floats:
        """Shape (sequences,)."""
        totals = np.empty(len(self), np.float32)
        self._map(lambda rows: kernels.sum_pairs(self.words, self.spans[rows], tables, totals[rows]))
        return totals

    def spread_pairs(self, weights: Floats) -> Floats:
        """The gradient of sum(weights * sum_pairs(tables)) by `tables`."""

        def spread(rows: slice) -> Floats:
            sums = np.zeros(KMER_SHAPE, np.float32)
            kernels.spread_pairs(self.words, self.spans[rows], weights[rows], sums)
            return sums

        return reduce(np.add, self._map(spread))

    def _map(self, function: Callable[[slice], Any]) -> Any:
        """Over blocks that do not depend on the number of threads, so that sums do not either."""
        blocks = int(np.clip(self.spans[:, 1].sum() // _BLOCK_LETTERS, 1, _MAX_BLOCKS))
        slices = [slice(*bounds) for bounds in pairwise(np.arange(blocks + 1) * len(self) // blocks)]
        return list(self.context.map(function, slices) if blocks > 1 else map(function, slices))
