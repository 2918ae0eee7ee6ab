"""Table entries under edit distance. An item is a label, its cost above the entry's score, and the child it is from."""

from typing import Any

import numpy as np

from motiftui.algorithms.footprinter.labels import HIGH_SHIFT, LENGTH_SHIFT, PLANE_MASK
from motiftui.algorithms.footprinter.spec import WIDEST_LABEL
from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import popcount

COST_SHIFT, CHILD_SHIFT = LENGTH_SHIFT + 5, LENGTH_SHIFT + 7
LABEL_MASK = (1 << COST_SHIFT) - 1
INFINITE_COST = 99


@kernel
def edit_distance(a: int, b: int) -> int:
    """Myers' bit-parallel edit distance between two labels."""
    columns = (1 << (a >> LENGTH_SHIFT)) - 1
    rises, falls = -1, 0
    for index in range(b >> LENGTH_SHIFT):
        same = ~((a ^ -(b >> index & 1)) | (a >> HIGH_SHIFT ^ -(b >> (HIGH_SHIFT + index) & 1))) & columns
        vertical = same | falls
        horizontal = (((same & rises) + rises) ^ rises) | same
        up, down = (falls | ~(horizontal | rises)) << 1 | 1, (rises & horizontal) << 1
        rises, falls = down | ~(vertical | up), up & vertical
    return (b >> LENGTH_SHIFT) + popcount(rises & columns) - popcount(falls & columns)


@kernel
def find_close_labels(left: Any, budgets: Any, right: Any, firsts: Any, first_only: bool, pairs: Any) -> int:
    """As `find_close_sets`, for one row of labels."""
    count = 0
    unmatched = np.empty(right.shape[1], np.int64)
    for left_index in range(len(budgets)):
        a, before = left[0, left_index], count
        columns = (1 << (a >> LENGTH_SHIFT)) - 1
        for score in range(budgets[left_index] + 1):
            if first_only and count > before:
                break
            slack = budgets[left_index] - score
            right_indices = range(np.uint64(firsts[score]), np.uint64(firsts[score + 1]))
            # A letter that matches on no diagonal within reach must be edited: a bound that vectorises.
            for right_index in right_indices:
                unmatched[right_index] = columns
            for shift in range(-slack, slack + 1):
                up, down = max(shift, 0), max(-shift, 0)
                for right_index in right_indices:
                    differing = a ^ (right[0, right_index] << up >> down)
                    unmatched[right_index] &= differing | differing >> HIGH_SHIFT
            for right_index in right_indices:
                if (
                    popcount(unmatched[right_index]) > slack
                    or abs((a >> LENGTH_SHIFT) - (right[0, right_index] >> LENGTH_SHIFT)) > slack
                ):
                    continue
                if edit_distance(a, right[0, right_index]) <= slack:
                    if count < len(pairs):
                        pairs[count, 0], pairs[count, 1] = left_index, right_index
                    count += 1
                    if first_only:
                        break
    return count


@kernel
def _edit_neighbour(label: int, number: int) -> int:
    """The label itself at 0, then those one edit away: at each place four changes, four insertions and a deletion."""
    if number == 0:
        return label
    index, kind = divmod(number - 1, 9)
    length = label >> LENGTH_SHIFT
    taken, put = int(kind < 4 or kind == 8), int(kind < 8)
    if index + taken > length or not 0 < length - taken + put <= WIDEST_LABEL:
        return label
    variant = (length - taken + put) << LENGTH_SHIFT
    for plane in range(2):
        bits = label >> plane * HIGH_SHIFT & PLANE_MASK
        bits = bits & (1 << index) - 1 | (kind >> plane & put) << index | bits >> (index + taken) << (index + put)
        variant |= bits << plane * HIGH_SHIFT
    return variant


@kernel
def _label_cost(items: Any, label: int, slack: int) -> int:
    """The sum, over the children, of the cheapest way from the label to one of theirs. Gives up past `slack`."""
    total, best, child = 0, INFINITE_COST, items[0] >> CHILD_SHIFT
    for item in items:
        if item == 0:
            break
        if item >> CHILD_SHIFT != child:
            total, best, child = total + best, INFINITE_COST, item >> CHILD_SHIFT
            if total > slack:
                return INFINITE_COST
        best = min(best, (item >> COST_SHIFT & 3) + edit_distance(label, item & LABEL_MASK))
    return total + best


@kernel
def list_ancestors(rows: Any, budgets: Any, width: int, found: Any, added: Any) -> int:
    """For each row of children's items, the items of their parent, and the score that it adds.

    Within a budget of 3 the cheapest child costs at most 1, so the parent is within one edit of one of its labels.
    Returns the most items in a row, which are all written only if they fit.
    """
    labels, costs = np.empty((2, 9 * (WIDEST_LABEL + 2) * rows.shape[1]), np.int64)
    most = 0
    for row in range(len(rows)):
        items, budget, count = rows[row], budgets[row], 0
        for item in items:
            if item == 0:
                break
            may_edit = budget >= 2 and item >> COST_SHIFT & 3 == 0
            for number in range(9 * (((item & LABEL_MASK) >> LENGTH_SHIFT) + 1) + 1 if may_edit else 1):
                label = _edit_neighbour(item & LABEL_MASK, np.int64(number))
                slack = budget - abs((label >> LENGTH_SHIFT) - width)
                cost = _label_cost(items, label, slack) if slack >= 0 else INFINITE_COST
                if cost <= slack:
                    labels[count], costs[count] = label, cost
                    count += 1
        best, kept = INFINITE_COST, 0
        for index in range(count):
            best = min(best, costs[index])
        for index in range(count):
            # A label is of no use if a cheaper one can reach it for no more than the difference.
            useful = True
            for other in range(count):
                if labels[other] == labels[index]:
                    useful &= other >= index
                elif useful and costs[other] < costs[index]:
                    useful = costs[other] + edit_distance(labels[other], labels[index]) > costs[index]
            if useful:
                if kept < found.shape[1]:
                    found[row, kept] = labels[index] | (costs[index] - best) << COST_SHIFT
                kept += 1
        added[row], most = best, max(most, kept)
    return most
