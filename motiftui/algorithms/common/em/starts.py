"""Starting points: substrings of the input, screened by one EM iteration."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.algorithms.common.em.start_kernels import BATCH, SCORE_LIMIT, find_best_places, score_starts
from motiftui.kernels.packed import number_words
from motiftui.kernels.simd.substrings import BLOCK
from motiftui.model.matrices import CountMatrix
from motiftui.stats.priors import Prior

Integers = NDArray[np.int64]

MAX_SCREENED_WIDTH = 50  # more would leave too little of a byte to each
_OCCURRENCES_PER_WORD = 3  # occurrences tried of each enriched word


@dataclass(frozen=True, eq=False)
class Start:
    counts: CountMatrix  # the letters of the substring's best matches
    log_ratio: float


class StartScreen:
    """Finds, among substrings of one width, the best start for each of the site counts 2, 4, 8 and so on.

    Only the letters at `columns` are compared; the last of them sets the width.
    """

    def __init__(self, windows: WindowRatios, prior: Prior, columns: Integers, model: str, palindrome: bool) -> None:
        self._windows, self._columns, self._palindrome = windows, columns, palindrome
        sequences, width = windows.sequences, int(columns[-1]) + 1
        scores = np.log(prior.seed_columns / windows.background)
        scores -= scores.min(axis=1, keepdims=True)
        scale = min(255 / (len(columns) * (scores.max(axis=1) @ windows.background)), 12)  # byte units in a nat
        table = np.rint(np.pad(scores, ((0, 0), (0, 1))) * scale).clip(0, 255).astype(np.uint8)
        self._planes = table.take(np.pad(sequences.codes, (0, BLOCK + width)), axis=1)

        blocks = np.maximum(-(-(sequences.lengths - width + 1) // BLOCK), 0)
        sequence_indices = np.repeat(np.arange(len(sequences)), blocks)
        block_in_sequence = np.arange(len(sequence_indices)) - (blocks.cumsum() - blocks)[sequence_indices]
        self._starts = sequences.offsets[sequence_indices] + BLOCK * block_in_sequence
        if model == "anr":  # each block may give a site
            self._groups, self._group_count = np.arange(len(sequence_indices)), len(sequence_indices)
        else:
            self._groups, self._group_count = sequence_indices, len(sequences)

        weights = windows.weights(width)
        self._log_weights = np.log(np.maximum(weights, 1e-30))
        biases = np.where(weights > 0, (128 + scale * self._log_weights).clip(1, 255), -255).astype(np.int16)
        lanes = self._starts[:, None] + np.arange(BLOCK)
        self._biases = np.where(
            lanes < sequences.offsets[sequence_indices + 1, None], biases.take(lanes, mode="clip"), -255
        )

        limit = max(self._group_count, 1)
        site_counts = np.array([limit]) if model == "oops" else 2 << np.arange(limit.bit_length())
        self._site_counts = np.unique(np.minimum(site_counts, limit))
        counts = np.arange(2 * limit + 1)
        self._count_log_counts = counts * np.log(np.maximum(counts, 1))

    def best_starts(self, substrings: NDArray[np.uint8]) -> list[Start]:
        """One for each site count, from substrings given as rows of codes."""
        columns, width, (size, plane) = self._columns, substrings.shape[1], self._planes.shape
        letters = substrings.take(columns, axis=1).astype(np.int64)
        forward = letters * plane + columns
        reverse = (size - 1 - letters) * plane + width - 1 - columns if self._windows.both_strands else forward
        steps = np.stack([forward, reverse], axis=2)
        background = self._windows.background
        shared = (
            self._windows.sequences.codes,
            self._log_weights,
            np.log(background),
            self._count_log_counts,
            self._site_counts,
        )
        scratch = np.empty(SCORE_LIMIT + self._group_count, np.int64), np.empty((2, width, size), np.int32)
        ratios, counts = (
            np.full(len(self._site_counts), -np.inf),
            np.zeros((len(self._site_counts), width * size), np.int32),
        )
        batch = max(BATCH, 4096 // max(self._group_count, 1))
        for first in range(0, len(steps), batch):
            some = steps[first : first + batch]
            best = np.zeros((len(some), self._group_count), np.int64)
            find_best_places(self._planes, self._starts, self._groups, self._biases, some, best)
            score_starts(best, *shared, columns, self._palindrome, *scratch, ratios, counts)
        matrices = counts.reshape(-1, width, size).astype(float)
        return [Start(CountMatrix(matrix), ratio) for matrix, ratio in zip(matrices, ratios, strict=True)]


class SubstringSampler:
    """Chooses the substrings to screen: all of a small set's, and of a large set's those round enriched words."""

    def __init__(self, windows: WindowRatios, sample: WindowRatios, limit: int, rng: np.random.Generator) -> None:
        self._windows, self._sample, self._limit, self._rng = windows, sample, limit, rng
        self._centres = np.empty(0, np.int64)
        if len(windows.sequences.codes) > limit:
            self._centres = enriched_centres(windows, limit * 3 // 4, rng)

    def of_width(self, width: int) -> NDArray[np.uint8]:
        """One in each row."""
        windows, columns = self._windows, np.arange(width)
        starts = np.maximum(self._centres - width // 2, 0)
        enriched = starts[windows.max_widths[starts] >= width, None] + columns
        if windows.erasing_factors is not None:
            enriched = enriched[windows.erasing_factors[enriched].all(axis=1)]
        others = self._rng.permutation(np.flatnonzero(self._sample.weights(width)))[: self._limit - len(enriched)]
        return np.vstack([windows.sequences.codes[enriched], self._sample.sequences.codes[others[:, None] + columns]])


def enriched_centres(windows: WindowRatios, count: int, rng: np.random.Generator) -> Integers:
    """The middles of a few occurrences each of the words that most exceed the background's expectation.

    Words rank by sqrt(observed) - sqrt(expected), which has about the same variance for any Poisson mean.
    """
    codes, size = windows.sequences.codes, windows.sequences.alphabet.size
    length = max(round(np.log(len(codes) / 8) / np.log(size)), 2)
    length = min(length, int(np.log(70_000) / np.log(size)))
    weights = windows.weights(length)
    positions = np.flatnonzero(weights > 0)
    if len(positions) == 0:
        return positions
    words = number_words(codes, length, size)[positions]
    probabilities = reduce(np.outer, [windows.background] * length).ravel()
    observed = np.bincount(words, minlength=len(probabilities)).astype(float)
    # A window's weight is how much less likely the Markov background makes it than its letters alone do.
    expected = (
        len(words) * probabilities * (observed + 1) / (np.bincount(words, weights[positions], len(probabilities)) + 1)
    )
    if windows.both_strands:
        observed, expected = (each + np.flip(each.reshape((size,) * length)).T.ravel() for each in (observed, expected))
    excess = np.sqrt(observed) - np.sqrt(expected)
    wanted = np.zeros(len(probabilities), bool)
    wanted[np.argsort(-excess, kind="stable")[: count // _OCCURRENCES_PER_WORD]] = True
    candidates = rng.permutation(np.flatnonzero(wanted[words]))
    candidates = candidates[np.argsort(words[candidates], kind="stable")]
    ranks = np.arange(len(candidates)) - np.searchsorted(words[candidates], words[candidates])
    return positions[candidates[ranks < _OCCURRENCES_PER_WORD]] + length // 2
