"""What the search for the best word should cost on random sequences. Times are for one core."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist

from motiftui.algorithms.common.exhaustive.cost import Problem, block_count, block_pass_seconds
from motiftui.algorithms.common.exhaustive.sizes import FREE
from motiftui.algorithms.common.words.options import ranking_seconds
from motiftui.model.sets.shape import Shape
from motiftui.stats.chance import (
    at_least_once,
    effective_letters,
    match_probability,
    windows_per_sequence,
)


def greatest_seconds(shape: Shape, width: int, both_strands: bool) -> list[float]:
    """For each distance, up to the first at which chance alone gives an answer."""
    seconds = []
    for mismatches in range(width + 1):
        problem = Problem(shape, width, mismatches, shape.count, both_strands)
        seconds.append(problem.plan()[1] + ranking_seconds(shape, width, problem.chance_motifs, both_strands))
        if problem.chance_motifs >= 1:
            break
    return seconds


def total_seconds(shape: Shape, width: int, both_strands: bool) -> dict[str, float]:
    """For each strategy that applies."""
    costs = {"prefixes": sum(prefix_seconds(shape, length, both_strands) for length in range(1, width + 1))}
    if shape.alphabet.size <= 4 and width >= FREE:
        problem = Problem(shape, width, 0, shape.count, both_strands)
        widest = widest_radius(shape, width, [problem.windows] * shape.count)
        budget = max(1, int(_expected_optimum(shape, width, both_strands)))
        marking = sum(
            block_pass_seconds(problem, radius, budget)
            * at_least_once(problem.match_chance(width - FREE, radius), problem.windows)
            for radius in range(widest + 1)
        )
        costs["blocks"] = block_count(problem) * shape.count * marking
    return costs


def widest_radius(shape: Shape, width: int, windows: Sequence[float]) -> int:
    """The least radius such that a word is seldom more than one further than that from any sequence."""
    for radius in range(width - 1):
        match = match_probability(width, radius + 1, effective_letters(shape))
        if sum(1 - at_least_once(match, count) for count in windows) < 0.5:
            return radius
    return width - 1


def prefix_seconds(shape: Shape, width: int, both_strands: bool) -> float:
    """For one width, given the optima of all shorter ones."""
    size, nodes = shape.alphabet.size, 1.0
    for length in range(1, width):
        allowed = _expected_optimum(shape, width, both_strands) - _expected_optimum(shape, width - length, both_strands)
        nodes += size**length * _total_distribution(shape, length, both_strands).cdf(allowed + 0.5)
    windows = windows_per_sequence(shape, width, both_strands) * shape.count
    return 0.004 + nodes * size * (6e-8 + 1.5e-9 * shape.count + 3e-11 * windows)


def _expected_optimum(shape: Shape, width: int, both_strands: bool) -> float:
    """The total distance that half a word is expected to beat, among all of this width."""
    return max(0.0, _total_distribution(shape, width, both_strands).inv_cdf(0.5 * float(shape.alphabet.size) ** -width))


@cache
def _total_distribution(shape: Shape, width: int, both_strands: bool) -> NormalDist:
    """The total distance of a random word, as a normal law.

    For one sequence's distance D, E[D] = sum over r of P(D > r), and E[D^2] = sum over r of (2r + 1) P(D > r).
    """
    windows, letters = windows_per_sequence(shape, width, both_strands), effective_letters(shape)
    beyond = [1 - at_least_once(match_probability(width, radius, letters), windows) for radius in range(width)]
    mean, square = sum(beyond), sum((2 * radius + 1) * chance for radius, chance in enumerate(beyond))
    return NormalDist(shape.count * mean, math.sqrt(shape.count * max(square - mean**2, 1e-9)))
