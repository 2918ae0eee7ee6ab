"""Branch and bound over a word's prefixes, for any alphabet."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import LANES, load, minimum, splat, store, unequal

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]


@kernel
def bounded_walk(
    letters: Bytes, invalid: Bytes, sequence_of: Integers, size: int, prefix: Bytes, rest: Integers, bound: int,
    levels: Bytes, nearest: Bytes, found: Bytes,
) -> int:  # fmt: skip
    """Fill `found` with the words of this prefix whose total distance is least, if that is within `bound`.

    Returns their number, which may be more than fit. No k letters add less than `rest[k]` to a total. The tiles are
    those of `WordWindows`, and `levels[k]` holds the windows' distances over k letters.
    """
    width, span = found.shape[1], invalid.shape[1] * LANES
    level = span * len(sequence_of)
    for at in range(0, level, LANES):
        store(levels, at, load(invalid, at))
    word, lanes = np.empty(width, np.int64), np.empty(LANES, np.uint8)
    count, column = 0, 0
    word[0] = -1
    while column >= 0:
        word[column] += 1
        if word[column] == size:
            column -= 1
            continue
        if column < len(prefix) and word[column] != prefix[column]:
            continue
        for sequence in range(len(nearest)):
            nearest[sequence] = width
        letter = splat(word[column])
        for tile in range(len(sequence_of)):
            source, origin = column * level + tile * span, (tile * letters.shape[1] + column) * LANES
            least = splat(255)
            for at in range(0, span, LANES):
                distances = load(levels, source + at) + unequal(load(letters, origin + at), letter)
                store(levels, source + level + at, distances)
                least = minimum(least, distances)
            store(lanes, 0, least)
            for lane in range(LANES):
                owner = np.uint64(sequence_of[tile, lane])
                nearest[owner] = min(nearest[owner], lanes[lane])
        total = rest[width - 1 - column]
        for distance in nearest:
            total += distance
        if total > bound:
            continue
        if column < width - 1:
            column += 1
            word[column] = -1
            continue
        if total < bound:
            bound, count = total, 0
        for place in range(width if count < len(found) else 0):
            found[count, place] = word[place]
        count += 1
    return count
