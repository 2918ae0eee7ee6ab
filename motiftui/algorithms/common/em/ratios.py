"""A set's windows, ready to be scored against profiles."""

import math
from functools import cache, cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.em.kernels import fill_table, window_ratios
from motiftui.kernels.simd.products import STEP, TABLE_STRIDE, TABLE_WORDS
from motiftui.model.known_runs import WindowCounter
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.masks import longest_windows

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]

_LARGEST_LOG = 500.0  # of a window's ratio, so that sums of ratios stay finite


class WindowRatios:
    """Windows are indexed like the set's codes, by their first letter.

    `markov_log_ratios` (from `context_log_ratios`) turn the background into a Markov one. `erasing_factors` are each
    letter's chance of lying outside the motifs found before (Bailey and Elkan 1995). Both are shaped like the codes.
    """

    def __init__(
        self,
        sequences: SequenceSet,
        both_strands: bool,
        background: Floats | None = None,
        markov_log_ratios: Floats32 | None = None,
        erasing_factors: Floats32 | None = None,
    ) -> None:
        self.sequences = sequences
        self.both_strands = both_strands
        self.strand_count = 2 if both_strands else 1
        self.background = sequences.frequencies(both_strands) if background is None else background
        self.markov_log_ratios = markov_log_ratios
        self.erasing_factors = erasing_factors
        size = sequences.alphabet.size
        self.word_length = max(length for length in range(1, 9) if size**length <= TABLE_WORDS)
        self.max_widths = longest_windows(sequences)
        # Functions of the width. Cached methods would form a cycle, and keep these large arrays alive.
        self.weights = lru_cache(maxsize=3)(partial(_weights, self.max_widths, markov_log_ratios, erasing_factors))
        self.place_totals = cache(partial(_count_places, WindowCounter(sequences), self.strand_count))

    @cached_property
    def words(self) -> NDArray[np.uint16]:
        """The number of the word that starts at each letter. Its first letter is the lowest digit."""
        size, length = self.sequences.alphabet.size, len(self.sequences.codes) + STEP
        letters = np.zeros(length + self.word_length, np.uint16)
        np.minimum(self.sequences.codes, size - 1, out=letters[: length - STEP])
        words = letters[:length].copy()
        for index in range(1, self.word_length):
            words += letters[index : index + length] * np.uint16(size**index)
        return words

    def table(self, matrix: Floats) -> Floats:
        """The kernels' form of a profile with no zeros."""
        ratios = matrix / self.background
        if len(matrix) > 25 and (best := np.log(ratios.max(axis=1)).sum()) > _LARGEST_LOG:
            ratios **= _LARGEST_LOG / best
        table = np.empty(math.ceil(len(matrix) / self.word_length) * TABLE_STRIDE)
        fill_table(ratios, self.word_length, self.both_strands, table)
        return table

    def ratios(self, matrix: Floats) -> Floats:
        """weight * the product over columns i of matrix[i, letter] / background[letter]; 0 where no site may lie.

        The shape is (len(codes), 2): windows by strands.
        """
        length, width = len(self.sequences.codes), len(matrix)
        out, sums = np.zeros((length + STEP, 2)), np.empty(max(length - width + STEP, 0) // STEP)
        window_ratios(self.words, self.word_length, self.table(matrix), self.weights(width), 0, out.ravel(), sums)
        return out[:length]


def _weights(
    max_widths: NDArray[np.int32], markov_log_ratios: Floats32 | None, erasing_factors: Floats32 | None, width: int
) -> Floats32:
    """What each window's ratio is multiplied by, then STEP zeros."""
    weights = np.zeros(len(max_widths) + STEP, np.float32)
    weights[:-STEP] = max_widths >= width
    if markov_log_ratios is not None:
        sums = _reduce_windows(np.add, markov_log_ratios, width)
        weights[: len(sums)] *= np.exp(-sums.clip(-60, 60))
    if erasing_factors is not None:
        minima = _reduce_windows(np.minimum, erasing_factors, width)
        weights[: len(minima)] *= minima
    return weights


def _count_places(windows: WindowCounter, strands: int, width: int) -> Floats:
    """How many places each sequence has for a site."""
    return windows.count(width) * strands


def _reduce_windows(operation: np.ufunc, values: Floats32, width: int) -> Floats32:
    """The operation over each run of `width` values, by doubling."""
    if width == 1:
        return values
    half = _reduce_windows(operation, values, width // 2)
    doubled = operation(half[: -(width // 2)], half[width // 2 :])
    return operation(doubled[:-1], values[width - 1 :]) if width % 2 else doubled
