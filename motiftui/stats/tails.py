"""Upper tails of the binomial and hypergeometric distributions, as log10, so that they never underflow.

Arguments broadcast as in numpy. Scalars give a scalar.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.kernels.jit import kernel
from motiftui.stats.chance import NEGLIGIBLE_TERM, log10_binomial_tail

_log10_binomial_tail = kernel(log10_binomial_tail)


def log10_binomial_tails(successes: ArrayLike, trials: ArrayLike, probability: ArrayLike) -> Any:
    """`log10_binomial_tail`, for arrays."""
    return _broadcast(_binomial_tails, successes, trials, probability)


def log10_fisher_tail(hits: ArrayLike, targets: ArrayLike, control_hits: ArrayLike, controls: ArrayLike) -> Any:
    """Fisher's one-sided exact test: the probability that at least `hits` of all the hits fall on targets.

    The sum over i >= hits of C(targets, i) C(controls, m - i) / C(targets + controls, m), for m hits in all.
    """
    return _broadcast(_fisher_tails, hits, targets, control_hits, controls)


def _broadcast(fill_tails: Any, *arguments: ArrayLike) -> Any:
    rows = np.stack(np.broadcast_arrays(*arguments), axis=-1).astype(np.float64)
    log10_tails = np.empty(rows.shape[:-1])
    fill_tails(rows.reshape(-1, len(arguments)), log10_tails.reshape(-1))
    return np.minimum(log10_tails, 0.0)


@kernel
def _log_choose(n: float, k: float) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


@kernel
def _binomial_tails(rows: NDArray[np.float64], log10_tails: NDArray[np.float64]) -> None:
    for row in range(len(rows)):
        log10_tails[row] = _log10_binomial_tail(rows[row, 0], rows[row, 1], rows[row, 2])


@kernel
def _fisher_tails(rows: NDArray[np.float64], log10_tails: NDArray[np.float64]) -> None:
    for row in range(len(rows)):
        a, c = rows[row, 0], rows[row, 2]
        b, d = rows[row, 1] - a, rows[row, 3] - c
        if a <= 0 or d <= 0:
            log10_tails[row] = 0.0
            continue
        # Sum away from the mean, where the terms only fall. Below the mean, that gives the other tail.
        upper = a * d > b * c
        if not upper:
            a, b, c, d = b + 1, a - 1, d - 1, c + 1
        log_first = _log_choose(a + b, a) + _log_choose(c + d, c) - _log_choose(a + b + c + d, a + c)
        term, total = 1.0, 1.0
        while term > NEGLIGIBLE_TERM * total:
            term *= b * c / ((a + 1) * (d + 1))
            total += term
            a, b, c, d = a + 1, b - 1, c - 1, d + 1
        log_tail = log_first + math.log(total) if upper else math.log1p(-math.exp(log_first) * total)
        log10_tails[row] = log_tail / math.log(10)
