"""A set's windows, ready to be scored against profiles."""

from functools import cache, cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.em.kernels import fill_table, window_ratios
from motiftui.kernels.simd.products import STEP, TABLE_WORDS
from motiftui.model.motif import Matrix
from motiftui.model.sequences import SequenceSet

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]

_LARGEST_LOG = 500.0  # of a window's ratio, so that sums of ratios stay finite


class WindowRatios:
    """Windows are indexed like the set's codes, by their first letter.

    `gains` (from `context_gains`) turn the background into a Markov one. `kept` is each letter's chance of lying
    outside the motifs found before.
    """

    def __init__(
        self,
        sequences: SequenceSet,
        both_strands: bool,
        background: Floats | None = None,
        gains: Singles | None = None,
        kept: Singles | None = None,
    ) -> None:
        self.sequences = sequences
        self.both_strands = both_strands
        self.background = sequences.frequencies(both_strands) if background is None else background
        self.gains = gains
        self.kept = kept
        size = sequences.alphabet.size
        self.word_length = max(length for length in range(1, 9) if size**length <= TABLE_WORDS)
        self.room = _room(sequences)
        # Functions of the width. Cached methods would form a cycle, and keep these large arrays alive.
        self.weights = lru_cache(maxsize=3)(partial(_weights, self.room, gains, kept))
        self.choices = cache(partial(_choices, sequences, self.room, 1 + both_strands))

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

    def table(self, matrix: Matrix) -> Floats:
        """The kernels' form of a profile with no zeros."""
        ratios = matrix / self.background
        if len(matrix) > 25 and (best := np.log(ratios.max(axis=1)).sum()) > _LARGEST_LOG:
            ratios **= _LARGEST_LOG / best
        table = np.empty(-(-len(matrix) // self.word_length) * 2 * TABLE_WORDS)
        fill_table(ratios, self.word_length, self.both_strands, table)
        return table

    def ratios(self, matrix: Matrix) -> Floats:
        """Each window's likelihood ratio (rows) on each strand (columns); 0 where no site may lie."""
        length, width = len(self.sequences.codes), len(matrix)
        out, sums = np.zeros((length + STEP, 2)), np.empty(max(length - width + STEP, 0) // STEP)
        window_ratios(self.words, self.word_length, self.table(matrix), self.weights(width), 0, out.ravel(), sums)
        return out[:length]


def _room(sequences: SequenceSet) -> NDArray[np.int32]:
    """The width of the widest window at each letter that stays in its sequence and holds no unknown letter."""
    codes, ends = sequences.codes, sequences.offsets[sequences.offsets > 0]
    stops = np.full(len(codes), len(codes), np.int32)
    stops[ends - 1] = ends
    unknown = np.flatnonzero(codes == sequences.alphabet.unknown)
    stops[unknown] = unknown
    return np.minimum.accumulate(stops[::-1])[::-1] - np.arange(len(codes), dtype=np.int32)


def _weights(room: NDArray[np.int32], gains: Singles | None, kept: Singles | None, width: int) -> Singles:
    """What each window's ratio is multiplied by, then STEP zeros."""
    weights = np.zeros(len(room) + STEP, np.float32)
    weights[:-STEP] = room >= width
    if gains is not None:
        gains = _sliding(np.add, gains, width)
        weights[: len(gains)] *= np.exp(-gains.clip(-60, 60))
    if kept is not None:
        kept = _sliding(np.minimum, kept, width)
        weights[: len(kept)] *= kept
    return weights


def _choices(sequences: SequenceSet, room: NDArray[np.int32], strands: int, width: int) -> Floats:
    """How many places each sequence has for a site."""
    filled = sequences.lengths > 0
    choices = np.zeros(len(filled))
    choices[filled] = np.add.reduceat(room >= width, sequences.offsets[:-1][filled], dtype=np.int32)
    return choices * strands


def _sliding(operation: np.ufunc, values: Singles, width: int) -> Singles:
    """The operation over each run of `width` values, by doubling."""
    if width == 1:
        return values
    half = _sliding(operation, values, width // 2)
    doubled = operation(half[: -(width // 2)], half[width // 2 :])
    return operation(doubled[:-1], values[width - 1 :]) if width % 2 else doubled
