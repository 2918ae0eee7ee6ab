"""The significance of words whose supports the walk has already counted."""

import math
from itertools import product

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.suffix_tree.bound_kernels import fill_pvalue_bounds
from motiftui.algorithms.common.words.chance_kernels import fill_ball_probabilities
from motiftui.algorithms.common.words.significance import Floats, WordScorer
from motiftui.algorithms.common.words.windows import Words, WordWindows, can_overlap, prefix_lengths

Supports = NDArray[np.int64]  # `supports[n, e]` is the support of word n within e errors

_MAX_TAILS = 64


class SupportScorer(WordScorer):
    def __init__(self, windows: WordWindows, mismatches: int, *, occurrences: bool = False) -> None:
        super().__init__(windows, mismatches, occurrences=occurrences)
        size = windows.sequences.alphabet.size
        length = min(math.floor(math.log(_MAX_TAILS, size) + 1e-9), windows.width - 1)
        self._cut, self._place_values = windows.width - length, size ** np.arange(length)[::-1]
        tails = np.array(list(product(range(size), repeat=length)), np.uint8)
        within = np.empty((len(self.contexts), len(tails), mismatches + 1))
        for start, out in zip(np.eye(len(self.contexts)), within, strict=True):
            states = np.zeros((length + 1, mismatches + 2, len(start)))
            states[0, 0] = start
            fill_ball_probabilities(tails, prefix_lengths(tails), self.transitions, states, out)
        self._tails = within.min(axis=0)

    def evalues_from_supports(self, words: Words, supports: Supports) -> Floats:
        """Log10 E-values. Only words whose support may count the same evidence twice are looked for again."""
        tallies = np.diff(supports, prepend=0)
        if self.windows.counted is not self.windows:
            return self.log10_evalues(words)
        if self.occurrences:
            overlapping = can_overlap(words, self.mismatches, self.windows.both_strands)
            tallies[overlapping] = self._tally(words[overlapping])
        return self.evalues_from_tallies(words, tallies, self.ball_probabilities(words))

    def bounds(self, words: Words, supports: Supports) -> Floats:
        """No more than `evalues_from_supports` gives, and for sorted words many times quicker."""
        new = prefix_lengths(words) < self._cut
        heads = np.diff(self.ball_probabilities(np.ascontiguousarray(words[new, : self._cut])), prepend=0)
        per_trial = np.full(len(words), self.windows_per_trial)
        if self.windows.both_strands:  # these are surely no palindromes, which gain nothing from a second strand
            per_trial[(words[:, 0] + words[:, -1] != 3) | (words[:, 1] + words[:, -2] != 3)] *= 2
        tail_of, least = words[:, self._cut :] @ self._place_values, np.empty(len(words))
        fill_pvalue_bounds(supports, heads, np.cumsum(new) - 1, self._tails, tail_of, per_trial, self.trials, least)
        return least + self.log10_tests - 1e-6
