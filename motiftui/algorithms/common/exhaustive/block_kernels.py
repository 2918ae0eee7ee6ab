"""Search over blocks of 4^8 words, one bit a word, for alphabets of up to four letters.

A block fixes all but eight adjacent letters. Of those eight, the last four pick a bit in a register and the first four
pick the register. A window that has mismatches to spare after the fixed letters covers a Hamming ball of the block.
It is not drawn in full: the window marks one cell for each way of making some of the first four letters wild, and
one fold over the 5^4 cells then spreads the marks of all a sequence's windows at once.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.exhaustive.sizes import FREE
from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import (
    LANES,
    at_most,
    least_lane,
    load,
    lowest_bit,
    minimum,
    popcount,
    splat,
    splat_uint32,
    store,
    unequal,
)

BLOCK = 4**FREE
_PLANE = BLOCK // 64  # a bit for each word of a block, in 64-bit integers
_STEP = LANES // 8  # a register, likewise
_WILD = 4
_SAMPLE = 9  # every so many integers of a plane are counted to judge how many words are left

Bytes = NDArray[np.uint8]
Plane = NDArray[np.uint64]
Entries = NDArray[np.uint32]
Cells = NDArray[np.uint16]
Integers = NDArray[np.int64]

# Helpers allocate nothing, and without reference counts their calls cost nothing either.
_inner = kernel(_nrt=False)


@_inner
def _fill_fixed_distances(
    codes: Bytes, invalid: Bytes, begin: int, end: int, word: Bytes, free: int, into: Bytes
) -> int:
    """Each window's distance over the block's fixed letters; returns the least."""
    least = splat(255)
    for at in range(begin, end, LANES):
        distances = load(invalid, at)
        for column in range(free):
            distances = distances + unequal(load(codes, at + column), splat(word[column]))
        for column in range(free + FREE, len(word)):
            distances = distances + unequal(load(codes, at + column), splat(word[np.uint64(column)]))
        store(into, at - begin, distances)
        least = minimum(least, distances)
    return least_lane(least)


@_inner
def _nearest_distance(codes: Bytes, begin: int, end: int, fixed: Bytes, letters: int) -> int:
    """The distance of the nearest window to the block's word with these packed free letters."""
    least = splat(255)
    for at in range(begin, end, LANES):
        distances = load(fixed, at - begin)
        for column in range(FREE):
            distances = distances + unequal(load(codes, at + column), splat(letters >> 2 * (FREE - 1 - column) & 3))
        least = minimum(least, distances)
    return least_lane(least)


@_inner
def _mark(entries: Entries, count: int, first: int, last: int, cell_of: Cells, balls: Plane, cells: Plane) -> int:
    """Mark each entry's cells from `first` to `last`, then keep those that can spare one more mismatch.

    An entry's bytes are, from the lowest: its last four letters, its mismatches to spare, its first four letters.
    """
    kept = 0
    for index in range(count):
        entry = np.int64(entries[index])
        ball = load(balls, (entry & 0xFFFF) * _STEP)
        for pattern in range(first, last):
            cell = cell_of[np.uint64((entry >> 16) * 16 + pattern)]
            store(cells, cell, load(cells, cell) | ball)
        entries[np.uint64(kept)] = entry - 0x100
        kept += entry & 0xFF00 != 0
    return kept


@_inner
def _cover(
    fixed: Bytes, keys: Entries, begin: int, end: int, radius: int, places: Entries, entries: Entries,
    cell_of: Cells, balls: Plane, cells: Plane,
) -> None:  # fmt: skip
    count = np.int64(0)
    for at in range(0, end - begin, LANES):
        close = at_most(load(fixed, at), splat(radius))
        for part in range(0, LANES, 8):  # a table of set bits lists the close windows without a branch
            bits = close >> part & 255
            store(entries, count, load(places, bits * 8) | splat_uint32(at + part))
            count += popcount(bits)
    for index in range(count):
        at = entries[index]
        entries[index] = keys[np.uint64(begin + at)] + (radius - fixed[at] << 8)
    count = _mark(entries, count, 0, 1, cell_of, balls, cells)
    count = _mark(entries, count, 1, 5, cell_of, balls, cells)
    count = _mark(entries, count, 5, 11, cell_of, balls, cells)
    count = _mark(entries, count, 11, 15, cell_of, balls, cells)
    _mark(entries, count, 15, 16, cell_of, balls, cells)


@_inner
def _pop_cell(cells: Plane, cell: int) -> object:
    marks = load(cells, cell * _STEP)
    store(cells, cell * _STEP, splat(0))
    return marks


@_inner
def _fold(cells: Plane, wild: Plane, into: Plane, at: int, source: int, above: int, beside: int, both: bool) -> None:
    """Spread and clear the 25 cells of one pair of first letters, joined with two rows of `wild`, as 16 registers.

    With `both`, only the bits that `into` already has are kept.
    """
    corner = _pop_cell(cells, source + 24)
    wilds = (
        _pop_cell(cells, source + 20) | corner,
        _pop_cell(cells, source + 21) | corner,
        _pop_cell(cells, source + 22) | corner,
        _pop_cell(cells, source + 23) | corner,
    )
    for third in range(4):
        side = _pop_cell(cells, source + 5 * third + _WILD)
        for fourth in range(4):
            place = (4 * third + fourth) * _STEP
            marks = _pop_cell(cells, source + 5 * third + fourth) | side | wilds[fourth]
            if above >= 0:
                marks = marks | load(wild, above + place) | load(wild, beside + place)
            store(into, at + place, marks & load(into, at + place) if both else marks)


