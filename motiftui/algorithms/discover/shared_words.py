"""Long words that several sequences share."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.kernels import list_words
from motiftui.model.sequences import SequenceSet


def find_shared_words(
    sequences: SequenceSet, length: int, both_strands: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each word that several sequences contain, its first start in `codes`, and the number of those sequences.

    The length is at most `longest_word`.
    """
    keys, unknown = np.empty(len(sequences.codes), np.uint64), sequences.alphabet.unknown
    keys = keys[: list_words(sequences.codes, sequences.offsets, unknown, length, both_strands, keys)]
    keys.sort()
    is_repeat = np.flatnonzero((keys[1:] ^ keys[:-1]) < 1 << 32)  # of the word before
    earlier, later = (keys[is_repeat + step].astype(np.uint32).astype(np.int64) for step in (0, 1))
    owners = np.repeat(np.arange(len(sequences), dtype=np.int32), sequences.lengths)
    is_first = np.diff(is_repeat, prepend=-2) > 1
    counts = 1 + np.bincount(is_first.cumsum() - 1, owners[earlier] != owners[later]).astype(np.int64)
    return earlier[is_first][counts > 1], counts[counts > 1]


def longest_word(letters: int) -> int:
    """The most letters, of an alphabet of this size, that 32 bits hold."""
    return 32 // (letters - 1).bit_length()
