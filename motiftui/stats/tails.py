"""Upper tails of the binomial and hypergeometric laws, as log10, so that they never underflow.

Arguments broadcast as in numpy. Scalars give a scalar.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.kernels.jit import kernel

_NEGLIGIBLE = 1e-16


def log10_binomial_tails(successes: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> Any:
    """The chance of at least so many successes."""
    return _applied(_binomial_tails, successes, trials, chance)


def log10_fisher_tail(hits: ArrayLike, targets: ArrayLike, control_hits: ArrayLike, controls: ArrayLike) -> Any:
    """Fisher's one-sided test: the chance that at least `hits` of all the hits fall on targets."""
    return _applied(_fisher_tails, hits, targets, control_hits, controls)


def _applied(tails: Any, *arguments: ArrayLike) -> Any:
    rows = np.stack(np.broadcast_arrays(*arguments), axis=-1).astype(np.float64)
    logs = np.empty(rows.shape[:-1])
    tails(rows.reshape(-1, len(arguments)), logs.reshape(-1))
    return np.minimum(logs / math.log(10), 0.0)


@kernel
def _log_choose(n: float, k: float) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


# Both kernels sum away from the mode, where the terms only fall; below the mode that gives the other tail.


@kernel
def _binomial_tails(rows: NDArray[np.float64], logs: NDArray[np.float64]) -> None:
    for row in range(len(rows)):
        k, n, p = rows[row, 0], rows[row, 1], rows[row, 2]
        if k <= 0 or k > n or p <= 0 or p >= 1:
            logs[row] = 0.0 if k <= 0 or (k <= n and p >= 1) else -math.inf
            continue
        upper = k > n * p
        log_p, log_q = math.log(p), math.log1p(-p)
        if not upper:
            k, log_p, log_q = n - k + 1, log_q, log_p
        first = _log_choose(n, k) + k * log_p + (n - k) * log_q
        odds, term, total = math.exp(log_p - log_q), 1.0, 1.0
        while term > _NEGLIGIBLE * total:
            term *= (n - k) / (k + 1) * odds
            total += term
            k += 1
        logs[row] = first + math.log(total) if upper else math.log1p(-math.exp(first) * total)


@kernel
def _fisher_tails(rows: NDArray[np.float64], logs: NDArray[np.float64]) -> None:
    for row in range(len(rows)):
        a, c = rows[row, 0], rows[row, 2]
        b, d = rows[row, 1] - a, rows[row, 3] - c
        if a <= 0 or d <= 0:
            logs[row] = 0.0
            continue
        upper = a * d > b * c
        if not upper:
            a, b, c, d = b + 1, a - 1, d - 1, c + 1
        first = _log_choose(a + b, a) + _log_choose(c + d, c) - _log_choose(a + b + c + d, a + c)
        term, total = 1.0, 1.0
        while term > _NEGLIGIBLE * total:
            term *= b * c / ((a + 1) * (d + 1))
            total += term
            a, b, c, d = a + 1, b - 1, c - 1, d + 1
        logs[row] = first + math.log(total) if upper else math.log1p(-math.exp(first) * total)
