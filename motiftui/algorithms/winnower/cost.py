"""Whether winnowing will clear a graph of its chance edges, and what it costs. Standard library only."""

import math

from motiftui.algorithms.common.exhaustive.cost import Problem
from motiftui.algorithms.spec import Estimate

# By level, fitted to random DNA with a quorum of all 20 sequences. Chance edges all go where a vertex (level 1) or an
# edge (levels 2 and 3) has fewer neighbours than this in each sequence.
_MAX_NEIGHBOURS = {1: 2.0, 2: 2.2, 3: 4.5}
_SECONDS_PER_TEST = {1: 3e-10, 2: 2e-8, 3: 2.3e-7}  # of one edge, for each sequence
_SECONDS_PER_LETTER = 2.5e-11  # in comparing two windows


def relative_density(problem: Problem, level: int) -> float:
    """Neighbours in each sequence, as a share of the most that this level can clear.

    Below 1, winnowing is expected to leave little but the cliques.
    """
    limit = _MAX_NEIGHBOURS[level] * min(1.5, problem.quorum / 20) * (problem.quorum / problem.shape.count) ** 3
    return problem.windows * _edge_probability(problem) ** min(level, 2) / limit


def estimate(problem: Problem, level: int) -> Estimate:
    count = problem.shape.count
    vertices = count * 64 * math.ceil(problem.windows / 64)
    seconds = 0.02 + vertices**2 * problem.width * _SECONDS_PER_LETTER
    per_sequence = (problem.windows * count) ** 2 * _edge_probability(problem) * _SECONDS_PER_TEST[level]
    if relative_density(problem, level) < 1:
        seconds += (count - problem.quorum + 1) * per_sequence * relative_density(problem, level) ** 3
    else:
        seconds += 2 * count * per_sequence + min(problem.costs().values())
    return Estimate(seconds, vertices**2 / 8, "Try exact, or give fewer or shorter sequences or fewer mismatches")


def _edge_probability(problem: Problem) -> float:
    return problem.match_chance(problem.width, 2 * problem.mismatches)
