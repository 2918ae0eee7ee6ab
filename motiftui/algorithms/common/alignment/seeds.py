"""Windows to grow alignments from."""

import math

import numpy as np

from motiftui.algorithms.common.alignment.alignments import PaddedSequences
from motiftui.algorithms.common.alignment.chain_kernels import Codes, Integers

_CANDIDATES = 100_000
_COUNTED_POSITIONS = 1_000_000
_COPIES_OF_A_WORD = 10  # by chance, on average; sets the length of the words that are counted


def seed_sites(padded: PaddedSequences, width: int, count: int, most: int, rng: np.random.Generator) -> list[Integers]:
    """Up to `most` groups of windows in the first `count` sequences.

    Each window is a group if there are few. Otherwise half of the groups are random windows, and half are the windows
    that are centred on one of the most over-represented words.
    """
    windows = rng.permutation(padded.windows(width, count, max(most, _CANDIDATES), rng))
    groups = _on_frequent_words(padded, windows, width, most // 2) if len(windows) > most else []
    return [*groups, *windows[: most - len(groups), None]]


def _on_frequent_words(padded: PaddedSequences, windows: Integers, width: int, most: int) -> list[Integers]:
    """Words rank by their excess, in the whole set, over what a Markov chain expects."""
    codes, base = padded.layout.codes[:_COUNTED_POSITIONS], padded.letters + 1
    length = min(max(int(math.log(len(codes) / _COPIES_OF_A_WORD, padded.letters)), 2), width)
    letters = padded.layout.codes[windows[:, None] + (width - length) // 2 + np.arange(length)]
    words = _spelled(letters, length, base)[:, 0]
    firsts = np.unique(words, return_index=True)[1]

    def copies(size: int) -> Integers:
        """In the set, of each part of this size of each word."""
        counts = np.bincount(_spelled(codes, size, base), minlength=base**size)
        return counts[_spelled(letters[firsts], size, base)] + 1

    order = length // 3
    contexts = copies(order)[:, 1:-1] if order else np.full((1, length - 1), np.count_nonzero(codes != padded.letters))
    expected = np.exp(np.log(copies(order + 1)).sum(axis=1) - np.log(contexts).sum(axis=1))
    ranked = firsts[np.argsort((expected - copies(length)[:, 0]) / np.sqrt(expected + 1), kind="stable")]
    return [windows[words == words[first]] for first in ranked[:most]]


def _spelled(codes: Codes, size: int, base: int) -> Integers:
    """Each run of so many letters along the last axis, as a number."""
    count = codes.shape[-1] - size + 1
    numbers = codes[..., :count].astype(np.int64)
    for column in range(1, size):
        numbers = numbers * base + codes[..., column : column + count]
    return numbers
