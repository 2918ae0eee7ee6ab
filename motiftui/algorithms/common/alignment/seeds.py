"""Windows to grow alignments from."""

import math

import numpy as np

from motiftui.algorithms.common.alignment.alignments import PaddedSequences
from motiftui.algorithms.common.alignment.chain_kernels import Integers
from motiftui.kernels.packed import number_words

_CANDIDATES = 100_000
_COUNTED_POSITIONS = 1_000_000
_EXPECTED_OCCURRENCES = 10  # by chance, on average; sets the length of the words that are counted


def seed_sites(padded: PaddedSequences, width: int, count: int, limit: int, rng: np.random.Generator) -> list[Integers]:
    """Up to `limit` groups of windows in the first `count` sequences.

    Each window is a group if there are few. Otherwise half of the groups are random windows, and half are the windows
    that are centred on one of the most over-represented words.
    """
    windows = rng.permutation(padded.windows(width, count, max(limit, _CANDIDATES), rng))
    groups = _group_by_enriched_word(padded, windows, width, limit // 2) if len(windows) > limit else []
    return [*groups, *windows[: limit - len(groups), None]]


def _group_by_enriched_word(padded: PaddedSequences, windows: Integers, width: int, limit: int) -> list[Integers]:
    """Words rank by (observed - expected) / sqrt(expected + 1) in the whole set, under a Markov chain."""
    codes, base = padded.layout.codes[:_COUNTED_POSITIONS], padded.letters + 1
    length = min(max(int(math.log(len(codes) / _EXPECTED_OCCURRENCES, padded.letters)), 2), width)
    letters = padded.layout.codes[windows[:, None] + (width - length) // 2 + np.arange(length)]
    words = number_words(letters, length, base)[:, 0]
    firsts = np.unique(words, return_index=True)[1]

    def count_occurrences(size: int) -> Integers:
        """In the set, of each part of this size of each word."""
        counts = np.bincount(number_words(codes, size, base), minlength=base**size)
        return counts[number_words(letters[firsts], size, base)] + 1

    order = length // 3
    contexts = (
        count_occurrences(order)[:, 1:-1]
        if order
        else np.full((1, length - 1), np.count_nonzero(codes != padded.letters))
    )
    expected = np.exp(np.log(count_occurrences(order + 1)).sum(axis=1) - np.log(contexts).sum(axis=1))
    ranked = firsts[np.argsort((expected - count_occurrences(length)[:, 0]) / np.sqrt(expected + 1), kind="stable")]
    return [windows[words == words[first]] for first in ranked[:limit]]
