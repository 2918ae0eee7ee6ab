"""Mismatches and a quorum for those who give none: as lenient as chance and time allow."""

import math
from bisect import bisect_left
from dataclasses import replace

from motiftui.algorithms.common.exhaustive.cost import Problem
from motiftui.algorithms.common.words.options import DEFAULT_SEARCH_SECONDS, ranking_seconds
from motiftui.model.sets.quorum import quorum_count
from motiftui.model.sets.shape import Shape
from motiftui.stats.chance import at_least_once

_CHANCE_MOTIFS = 100  # a chosen quorum lets about so many through; ranking puts them last
_TYPICAL_SUPPORT = 0.8  # a motif in this share of the sequences must still stand out from chance
# Real sequences hold far more motifs than random ones, which is costly where there are many possible words.
_MIN_ENRICHMENT = 3
_MIN_PROTEIN_SHARE = 0.25


def define_problem(shape: Shape, width: int, mismatches: int | None, quorum: str | None, both_strands: bool) -> Problem:
    """From the user's values. Where `mismatches` is None it is chosen, and so is a quorum that was not given."""
    problem = Problem(shape, width, mismatches or 0, quorum_count(quorum or "100%", shape.count), both_strands)
    if mismatches is None:
        return _choose_defaults(problem, keep_quorum=bool(quorum))
    return problem


def _choose_defaults(problem: Problem, *, keep_quorum: bool) -> Problem:
    count = problem.shape.count
    support = problem.quorum
    if not keep_quorum:
        support = max(min(2, count), round(_TYPICAL_SUPPORT * count))
    for mismatches in range(round(problem.width / 4), -1, -1):
        chosen = replace(problem, mismatches=mismatches, quorum=support)
        beyond_chance = chosen.chance_motifs < 1
        if not keep_quorum:
            chosen = replace(chosen, quorum=_choose_quorum(chosen))
        if beyond_chance and chosen.plan()[1] < DEFAULT_SEARCH_SECONDS:
            break
    return chosen


def _choose_quorum(problem: Problem) -> int:
    shape, width = problem.shape, problem.width

    def is_selective(quorum: int) -> bool:
        return quorum > 1 and replace(problem, quorum=quorum).chance_motifs < _CHANCE_MOTIFS

    least = 1 + bisect_left(range(1, shape.count), True, key=is_selective)
    if ranking_seconds(shape, width, shape.alphabet.size**width / 4, problem.both_strands) < DEFAULT_SEARCH_SECONDS:
        return least
    share = _MIN_ENRICHMENT * at_least_once(problem.match_chance(width), problem.windows)
    if shape.alphabet.size > 4:
        share = max(share, _MIN_PROTEIN_SHARE)
    return max(least, math.ceil(min(share, _TYPICAL_SUPPORT) * shape.count))
