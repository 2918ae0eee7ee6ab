"""The tables and work of the search over blocks of words."""

from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.exhaustive.block_kernels import BLOCK, search_blocks
from motiftui.algorithms.common.exhaustive.sizes import FREE
from motiftui.algorithms.common.exhaustive.text import join_strands
from motiftui.algorithms.common.words.windows import Words, WordWindows, is_canonical
from motiftui.kernels.memory import allocate_aligned
from motiftui.kernels.packed import unpack


class Blocks:
    """All words of a width of at least FREE, in `count` blocks. Safe to share among threads."""

    def __init__(self, windows: WordWindows) -> None:
        self._windows, self._text = windows, join_strands(windows)
        self.count = 4 ** (windows.width - FREE)
        # With the free letters in the middle, the fixed ones tell a word from its reverse complement.
        self._free = (windows.width - FREE) // 2
        length = len(self._text.sequences.codes)
        self._keys = np.zeros(length, np.uint32)
        for column, shift in enumerate((22, 20, 18, 16, 6, 4, 2, 0), self._free):
            self._keys |= (self._text.codes[column : column + length] & 3).astype(np.uint32) << shift
        self._longest = int(self._text.sequences.lengths.max())
        self._hamming_balls = _hamming_balls(windows.width)

    def search(self, blocks: range, radii: range, budget: int) -> tuple[Words, range]:
        """The words that miss at most `budget` pairs of a sequence and a radius, and the blocks still to do."""
        text, free, size = self._text, self._free, self._windows.sequences.alphabet.size
        numbers = np.arange(blocks.start, blocks.stop)
        words = np.insert(unpack(numbers.astype(np.uint64), text.width - FREE), [free] * FREE, 0, axis=1)
        wanted = (words < size).all(axis=1)
        if self._windows.both_strands:
            wanted &= is_canonical(words)
        words, numbers = np.ascontiguousarray(words[wanted]), numbers[wanted]
        planes = allocate_aligned((6 + budget.bit_length()) * BLOCK // 64, np.uint64)
        found = np.empty(2 * BLOCK, np.int64)
        total, done = search_blocks(
            text.codes, text.invalid, text.sequences.offsets, self._keys, words, free, radii[0], radii[-1], budget,
            _set_bit_table(), _cell_table(), self._hamming_balls, planes,
            allocate_aligned(self._longest, np.uint8), np.empty(self._longest + 8, np.uint32),
            np.empty(BLOCK, np.int64), np.empty(BLOCK, np.int64), found,
        )  # fmt: skip
        hits = words[found[:total] // BLOCK]
        hits[:, free : free + FREE] = unpack(found[:total].astype(np.uint64), FREE)
        rest = range(numbers[done], blocks.stop) if done < len(words) else range(0)
        return hits[(hits < size).all(axis=1)], rest


def _four_letters() -> Words:
    return unpack(np.arange(256, dtype=np.uint64), 4)


def _hamming_balls(radii: int) -> NDArray[np.uint64]:
    """By radius and four letters, a bit for each four letters within that radius."""
    distances = (_four_letters()[:, None] != _four_letters()).sum(axis=2)
    balls = allocate_aligned((radii + 1) * 256 * 4, np.uint64)
    balls.view(np.uint8)[:] = np.packbits(distances <= np.arange(radii + 1)[:, None, None], bitorder="little")
    return balls


@cache
def _cell_table() -> NDArray[np.uint16]:
    """By four letters and each of the 16 ways to make some wild, fewest first, the place of their cell."""
    wild = [[column in chosen for column in range(4)] for count in range(5) for chosen in combinations(range(4), count)]
    return (np.where(wild, 4, _four_letters()[:, None]) @ np.array([125, 25, 5, 1]) * 4).astype(np.uint16).ravel()


@cache
def _set_bit_table() -> NDArray[np.uint32]:
    """For each byte, the places of its set bits first."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
    return np.argsort(1 - bits, axis=1, kind="stable").astype(np.uint32).ravel()
