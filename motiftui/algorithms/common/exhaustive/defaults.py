"""Mismatches and a quorum for those who give none: as lenient as chance and time allow."""

import math
from bisect import bisect_left
from dataclasses import replace

from motiftui.algorithms.common.exhaustive.cost import Problem
from motiftui.algorithms.common.words.options import CHOSEN_SECONDS, ranking_seconds
from motiftui.model.quorum import quorum_count
from motiftui.model.shape import Shape
from motiftui.stats.chance import at_least_once

_CHANCE_MOTIFS = 100  # a chosen quorum lets about so many through; ranking puts them last
_HOLDERS = 0.8  # a motif in this share of the sequences must still stand out from chance
# Real sequences hold far more motifs than random ones, which is costly where there are many possible words.
_LEAST_ENRICHMENT = 3
_LEAST_PROTEIN_SHARE = 0.25


def define_problem(shape: Shape, width: int, mismatches: int | None, quorum: str | None, both_strands: bool) -> Problem:
    """From the user's values. Where `mismatches` is None it is chosen, and so is a quorum that was not given."""
    problem = Problem(shape, width, mismatches or 0, quorum_count(quorum or "100%", shape.count), both_strands)
    if mismatches is None:
        return _choose_defaults(problem, keep_quorum=bool(quorum))
    return problem


def _choose_defaults(problem: Problem, *, keep_quorum: bool) -> Problem:
    count = problem.shape.count
    holders = problem.quorum if keep_quorum else max(min(2, count), round(_HOLDERS * count))
    for mismatches in range(round(problem.width / 4), -1, -1):
        chosen = replace(problem, mismatches=mismatches, quorum=holders)
        clear = chosen.chance_motifs < 1
        if not keep_quorum:
            chosen = replace(chosen, quorum=_least_quorum(chosen))
        if clear and chosen.plan()[1] < CHOSEN_SECONDS:
            break
    return chosen


def _least_quorum(problem: Problem) -> int:
    shape, width = problem.shape, problem.width

    def selective(quorum: int) -> bool:
        return quorum > 1 and replace(problem, quorum=quorum).chance_motifs < _CHANCE_MOTIFS

    least = 1 + bisect_left(range(1, shape.count), True, key=selective)
    if ranking_seconds(shape, width, shape.alphabet.size**width / 4, problem.both_strands) < CHOSEN_SECONDS:
        return least
    share = _LEAST_ENRICHMENT * at_least_once(problem.match(width), problem.windows)
    if shape.alphabet.size > 4:
        share = max(share, _LEAST_PROTEIN_SHARE)
    return max(least, math.ceil(min(share, _HOLDERS) * shape.count))
