"""The pairs of table entries that are close, under substitutions alone."""

from typing import Any

import numpy as np

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import popcount

_BLOCK = 64


@kernel(inline="always")
def _agreeing(low: int, high: int, other_low: int, other_high: int) -> int:
    both = (low & other_low) | (high & other_high)
    return popcount((both | both >> 32) & 0xFFFFFFFF)


@kernel
def close_sets(left: Any, budgets: Any, right: Any, firsts: Any, width: int, any_one: bool, pairs: Any) -> int:
    """Count the pairs whose disjoint columns, with the right one's score, fit the left one's budget.

    `left` and `right` have two rows, the bits for A and C and those for G and T. The right entries with score s
    start at `firsts[s]`. As many pairs as fit are written.
    """
    count = 0
    for one in range(len(budgets)):
        low, high, before = left[0, one], left[1, one], count
        for score in range(budgets[one] + 1):
            needed = width - budgets[one] + score
            for start in range(firsts[score], firsts[score + 1], _BLOCK):
                if any_one and count > before:
                    break
                others = range(np.uint64(start), np.uint64(min(start + _BLOCK, firsts[score + 1])))
                most = 0
                for other in others:
                    most = max(most, _agreeing(low, high, right[0, other], right[1, other]))
                if most >= needed:
                    for other in others:
                        if _agreeing(low, high, right[0, other], right[1, other]) >= needed:
                            if count < len(pairs):
                                pairs[count, 0], pairs[count, 1] = one, other
                            count += 1
    return count
