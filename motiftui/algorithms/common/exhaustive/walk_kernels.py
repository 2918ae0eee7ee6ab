"""The walk over a word's prefixes, for any alphabet, alone or among the common neighbours of a few anchor windows.

An entry packs a window's group (its sequence), its start in the text and the mismatches that it has to spare.

Up to five anchors have 32 subsets, one to a lane of a register: lane s holds anchor i if bit i of s is set. A word
within d of each member of a subset has a total distance to them of at most d times their number. The subset's slack
is how far that bound exceeds the total of its own consensus, and no word may lose more than that against it.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import ALL_LANES, LANES, at_most, load, lowest_bit, store

GROUP = 40  # the shift of an entry's group
START = 8
STARTS = 2**32 - 1
ERRORS_LEFT = 255
FULL, TOO_LONG = -1, -2

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]

_inner = kernel(_nrt=False)


@_inner
def _supported_letters(
    codes: Bytes, pool: Integers, begin: int, end: int, column: int, quorum: int, votes: Integers
) -> int:
    """A bit for each next letter that keeps a window in a quorum of the groups."""
    for letter in range(len(votes)):
        votes[letter] = 0
    group, letters, for_all = -1, 0, 0
    for index in range(begin, end):
        entry = pool[np.uint64(index)]
        letter = int(np.int64(codes[np.uint64((entry >> START & STARTS) + column)]))
        letters = letters if entry >> GROUP == group else 0
        group = entry >> GROUP
        votes[np.uint64(letter)] += ~letters >> letter & 1
        letters |= 1 << letter
        if entry & ERRORS_LEFT and letters >= 0:  # this group takes any letter, so its single votes are withdrawn
            for_all += 1
            while letters:
                votes[np.uint64(lowest_bit(letters))] -= 1
                letters &= letters - 1
            letters = -1
    supported = 0
    for letter in range(len(votes)):
        supported |= int(votes[letter] + for_all >= quorum) << letter
    return supported


@_inner
def near_any(codes: Bytes, pool: Integers, begin: int, end: int, word: Bytes, at: int, width: int, limit: int) -> bool:
    """Whether one of these entries is within `limit` of the word at `at`."""
    for index in range(begin, end):
        start, distance = pool[index] >> START & STARTS, 0
        for column in range(width):
            distance += codes[start + column] != word[at + column]
        if distance <= limit:
            return True
    return False


@_inner
def walk(
    codes: Bytes, pool: Integers, first: int, begin: int, end: int, quorum: int, mismatches: int, prefix: Bytes,
    losses: Bytes, slacks: Bytes, word: Bytes, frames: Integers, votes: Integers, found: Bytes, total: int,
    steps: float,
) -> int:  # fmt: skip
    """Add to `found` each word with this prefix that is close to a quorum of the groups in `pool[begin:end]`, to no
    entry in `pool[first:begin]`, and loses no more than `slacks[0]`. Returns the new total; FULL if they do not
    fit; or TOO_LONG once it has read more than `steps` entries.
    """
    width, size = len(word), len(votes)
    column = np.int64(0)  # a plain 0 would compile each callee a second time, for that literal
    while True:
        # A new node: its windows are pool[begin:end].
        steps -= end - begin + size
        if steps < 0:
            return TOO_LONG
        letters = _supported_letters(codes, pool, begin, end, column, quorum, votes)
        frames[column, 0], frames[column, 1] = begin, end
        frames[column, 2] = letters & 1 << prefix[column] if column < len(prefix) else letters
        while True:
            letters = frames[column, 2]
            if not letters:
                if not column:
                    return total
                column -= 1
                continue
            frames[column, 2] = letters & letters - 1
            letter = word[column] = lowest_bit(letters)
            loss, slack = load(losses, (column * size + letter) * LANES), load(slacks, column * LANES)
            if at_most(loss, slack) != ALL_LANES:
                continue
            if column < width - 1:
                store(slacks, (column + 1) * LANES, slack - loss)
                break
            if not near_any(codes, pool, first, frames[0, 0], word, np.int64(0), width, mismatches):
                if total == len(found):
                    return FULL
                for place in range(width):
                    found[total, place] = word[place]
                total += 1
        begin = end = frames[column, 1]
        for index in range(frames[column, 0], begin):
            entry = pool[np.uint64(index)]
            mismatch = np.int64(codes[np.uint64((entry >> START & STARTS) + column)] != letter)
            pool[np.uint64(end)] = entry - mismatch
            end += entry & ERRORS_LEFT >= mismatch
        column += 1


@_inner
def filter_by_prefix(codes: Bytes, entries: Integers, prefix: Bytes, pool: Integers) -> int:
    """Copy to the pool, unchanged, the entries that can spare their mismatches to the prefix."""
    count = 0
    for entry in entries:
        start, errors_left = entry >> START & STARTS, entry & ERRORS_LEFT
        for column in range(len(prefix)):
            errors_left -= codes[np.uint64(start + column)] != prefix[column]
        pool[np.uint64(count)] = entry
        count += errors_left >= 0
    return count
