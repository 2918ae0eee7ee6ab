"""The pairs of table entries that are close, under substitutions alone."""

from typing import Any

import numpy as np

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import popcount

_BLOCK = 64


@kernel(inline="always")
def _count_agreeing(low: int, high: int, other_low: int, other_high: int) -> int:
    both = (low & other_low) | (high & other_high)
    return popcount((both | both >> 32) & 0xFFFFFFFF)


@kernel
def find_close_sets(left: Any, budgets: Any, right: Any, firsts: Any, width: int, first_only: bool, pairs: Any) -> int:
    """Count the pairs whose disjoint columns, with the right one's score, fit the left one's budget.

    `left` and `right` have two rows, the bits for A and C and those for G and T. The right entries with score s
    start at `firsts[s]`. As many pairs as fit are written.
    """
    count = 0
    for left_index in range(len(budgets)):
        low, high, before = left[0, left_index], left[1, left_index], count
        for score in range(budgets[left_index] + 1):
            needed = width - budgets[left_index] + score
            for start in range(firsts[score], firsts[score + 1], _BLOCK):
                if first_only and count > before:
                    break
                right_indices = range(np.uint64(start), np.uint64(min(start + _BLOCK, firsts[score + 1])))
                most = 0
                for right_index in right_indices:
                    most = max(most, _count_agreeing(low, high, right[0, right_index], right[1, right_index]))
                if most >= needed:
                    for right_index in right_indices:
                        if _count_agreeing(low, high, right[0, right_index], right[1, right_index]) >= needed:
                            if count < len(pairs):
                                pairs[count, 0], pairs[count, 1] = left_index, right_index
                            count += 1
    return count
