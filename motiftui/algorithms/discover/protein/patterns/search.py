"""A beam search for the patterns with the lowest E-values.

The E-value allows for every pattern that could be written, so the whole set both chooses and tests a pattern.
"""

import math
from typing import NamedTuple

import numpy as np

from motiftui.algorithms.discover.protein.patterns.index import PatternIndex
from motiftui.algorithms.discover.protein.patterns.pattern import (
    MAX_POSITIONS,
    MEMBERS,
    Pattern,
    log10_multiplier,
    shift_to_start,
    span,
)
from motiftui.algorithms.discover.protein.patterns.seeds import find_seeds
from motiftui.stats.deviances import binomial_deviances
from motiftui.stats.tails import log10_binomial_tails, log10_fisher_tail

MIN_GROUPS = 3  # that hold a pattern, as in SLiMFinder
_FLANK, _MAX_SPAN = 7, 24
_STEPS = 8
_EXTENSIONS = 6  # of a pattern, that are counted exactly
# A set with more letters than this gets proportionally fewer seeds and a narrower beam, down to the second values.
_FULL_EFFORT_LETTERS = 100_000
_SEEDS, _BEAM = (600, 60), (12, 4)


class Tested(NamedTuple):
    log10_evalue: float
    pattern: Pattern
    support: int
    expected: float


class PatternSearch:
    """`share` is this search's part of the E-value's allowance, where there are several searches."""

    def __init__(
        self, index: PatternIndex, control: PatternIndex | None, max_width: int, share: float, min_positions: int = 2
    ) -> None:
        self._log10_share = math.log10(share)
        self._index, self._control = index, control
        self._max_span = max_width if index.columns else min(max_width, _MAX_SPAN)
        self._min_positions = min_positions
        self._tested: dict[Pattern, Tested] = {}

    def find_best(self) -> list[Tested]:
        """Every pattern that was tried and has enough positions and support, best first."""
        index = self._index
        if index.group_count < MIN_GROUPS:
            return []
        effort = min(_FULL_EFFORT_LETTERS / len(index.room), 1)
        seeds, beam = (max(int(most * effort), fewest) for most, fewest in (_SEEDS, _BEAM))
        if index.columns:
            self.test(self._extend(Tested(0, (), index.group_count, index.group_count), seeds))
        else:
            self.test(find_seeds(index, self._control, self._max_span, seeds))
        expanded: set[Pattern] = set()
        for _ in range(_STEPS):
            best = [each for each in sorted(self._tested.values())[:beam] if each.pattern not in expanded]
            dropped = self.test([shorter for each in best for shorter in self._drop_each_position(each.pattern)])
            parents = {each.pattern: each for each in best + dropped if each.pattern not in expanded}
            if not parents:
                break
            self.test([longer for each in parents.values() for longer in self._extend(each, _EXTENSIONS)])
            expanded |= {each.pattern for each in best}
        return sorted(
            each
            for each in self._tested.values()
            if len(each.pattern) >= self._min_positions and each.support >= MIN_GROUPS
        )

    def test(self, patterns: list[Pattern]) -> list[Tested]:
        """The binomial tail of each one's support, which bounds that of unequal chances (Hoeffding 1956).

        With a control, the p-value is that of Fisher's test against it, if that is higher.
        """
        new = [pattern for pattern in dict.fromkeys(patterns) if pattern not in self._tested]
        if new:
            groups, chances = self._index.group_count, self._index.count(new)
            log10_pvalues = log10_binomial_tails(chances.support, groups, chances.expected / groups)
            if self._control and self._control.group_count:
                control, controls = self._control.count(new), self._control.group_count
                # Shorter controls have less room for a match, so they count as fewer.
                room = (control.by_length / controls + 1e-30) / (chances.by_length / groups + 1e-30)
                controls = np.maximum(np.round(controls * np.minimum(room, 1)), control.support)
                against = log10_fisher_tail(chances.support, groups, control.support, controls)
                log10_pvalues = np.maximum(log10_pvalues, against)
            columns = len(self._index.columns)
            for pattern, log10_pvalue, support, expected in zip(
                new, log10_pvalues.tolist(), chances.support.tolist(), chances.expected.tolist(), strict=True
            ):
                log10_evalue = log10_pvalue + log10_multiplier(pattern, columns) - self._log10_share
                self._tested[pattern] = Tested(log10_evalue, pattern, support, expected)
        return [self._tested[pattern] for pattern in patterns]

    def _drop_each_position(self, pattern: Pattern) -> list[Pattern]:
        shorter = [pattern[:position] + pattern[position + 1 :] for position in range(len(pattern))]
        if self._index.columns:
            return shorter if len(pattern) > 1 else []
        return list(map(shift_to_start, shorter)) if len(pattern) > 2 else []

    def _extend(self, parent: Tested, count: int) -> list[Pattern]:
        """The most promising patterns with one more position."""
        index, pattern = self._index, parent.pattern
        if len(pattern) == MAX_POSITIONS:
            return []
        columns = index.columns
        if not columns:
            flank = min(_FLANK, self._max_span - span(pattern))
            columns = range(-flank, span(pattern) + flank)
        elif pattern:
            first, last = span(pattern) - self._max_span, pattern[0][0] + self._max_span
            columns = range(max(columns.start, first), min(columns.stop, last))
        supports = index.count_extensions(pattern, columns)
        supports[[column - columns.start for column, _ in pattern]] = 0
        chance = min(parent.expected / index.group_count, 0.999)
        shares = MEMBERS @ index.frequencies
        chances = chance * shares if index.columns else 1 - (1 - chance) ** shares
        scores = binomial_deviances(supports, index.group_count, chances) * (supports >= MIN_GROUPS)
        best = np.argsort(-scores, axis=None, kind="stable")[: min(count, np.count_nonzero(scores))]
        longer = [
            tuple(sorted((*pattern, (columns[cell // len(shares)], cell % len(shares))))) for cell in best.tolist()
        ]
        return longer if index.columns else list(map(shift_to_start, longer))
