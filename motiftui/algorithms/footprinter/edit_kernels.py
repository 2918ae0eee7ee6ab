"""Table entries under edit distance. An item is a label, its cost above the entry's score, and the child it is from."""

from typing import Any

import numpy as np

from motiftui.algorithms.footprinter.labels import HIGH, LENGTH, PLANE
from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import popcount

EXTRA, CHILD = LENGTH + 5, LENGTH + 7  # shifts
LABEL = (1 << EXTRA) - 1
FAR = 99


@kernel
def distance(a: int, b: int) -> int:
    """Myers' bit-parallel edit distance between two labels."""
    columns = (1 << (a >> LENGTH)) - 1
    rises, falls = -1, 0
    for at in range(b >> LENGTH):
        same = ~((a ^ -(b >> at & 1)) | (a >> HIGH ^ -(b >> (HIGH + at) & 1))) & columns
        vertical = same | falls
        horizontal = (((same & rises) + rises) ^ rises) | same
        up, down = (falls | ~(horizontal | rises)) << 1 | 1, (rises & horizontal) << 1
        rises, falls = down | ~(vertical | up), up & vertical
    return (b >> LENGTH) + popcount(rises & columns) - popcount(falls & columns)


@kernel
def close_labels(left: Any, budgets: Any, right: Any, firsts: Any, any_one: bool, pairs: Any) -> int:
    """As `close_sets`, for one row of labels."""
    count = 0
    spare = np.empty(right.shape[1], np.int64)
    for one in range(len(budgets)):
        a, before = left[0, one], count
        columns = (1 << (a >> LENGTH)) - 1
        for score in range(budgets[one] + 1):
            if any_one and count > before:
                break
            room = budgets[one] - score
            others = range(np.uint64(firsts[score]), np.uint64(firsts[score + 1]))
            # A letter that matches on no diagonal within reach must be edited: a bound that vectorises.
            for other in others:
                spare[other] = columns
            for shift in range(-room, room + 1):
                up, down = max(shift, 0), max(-shift, 0)
                for other in others:
                    differing = a ^ (right[0, other] << up >> down)
                    spare[other] &= differing | differing >> HIGH
            for other in others:
                if popcount(spare[other]) > room or abs((a >> LENGTH) - (right[0, other] >> LENGTH)) > room:
                    continue
                if distance(a, right[0, other]) <= room:
                    if count < len(pairs):
                        pairs[count, 0], pairs[count, 1] = one, other
                    count += 1
                    if any_one:
                        break
    return count


@kernel
def _variant(label: int, number: int) -> int:
    """The label itself at 0, then those one edit away: at each place four changes, four insertions and a deletion."""
    if number == 0:
        return label
    at, kind = divmod(number - 1, 9)
    length = label >> LENGTH
    taken, put = int(kind < 4 or kind == 8), int(kind < 8)
    if at + taken > length or not 0 < length - taken + put <= HIGH:
        return label
    variant = (length - taken + put) << LENGTH
    for plane in range(2):
        bits = label >> plane * HIGH & PLANE
        bits = bits & (1 << at) - 1 | (kind >> plane & put) << at | bits >> (at + taken) << (at + put)
        variant |= bits << plane * HIGH
    return variant


@kernel
def _cost(items: Any, label: int, room: int) -> int:
    """The sum, over the children, of the cheapest way from the label to one of theirs. Gives up past `room`."""
    total, best, child = 0, FAR, items[0] >> CHILD
    for item in items:
        if item == 0:
            break
        if item >> CHILD != child:
            total, best, child = total + best, FAR, item >> CHILD
            if total > room:
                return FAR
        best = min(best, (item >> EXTRA & 3) + distance(label, item & LABEL))
    return total + best


@kernel
def ancestors(rows: Any, budgets: Any, width: int, found: Any, added: Any) -> int:
    """For each row of children's items, the items of their parent, and the score that it adds.

    Within a budget of 3 the cheapest child costs at most 1, so the parent is within one edit of one of its labels.
    Returns the most items in a row, which are all written only if they fit.
    """
    labels, costs = np.empty((2, 9 * (HIGH + 2) * rows.shape[1]), np.int64)
    most = 0
    for row in range(len(rows)):
        items, budget, count = rows[row], budgets[row], 0
        for item in items:
            if item == 0:
                break
            roomy = budget >= 2 and item >> EXTRA & 3 == 0
            for number in range(9 * (((item & LABEL) >> LENGTH) + 1) + 1 if roomy else 1):
                label = _variant(item & LABEL, np.int64(number))
                room = budget - abs((label >> LENGTH) - width)
                cost = _cost(items, label, room) if room >= 0 else FAR
                if cost <= room:
                    labels[count], costs[count] = label, cost
                    count += 1
        best, kept = FAR, 0
        for index in range(count):
            best = min(best, costs[index])
        for index in range(count):
            # A label is of no use if a cheaper one can reach it for no more than the difference.
            useful = True
            for other in range(count):
                if labels[other] == labels[index]:
                    useful &= other >= index
                elif useful and costs[other] < costs[index]:
                    useful = costs[other] + distance(labels[other], labels[index]) > costs[index]
            if useful:
                if kept < found.shape[1]:
                    found[row, kept] = labels[index] | (costs[index] - best) << EXTRA
                kept += 1
        added[row], most = best, max(most, kept)
    return most
