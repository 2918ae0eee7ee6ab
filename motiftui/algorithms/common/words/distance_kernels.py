"""Hamming distances from words to every window of a set, for any alphabet. A word is a row of codes."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import LANES, at_most, load, minimum, splat, store, unequal

INVALID = 128  # the distance at which a window starts where it covers an unknown letter or runs off its sequence

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]


@kernel
def fill_prefix_lengths(words: Bytes, shared: Integers) -> None:
    """How many first letters each word shares with the one before it, up to all but one."""
    for word in range(len(words)):
        length = 0
        while word and length < words.shape[1] - 1 and words[word, length] == words[word - 1, length]:
            length += 1
        shared[word] = length


@kernel
def fill_nearest(
    letters: Bytes, invalid: Bytes, sequence_of: Integers, words: Bytes, shared: Integers, levels: Bytes, nearest: Bytes
) -> None:
    """Lower `nearest[word, sequence]` to the distance of the nearest window.

    Each lane of a tile holds a piece of the sequence `sequence_of[tile, lane]`. `levels[k]` keeps the distances over
    the first k letters, so that sorted words cost little more than their last letters.
    """
    width = words.shape[1]
    size = invalid.shape[1] * LANES
    for tile in range(len(sequence_of)):
        origin = tile * letters.shape[1] * LANES
        for at in range(0, size, LANES):
            store(levels, at, load(invalid, tile * size + at))
        only_id, known = (
            sequence_of[tile, 0],
            0,
        )  # the tile's one sequence, if it has only one; the levels that still hold
        for lane in range(LANES):
            only_id = only_id if sequence_of[tile, lane] == only_id else -1
        for word in range(len(words)):
            known = min(known, shared[word])
            if only_id >= 0 and nearest[word, only_id] == 0:
                continue  # a long sequence soon holds a short word
            for column in range(known, width - 1):
                letter, level, shift = splat(words[word, column]), column * size, origin + column * LANES
                for at in range(0, size, LANES):
                    distances = load(levels, level + at) + unequal(load(letters, shift + at), letter)
                    store(levels, level + size + at, distances)
            letter, level, shift = splat(words[word, width - 1]), (width - 1) * size, origin + (width - 1) * LANES
            least, known = splat(255), width
            for at in range(0, size, LANES):
                least = minimum(least, load(levels, level + at) + unequal(load(letters, shift + at), letter))
            store(levels, width * size, least)
            for lane in range(LANES):
                owner = sequence_of[tile, lane]
                nearest[word, owner] = min(nearest[word, owner], levels[width, lane])


@kernel
def find_close_windows(
    codes: Bytes, invalid: Bytes, offsets: Integers, word: Bytes, reverse: Bytes, limits: Bytes, only_first: bool,
    found: Integers,
) -> int:  # fmt: skip
    """Fill `found` with rows of sequence, start, strand and distance, and return their number.

    A window counts, once, if `word` or `reverse` is within `limits[sequence]` of it; a limit of `INVALID` skips the
    sequence. `codes` and `invalid` must have LANES + width bytes of padding.
    """
    count = 0
    lanes = np.empty(2 * LANES, np.uint8)
    for sequence in range(len(limits)):
        limit, start, end = limits[sequence], offsets[sequence], offsets[sequence + 1]
        while start < end and limit < INVALID:
            forward = backward = load(invalid, start)
            for column in range(len(word)):
                letters = load(codes, start + column)
                forward = forward + unequal(letters, splat(word[column]))
                backward = backward + unequal(letters, splat(reverse[column]))
            if at_most(minimum(forward, backward), splat(limit)):
                store(lanes, 0, forward)
                store(lanes, LANES, backward)
                for lane in range(min(LANES, end - start)):
                    distance = min(lanes[lane], lanes[LANES + lane])
                    if distance <= limit:
                        found[count, 0] = sequence
                        found[count, 1] = start + lane - offsets[sequence]
                        found[count, 2] = 1 if lanes[lane] == distance else -1
                        found[count, 3] = distance
                        count += 1
                        if only_first:
                            end = start
                            break
            start += LANES
    return count
