"""The words one step from a word, for the searches that climb. Each gives shape (words, neighbours, width)."""

import numpy as np

from motiftui.algorithms.common.words.windows import Words


def substitute_letters(words: Words, size: int) -> Words:
    """Each word itself, and then each change of one letter."""
    steps = np.kron(np.eye(words.shape[1], dtype=np.uint8), np.arange(1, size, dtype=np.uint8)[:, None])
    return np.hstack([words[:, None], (words[:, None] + steps) % size])


def extend_words(words: Words, size: int, before: int, after: int) -> Words:
    """With so many copies of each letter in turn at its ends."""
    extended = np.empty((len(words), size, before + words.shape[1] + after), np.uint8)
    extended[:] = np.arange(size)[:, None]
    extended[:, :, before : before + words.shape[1]] = words[:, None]
    return extended


def shift_words(words: Words, size: int, reach: int = 1) -> Words:
    """Moved by up to `reach` either way, with each letter in turn filling the end that opens."""
    extended, width = extend_words(words, size, reach, reach), words.shape[1]
    return np.hstack([extended[:, :, start : start + width] for start in range(2 * reach, -1, -1) if start != reach])
