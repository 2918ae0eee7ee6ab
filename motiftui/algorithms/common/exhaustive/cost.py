"""What each strategy should cost on random sequences of a given shape. Times are for one core."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from motiftui.algorithms.common.exhaustive.sizes import ANCHORS, FREE
from motiftui.model.sets.shape import Shape
from motiftui.stats.chance import (
    at_least_once,
    effective_letters,
    log10_binomial_tail,
    log10_chance_motifs,
    match_probability,
    windows_per_sequence,
)


@dataclass(frozen=True)
class Problem:
    """An (l,d) motif problem: words of `width` letters within `mismatches` of a window in `quorum` sequences."""

    shape: Shape
    width: int
    mismatches: int
    quorum: int
    both_strands: bool

    @property
    def windows(self) -> float:
        return windows_per_sequence(self.shape, self.width, self.both_strands)

    @property
    def chance_motifs(self) -> float:
        return 10 ** log10_chance_motifs(self.shape, self.width, self.mismatches, self.quorum, self.both_strands)

    def match_chance(self, length: int, mismatches: int | None = None) -> float:
        """The chance that a random window of this length is within the mismatches of a given word."""
        limit = self.mismatches if mismatches is None else mismatches
        return match_probability(length, limit, effective_letters(self.shape))

    def quorum_chance(self, length: int) -> float:
        """That a prefix of this length has a quorum: P(Binomial(sequences, P(a match in one)) >= quorum)."""
        return 10 ** log10_binomial_tail(
            self.quorum, self.shape.count, at_least_once(self.match_chance(length), self.windows)
        )

    def costs(self) -> dict[str, float]:
        """Seconds for each strategy that applies."""
        costs = {"prefixes": _prefix_seconds(self), "tuples": _tuple_seconds(self)}
        if self.shape.alphabet.size <= 4 and self.width >= FREE:
            costs["blocks"] = _block_seconds(self)
        return costs

    def plan(self, strategy: str | None = None) -> tuple[str, float]:
        """The strategy named, or else the quickest, and its seconds."""
        costs = self.costs()
        chosen = strategy if strategy is not None else min(costs, key=costs.__getitem__)
        return chosen, costs[chosen]


def block_pass_seconds(problem: Problem, radius: int, budget: int) -> float:
    """To mark one block with one sequence."""
    marks = sum(math.comb(4, wild) * problem.match_chance(problem.width - FREE, radius - wild) for wild in range(5))
    return 1e-9 * (600 + 160 * budget.bit_length() + problem.windows * (0.45 + marks))


def block_count(problem: Problem) -> float:
    halved = problem.both_strands and problem.width >= FREE + 2
    return problem.shape.alphabet.size ** (problem.width - FREE) * (0.55 if halved else 1)


def _block_seconds(problem: Problem) -> float:
    budget = problem.shape.count - problem.quorum
    covered = at_least_once(problem.match_chance(problem.width), problem.windows)
    # Passes go on until only a few dozen of the block's words are left.
    passes = bisect_left(
        range(problem.shape.count), True, key=lambda k: log10_binomial_tail(k - budget, k, covered) < -3.3
    )
    return block_count(problem) * (passes + 0.5) * block_pass_seconds(problem, problem.mismatches, budget)


def _prefix_seconds(problem: Problem) -> float:
    letters, windows = effective_letters(problem.shape), problem.windows * problem.shape.count
    seconds = 0.0
    for length in range(1, problem.width):
        listed = sum(max(windows * problem.match_chance(k), problem.quorum) for k in (length - 1, length))
        seconds += letters**length * problem.quorum_chance(length) * (2e-8 + 1.5e-9 * listed)
    return seconds


def _tuple_seconds(problem: Problem) -> float:
    count, width, quorum = problem.shape.count, problem.width, problem.quorum
    letters, max_missing = effective_letters(problem.shape), count - quorum
    fits = [_tuple_probability(k, width, problem.mismatches, round(letters)) for k in range(1, ANCHORS + 2)]
    size = problem.shape.alphabet.size
    node, test = 3e-8 + 6e-10 * width * size, width * (1.2e-10 if size <= 4 else 3.5e-10)
    seconds, tuples, listed, survival = 0.0, 1.0, problem.windows, 1.0
    for level in range(1, min(quorum, ANCHORS) + 1):
        # Anchors come from the shortest lists, which are shorter than the average where few need be taken.
        shortest = max(listed - 1.5 * math.sqrt(listed) * (1 - max_missing / count) ** 2, 0.4 * listed, 1e-9)
        tuples *= (max_missing + level) / level * (listed if level == 1 else shortest)
        after = problem.windows * max(fits[level] / max(fits[level - 1], 1e-300), problem.match_chance(width))
        after = min(after, listed)
        tried = min(count - level, (max_missing / (level + 1) + 1) / math.exp(-min(after, 50)))
        seconds += tuples * survival * (node + test * max(listed, 1) * tried)
        others = count - level - max_missing * level // (level + 1)
        survival = 10 ** log10_binomial_tail(quorum - level, others, -math.expm1(-after))
        seconds += tuples * survival * test * listed * (max_missing + 1) / 2  # the windows passed over are filtered too
        listed = after
    depth = min(quorum, ANCHORS)
    spelled = (
        letters**width
        * math.comb(max_missing + depth, depth)
        * (problem.windows * problem.match_chance(width)) ** depth
    )
    family = 1e-3 * (math.comb(max_missing + 2, 2) - 1)  # a motif beyond its quorum is met from many pairs of sequences
    return seconds + family + survival * (tuples * 2e-7 * width + spelled * 5e-8)


@cache
def _tuple_probability(members: int, width: int, mismatches: int, letters: int) -> float:
    """The chance that so many random windows are, in total, close enough to their own consensus."""
    at_most = [_max_count_cdf(members, most, letters) for most in range(members + 1)]
    column = [at_most[most] - at_most[most - 1] for most in range(members, 0, -1)]  # by letters off the consensus
    totals = [1.0] + [0.0] * (members * mismatches)
    for _ in range(width):
        totals = _multiply_polynomials(totals, column)
    return sum(totals)


@cache
def _max_count_cdf(members: int, most: int, letters: int) -> float:
    """The chance that no letter occurs more than `most` times in a column, by its exponential generating function."""
    series = list(accumulate(range(1, most + 1), lambda term, k: term / (k * letters), initial=1.0))
    power = [1.0] + [0.0] * members
    for _ in range(letters):
        power = _multiply_polynomials(power, series)
    return power[members] * math.factorial(members)


def _multiply_polynomials(a: list[float], b: list[float]) -> list[float]:
    """Of two polynomials, cut to the length of the first."""
    return [sum(a[k - j] * term for j, term in enumerate(b[: k + 1])) for k in range(len(a))]
