"""The tables of a tuple of windows, which tell whether another window could share a neighbour with it.

walk_kernels explains entries, lanes and slacks. `tables[level]` holds registers for the first `level` anchors, in
rows of `size + 1` for each column. Lanes that name anchors yet to come repeat those that do not.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.exhaustive.walk_kernels import START, STARTS
from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import ALL_LANES, LANES, at_most, load, maximum, splat, store, unequal

# The parts of a level's tables. Plain integers would compile `table_offset` once for each.
COUNTS = np.int64(0)  # each subset's count of each letter, then the greatest count
MISSES = np.int64(1)  # 1 where another letter is commoner
PAIRS = np.int64(2)  # in a small alphabet, MISSES summed for each two adjacent letters
SLACKS = np.int64(3)  # one register
PARTS = 4
PAIRED_LETTERS = 4

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]

_inner = kernel(_nrt=False)


@_inner
def table_offset(tables: Bytes, level: int, part: int) -> int:
    return (level * PARTS + part) * tables.shape[2]


@_inner
def add_anchor(
    codes: Bytes, start: int, level: int, width: int, size: int, mismatches: int, members: Bytes, tables: Bytes
) -> None:
    """Fill the tables of `level + 1`."""
    member, missed, row = load(members, level * LANES), splat(0), (size + 1) * LANES
    old, counts = table_offset(tables, level, COUNTS), table_offset(tables, level + 1, COUNTS)
    misses = table_offset(tables, level + 1, MISSES)
    for column in range(width):
        own, last = column * row + codes[start + column] * LANES, column * row + size * LANES
        before, top = load(tables, old + own), load(tables, old + last)
        missed = missed + unequal(before, top)
        after = before + (member & splat(1))
        top = maximum(top, after)
        for at in range(column * row, last, LANES):
            count = load(tables, old + at)
            store(tables, counts + at, count)
            store(tables, misses + at, unequal(count, top))
        store(tables, counts + own, after)
        store(tables, misses + own, unequal(after, top))
        store(tables, counts + last, top)
    slack = load(tables, table_offset(tables, level, SLACKS)) + (member & splat(mismatches) - missed)
    store(tables, table_offset(tables, level + 1, SLACKS), slack)
    pairs = table_offset(tables, level + 1, PAIRS)
    for column in range(0, width if size <= PAIRED_LETTERS else 0, 2):
        for first in range(PAIRED_LETTERS):
            missed = load(tables, misses + column * row + first * LANES)
            for second in range(PAIRED_LETTERS):  # past an odd width the table holds zeros
                store(tables, pairs, missed + load(tables, misses + (column + 1) * row + second * LANES))
                pairs += LANES


@_inner
def filter_compatible(
    symbols: Bytes, pool: Integers, begin: int, end: int, top: int, tables: Bytes, level: int, width: int, size: int,
    mismatches: int,
) -> int:  # fmt: skip
    """Append at `top` the entries that leave no subset with a negative slack, and return the new top.

    In a small alphabet a symbol is the code of two letters.
    """
    paired = size <= PAIRED_LETTERS
    table, step = table_offset(tables, level, PAIRS if paired else MISSES), 2 if paired else 1
    row = (PAIRED_LETTERS**2 if paired else size + 1) * LANES
    limit = load(tables, table_offset(tables, level, SLACKS)) + splat(mismatches)
    lookups = (width + step - 1) // step
    for index in range(begin, end):
        entry = pool[np.uint64(index)]
        start, missed = entry >> START & STARTS, splat(0)
        for lookup in range(lookups):
            missed = missed + load(tables, table + lookup * row + symbols[np.uint64(start + lookup * step)] * LANES)
        pool[np.uint64(top)] = entry
        top += at_most(missed, limit) == ALL_LANES
    return top


@_inner
def fill_losses(tables: Bytes, level: int, width: int, size: int, losses: Bytes) -> None:
    """What each letter in each column loses against each subset's consensus."""
    for column in range(width):
        row = table_offset(tables, level, COUNTS) + column * (size + 1) * LANES
        for letter in range(size):
            loss = load(tables, row + size * LANES) - load(tables, row + letter * LANES)
            store(losses, (column * size + letter) * LANES, loss)
