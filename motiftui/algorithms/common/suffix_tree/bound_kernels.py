"""A quick bound on a word's p-value, so that most words need no exact one."""

import math
from typing import Any

from numpy.typing import NDArray

from motiftui.kernels.jit import kernel

Array = NDArray[Any]


@kernel
def fill_pvalue_bounds(
    supports: Array,
    heads: Array,
    head_of: Array,
    tails: Array,
    tail_of: Array,
    windows: Array,
    trials: int,
    least: Array,
) -> None:
    """Set `least[n]` to no more than the log10 p-value of word n, whose support within e errors is `supports[n, e]`.

    A random window starts with exactly e errors with chance `heads[head_of[n], e]`, and whatever its start it ends
    within e more with chance at least `tails[tail_of[n], e]`. Each of the trials has `windows[n]` windows.
    """
    for word in range(len(supports)):
        head, tail, lowest = head_of[word], tail_of[word], math.log(0.5)
        for errors in range(supports.shape[1]):
            successes, within = supports[word, errors], 0.0
            for early in range(errors + 1):
                within += heads[head, early] * tails[tail, errors - early]
            if not successes:
                continue
            # One trial succeeds with chance at least 1 - exp(-windows x within).
            mean = trials * -math.expm1(-windows[word] * within)
            if successes > mean:  # else the tail holds the median
                failures = trials - successes
                bound = successes * math.log(mean / successes)
                if failures:  # by Stirling's formula, the tail's first term is no less than this
                    bound += failures * math.log((trials - mean) / failures) - 0.5 * math.log(8 * successes)
                lowest = min(lowest, bound)
        least[word] = lowest / math.log(10)