@_inner
def _spread(cells: Plane, wild: Plane, into: Plane, both: bool) -> None:
    row = 16 * _STEP
    _fold(cells, wild, wild, 8 * row, 24 * 25, -1, -1, False)
    for letter in range(4):
        _fold(cells, wild, wild, letter * row, (5 * letter + _WILD) * 25, -1, -1, False)
        _fold(cells, wild, wild, (4 + letter) * row, (5 * _WILD + letter) * 25, 8 * row, 8 * row, False)
    for pair in range(16):
        first, second = pair >> 2, pair & 3
        _fold(cells, wild, into, pair * row, (5 * first + second) * 25, first * row, (4 + second) * row, both)


@_inner
def _count_misses(covered: Plane, budgets: Plane, planes: int, alive: Plane) -> None:
    """Take one from the budget of each word that is not covered. Budgets are bit-sliced; a word dies below zero."""
    ones = splat(255)
    for at in range(0, _PLANE, _STEP):
        borrow = load(covered, at) ^ ones
        for place in range(at * planes, (at + _STEP) * planes, _STEP):
            bits = load(budgets, place) ^ borrow
            store(budgets, place, bits)
            borrow = borrow & bits
        store(alive, at, load(alive, at) & (borrow ^ ones))


@_inner
def _list_survivors(alive: Plane, budgets: Plane, planes: int, letters: Integers, left: Integers) -> int:
    count = 0
    for at in range(0, _PLANE, _STEP):
        if not at_most(splat(1), load(alive, at)):
            continue
        for part in range(_STEP):
            bits = np.int64(alive[at + part])
            while bits:
                bit = lowest_bit(bits)
                bits &= bits - 1
                letters[count], left[count] = (at + part) * 64 + bit, 0
                for plane in range(planes):
                    left[count] |= (np.int64(budgets[at * planes + plane * _STEP + part]) >> bit & 1) << plane
                count += 1
    return count


@_inner
def search_blocks(
    codes: Bytes, invalid: Bytes, bounds: Integers, keys: Entries, words: Bytes, free: int, low: int, high: int,
    budget: int, places: Entries, cell_of: Cells, balls: Plane, scratch: Plane, fixed: Bytes, entries: Entries,
    letters: Integers, left: Integers, found: Integers,
) -> tuple[int, int]:  # fmt: skip
    """Find the words that miss at most `budget` times, in the block of each of `words`.

    A word misses once for each sequence, and each radius from `low` to `high`, that has no window within that radius.
    `found` gets block * BLOCK + free letters. Returns their number, and how many blocks were done before it filled.
    """
    alive, covered = scratch[:_PLANE], scratch[_PLANE : 2 * _PLANE]
    wild, cells, budgets = scratch[2 * _PLANE :], scratch[3 * _PLANE :], scratch[6 * _PLANE :]
    for at in range(0, 625 * _STEP, _STEP):
        store(cells, at, splat(0))
    total, sequences = 0, len(bounds) - 1
    for block in range(len(words)):
        if total + BLOCK > len(found):
            return total, block
        word, misses_left = words[block], budget
        # Over several radii it pays to charge first for the misses that the fixed letters alone cause.
        for sequence in range(sequences if low < high else 0):
            least = _fill_fixed_distances(codes, invalid, bounds[sequence], bounds[sequence + 1], word, free, fixed)
            misses_left -= min(max(least, low), high + 1) - low
        if misses_left < 0:
            continue
        planes = 0
        while misses_left >> planes:
            planes += 1
        for at in range(0, _PLANE, _STEP):
            store(alive, at, splat(255))
            for plane in range(planes):
                store(budgets, at * planes + plane * _STEP, splat(255 * (misses_left >> plane & 1)))
        count = -1  # once few words are left, they are listed and tried one by one
        for sequence in range(sequences):
            begin, end = bounds[sequence], bounds[sequence + 1]
            least = _fill_fixed_distances(codes, invalid, begin, end, word, free, fixed)
            first = min(max(least, low), high + 1) if low < high else low
            if count < 0:
                for radius in range(first, high + 1):
                    _cover(fixed, keys, begin, end, radius, places, entries, cell_of, balls, cells)
                    if planes:
                        _spread(cells, wild, covered, False)
                        _count_misses(covered, budgets, planes, alive)
                    else:
                        _spread(cells, wild, alive, True)
                sample = 0
                for at in range(0, _PLANE, _SAMPLE):
                    sample += popcount(np.int64(alive[at]))
                length = end - begin
                if sample * _SAMPLE * (length + 150) < (high + 1 - first) * (16 * length + 8000 + 2000 * planes):
                    count = _list_survivors(alive, budgets, planes, letters, left)
            else:
                kept = 0
                for index in range(count):
                    distance = _nearest_distance(codes, begin + free, end + free, fixed, letters[index])
                    letters[kept], left[kept] = (
                        letters[index],
                        left[index] - min(max(distance, first), high + 1) + first,
                    )
                    kept += left[kept] >= 0
                count = kept
            if count == 0:
                break
        if count < 0:
            count = _list_survivors(alive, budgets, planes, letters, left)
        for index in range(count):
            found[total + index] = block * BLOCK + letters[index]
        total += count
    return total, len(words)
