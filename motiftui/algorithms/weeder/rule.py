"""Weeder's rule: the first i letters of an occurrence may hold at most ceil(ratio * i) mismatches."""

import math

from motiftui.stats.chance import log10_binomial_tail

ROUNDING = 1e-9


def allowed_errors(width: int, mismatches: int, ratio: float) -> tuple[int, ...]:
    """For the prefix of each length, from 1 to `width`."""
    return tuple(min(math.ceil(ratio * length - ROUNDING), mismatches) for length in range(1, width + 1))


def pass_probability(allowed: tuple[int, ...]) -> float:
    """That an occurrence with all the mismatches that it may have, placed at random, keeps the rule.

    This is the number of placings that keep it, divided by C(width, mismatches).
    """
    placings = [1] + [0] * allowed[-1]  # by the mismatches so far
    for limit in allowed:
        for errors in range(limit, 0, -1):
            placings[errors] += placings[errors - 1]
    return placings[-1] / math.comb(len(allowed), allowed[-1])


def catch_probability(allowed: tuple[int, ...], first_quorum: int, occurrences: int) -> float:
    """That the motif becomes a candidate: P(Binomial(occurrences, pass_probability) >= first_quorum)."""
    return 10 ** log10_binomial_tail(first_quorum, occurrences, pass_probability(allowed))
