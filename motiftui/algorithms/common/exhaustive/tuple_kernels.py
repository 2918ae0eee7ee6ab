"""Search from tuples of windows that could have a common neighbour, as in qPMS9, with all subsets tested at once.

Each level takes an anchor from one of the shortest lists of windows, and the next level filters the other lists by it;
the walk then spells the neighbours of the last tuple. Most tuples die on their first few lists, so a level filters a
list only when it, or a level below, needs one more. Windows that a level has passed over are excluded below it, so that
each word is found once, from its first windows.
"""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.exhaustive.sizes import ANCHORS, LOOKAHEAD
from motiftui.algorithms.common.exhaustive.slack_kernels import (
    SLACKS,
    add_anchor,
    fill_losses,
    filter_compatible,
    table_offset,
)
from motiftui.algorithms.common.exhaustive.walk_kernels import FULL, START, STARTS, TOO_LONG, near_any, walk
from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import load, store

# The fields of a row of `levels`. Each level has a part of the pool to itself.
READY = 0  # lists filtered and not empty
TAKEN = 1  # the next list of the level above to filter
LOST = 2  # sequences passed over, or left without a window
LIST = 3  # the list of the latest anchor
NEXT = 4  # the place of the next anchor
TOP = 5  # where the lists end in the pool
TESTED = 6  # windows filtered
EXCLUDED = 7  # where the excluded entries end, or -1 until they are filtered
FIELDS = 8

_SORTED_LISTS = 64  # beyond so many, sorting costs more than it saves

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]

_inner = kernel(_nrt=False)


@_inner
def _filter_lists(
    symbols: Bytes, pool: Integers, lists: Integers, levels: Integers, level: int, wanted: int, max_missing: int,
    tables: Bytes, width: int, size: int, mismatches: int,
) -> None:  # fmt: skip
    """Go on until the level has `wanted` lists besides those it may lose, or has all, or has lost too many."""
    while (
        levels[level, LOST] <= max_missing
        and levels[level, READY] + levels[level, LOST] < min(wanted + max_missing, lists.shape[1] - level)
    ):  # fmt: skip
        at = level
        while levels[at, TAKEN] == levels[at - 1, READY]:
            at -= 1
        taken, top = levels[at, TAKEN], levels[at, TOP]
        low, high = lists[at - 1, taken, 0], lists[at - 1, taken, 1]
        end = filter_compatible(symbols, pool, low, high, top, tables, at, width, size, mismatches)
        levels[at, TAKEN], levels[at, TOP] = taken + 1, end
        levels[at, TESTED] += high - low
        if end > top:
            lists[at, levels[at, READY], 0], lists[at, levels[at, READY], 1] = top, end
            levels[at, READY] += 1
        else:
            for below in range(at, level + 1):
                levels[below, LOST] += 1


@_inner
def _sort_by_length(lists: Integers, level: int, count: int) -> None:
    for index in range(1, min(count, _SORTED_LISTS)):
        low, high, at = lists[level, index, 0], lists[level, index, 1], index
        while at and lists[level, at - 1, 1] - lists[level, at - 1, 0] > high - low:
            lists[level, at, 0], lists[level, at, 1] = lists[level, at - 1, 0], lists[level, at - 1, 1]
            at -= 1
        lists[level, at, 0], lists[level, at, 1] = low, high


@_inner
def _filter_excluded(
    codes: Bytes, symbols: Bytes, pool: Integers, lists: Integers, levels: Integers, level: int, tables: Bytes,
    width: int, size: int, mismatches: int,
) -> int:  # fmt: skip
    """Returns the first level whose anchor spells the same as an excluded window, and so has no word; else 0."""
    windows = lists[0, -1, 1] + 1
    for at in range(1, level + 1):
        if levels[at, EXCLUDED] >= 0:
            continue
        which, anchor = levels[at - 1, LIST], levels[at - 1, NEXT] - 1
        begin = top = (ANCHORS + at) * windows
        for other in range(-1 if at > 1 else 0, which + 1):
            low = begin - windows if other < 0 else lists[at - 1, other, 0]
            high = levels[at - 1, EXCLUDED] if other < 0 else anchor if other == which else lists[at - 1, other, 1]
            top = filter_compatible(symbols, pool, low, high, top, tables, at, width, size, mismatches)
        levels[at, EXCLUDED] = top
        if near_any(codes, pool, begin, top, codes, pool[anchor] >> START & STARTS, width, np.int64(0)):
            return at
    return 0


