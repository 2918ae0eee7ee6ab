"""Matching patterns 64 places at a time, and their chances under local composition.

A pattern is a row of `columns` and a row of `classes`, of which the first `sizes[pattern]` entries are used. Bit j of
`bits[class, i]` says whether the letter at place 64 i + j is in the class.
"""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import FAST_MATH, kernel
from motiftui.kernels.simd.lanes import lowest_bit

Codes = NDArray[np.uint8]
Integers = NDArray[np.int64]
Bits = NDArray[np.uint64]


@kernel
def find_matches(bits: Bits, origins: Bits, columns: Integers, classes: Integers, words: Bits, places: Integers) -> int:
    """Write the places among `origins` where one pattern matches, and return how many. `words` is scratch space."""
    for index in range(len(origins)):
        words[index] = origins[index]
    for position in range(len(columns)):
        row = bits[classes[position], columns[position] >> 6 :]
        shift = np.uint64(columns[position] & 63)
        for index in range(len(origins)):
            words[index] &= (row[index] >> shift) | (row[index + 1] << np.uint64(1) << (np.uint64(63) - shift))
    count = 0
    for index in range(len(origins)):
        word = words[index]
        while word:
            places[count] = 64 * index + lowest_bit(np.int64(word))
            count += 1
            word &= word - np.uint64(1)
    return count


@kernel
def count_groups(places: Integers, span: int, room: Codes, groups: NDArray[np.int32]) -> int:
    """The groups with a match that has `room`: no unknown letter or end under its wildcards. Groups are contiguous."""
    count, last = 0, -1
    for place in places:
        if room[place] >= span and groups[place] != last:
            count, last = count + 1, groups[place]
    return count


@kernel
def count_supports(
    bits: Bits,
    origins: Bits,
    room: Codes,
    groups: NDArray[np.int32],
    columns: Integers,
    classes: Integers,
    sizes: Integers,
    words: Bits,
    places: Integers,
    supports: Integers,
) -> None:
    """For each pattern, the groups that hold it."""
    for row, size in enumerate(sizes):
        count = find_matches(bits, origins, columns[row, :size], classes[row, :size], words, places)
        supports[row] = count_groups(places[:count], columns[row, size - 1] + 1, room, groups)


@kernel(fastmath=FAST_MATH)
def expect_supports(
    tile_counts: Codes,
    tile_inverses: NDArray[np.float32],
    tile_runs: NDArray[np.float32],
    tile_shares: NDArray[np.float32],
    group_tiles: Integers,
    spans: Integers,
    classes: Integers,
    taken: Integers,
    sizes: Integers,
    plain: NDArray[np.float64],
    slacks: NDArray[np.float64],
    aligned: bool,
    terms: NDArray[np.float32],
    expected: NDArray[np.float64],
) -> None:
    """For each pattern, the groups expected to hold it: in `expected[:, 0]` by tiles, and in `[:, 1]` by `plain`.

    Shuffled, a tile of n letters matches at a place with probability prod over positions j of (c[j] - taken[j]) /
    (n - j), where c[j] of its letters are in the class and earlier positions have surely taken some of them.
    `tile_inverses[j]` is 1 / (n - j). A tile stands for its share of the places in its run of known letters.
    `plain` is each pattern's probability at a place, from the whole set's composition. `terms` is scratch space.
    """
    for row, size in enumerate(sizes):
        overhang = np.float32(spans[row] - 1)
        places, local = terms[0], terms[1]
        for tile in range(len(places)):
            places[tile] = local[tile] = max(tile_runs[tile] - overhang, np.float32(0)) * tile_shares[tile]
        for position in range(size):
            counts, inverses = tile_counts[classes[row, position]], tile_inverses[position]
            used = np.float32(taken[row, position])
            for tile in range(len(places)):
                local[tile] *= max(np.float32(counts[tile]) - used, np.float32(0)) * inverses[tile]
        by_tiles = by_set = 0.0
        for group in range(len(group_tiles) - 1):
            matches = count = np.float32(0)
            for tile in range(np.uint64(group_tiles[group]), np.uint64(group_tiles[group + 1])):
                matches += local[tile]
                count += places[tile]
            by_tiles += _at_least_one(slacks[row] * matches, aligned)
            by_set += _at_least_one(slacks[row] * count * plain[row], aligned)
        expected[row, 0], expected[row, 1] = by_tiles, by_set


@kernel
def _at_least_one(mean: float, aligned: bool) -> float:
    if aligned or mean < 0.01:
        return min(mean, 1.0)
    return 1 - math.exp(-mean)


@kernel
def count_extensions(
    codes: Codes, groups: NDArray[np.int32], places: Integers, first: int, letter_classes: Bits, supports: Integers
) -> None:
    """Add to `supports[i, class]` the groups in which a match has a letter of the class at its column `first` + i."""
    for column in range(len(supports)):
        seen, last = np.uint64(0), -1
        for place in places:
            if groups[place] != last:
                seen, last = np.uint64(0), groups[place]
            there = place + first + column
            if 0 <= there < len(codes) and groups[there] == last:
                fresh = letter_classes[codes[there]] & ~seen
                seen |= fresh
                while fresh:
                    supports[column, lowest_bit(np.int64(fresh))] += 1
                    fresh &= fresh - np.uint64(1)


@kernel
def count_spaced_words(codes: Codes, room: Codes, columns: Integers, size: int, counts: NDArray[np.int32]) -> None:
    """Add to `counts` each word that is read at these columns, as the digits of a number."""
    for place in range(len(codes)):
        if room[place] > columns[-1]:
            word = 0
            for column in columns:
                word = word * size + codes[place + column]
            counts[word] += 1


@kernel
def count_tiles(codes: Codes, starts: Integers, lengths: Integers, counts: Codes) -> None:
    """Add each tile's letters to `counts[letter, tile]`."""
    for tile in range(len(starts)):
        for place in range(starts[tile], starts[tile] + lengths[tile]):
            counts[codes[place], tile] += 1