@_inner
def _max_walk_steps(levels: Integers, level: int, windows: int, max_missing: int, width: int) -> float:
    """How long a walk may take in place of more anchors.

    In a family of windows, which no anchor thins out, every choice of lists to leave out would be tried.
    """
    if level < 2 or windows > 2 * levels[level, READY] or 2 * windows < levels[level, TESTED]:
        return 0.0
    tuples = 1.0
    for more in range(1, ANCHORS - level + 1):
        tuples *= (max_missing - levels[level, LOST] + more) / more
    return (tuples - 1) * (windows + 100) * width


@_inner
def search_tuples(
    codes: Bytes, symbols: Bytes, pool: Integers, lists: Integers, first: int, last: int, part: int, parts: int,
    quorum: int, mismatches: int, members: Bytes, tables: Bytes, levels: Integers, prefix: Bytes, losses: Bytes,
    slacks: Bytes, word: Bytes, frames: Integers, votes: Integers, found: Bytes,
) -> int:  # fmt: skip
    """Fill `found` with the words whose first anchor is among `pool[first:last]` and whose second has a place that
    leaves `part` when divided by `parts`. Returns their number, or FULL if they do not fit.

    `lists[level, i]` is where a list begins and ends in the pool; level 0 is given.
    """
    width, size, sequences = len(word), len(votes), lists.shape[1]
    max_missing, windows = sequences - quorum, lists[0, -1, 1] + 1
    level = total = which = np.int64(0)
    while lists[0, which, 1] <= first:
        which += 1
    levels[0, READY], levels[0, LOST], levels[0, LIST], levels[0, NEXT] = sequences, 0, which, first
    while level >= 0:
        which, anchor = levels[level, LIST], levels[level, NEXT]
        used_up = anchor == lists[level, which, 1]
        which += used_up
        if levels[level, LOST] + which > max_missing or (level == 0 and anchor >= last):
            level -= 1
            continue
        anchor = lists[level, which, 0] if used_up else anchor
        levels[level, LIST], levels[level, NEXT] = which, anchor + 1
        if level == 1 and (which + anchor - lists[1, which, 0]) % parts != part:
            continue

        add_anchor(codes, pool[anchor] >> START & STARTS, level, width, size, mismatches, members, tables)
        level += 1
        levels[level, READY], levels[level, TAKEN], levels[level, LOST] = 0, which + 1, levels[level - 1, LOST] + which
        levels[level, TOP], levels[level, TESTED], levels[level, EXCLUDED] = level * windows, 0, -1
        steps = math.inf
        if level < min(quorum, ANCHORS):
            wanted = sequences if level == 1 else LOOKAHEAD
            _filter_lists(symbols, pool, lists, levels, level, wanted, max_missing, tables, width, size, mismatches)
            steps = _max_walk_steps(levels, level, levels[level, TOP] - level * windows, max_missing, width)
        if steps and level < quorum:
            _filter_lists(symbols, pool, lists, levels, level, sequences, max_missing, tables, width, size, mismatches)
        if levels[level, LOST] > max_missing:
            level -= 1
            continue
        if steps:
            dead_level = _filter_excluded(codes, symbols, pool, lists, levels, level, tables, width, size, mismatches)
            if dead_level:
                level = dead_level - 1
                continue
            excluded, begin = (ANCHORS + level) * windows, levels[level, EXCLUDED]
            count = levels[level, TOP] - level * windows
            for index in range(count):  # the walk takes its windows after the excluded ones
                pool[begin + index] = pool[level * windows + index]
            fill_losses(tables, level, width, size, losses)
            store(slacks, 0, load(tables, table_offset(tables, level, SLACKS)))
            outcome = walk(
                codes, pool, excluded, begin, begin + count, quorum - level, mismatches, prefix, losses, slacks, word,
                frames, votes, found, total, steps,
            )  # fmt: skip
            if outcome == FULL:
                return FULL
            if outcome != TOO_LONG:
                total, level = outcome, level - 1
                continue
        _sort_by_length(lists, level, levels[level, READY])
        levels[level, LIST], levels[level, NEXT] = 0, lists[level, 0, 0]
    return int(total)
