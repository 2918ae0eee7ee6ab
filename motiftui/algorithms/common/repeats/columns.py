"""Copies too short or too diverged to align in pairs: together, they still agree in the columns beside a site."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters

FLANK = 35  # Chosen: letters looked at on each side
_LONGEST_SITE = 30  # Chosen
_MIN_EXCESS = 0.04  # Chosen: identity between two sites' flanks, beyond chance
_MIN_Z = 5.0  # Chosen
_SUSPECT_Z, _NEAR = 1.5, 10  # Chosen: for a suspect motif, so little agreement in the nearest columns is enough


class Agreement(NamedTuple):
    """Of pairs of sites, in each column of the sites and their flanks."""

    excess: NDArray[np.float64]  # pairs with the same letter, beyond chance
    pairs: NDArray[np.float64]
    variances: NDArray[np.float64]
    outer: NDArray[np.bool_]  # beyond what one motif, or a pair of them, could fill
    near: NDArray[np.bool_]  # just outside the best stretch that one site could fill

    @property
    def is_substantial(self) -> bool:
        return bool(self.excess[self.outer].sum() >= _MIN_EXCESS * self.pairs[self.outer].sum())

    def shows_repeat(self, is_suspect: bool) -> bool:
        if is_suspect and self._exceeds(self.near, _SUSPECT_Z):
            return True
        return self.is_substantial and self._exceeds(self.outer, _MIN_Z)

    def _exceeds(self, columns: NDArray[np.bool_], z: float) -> bool:
        return bool(self.excess[columns].sum() > z * np.sqrt(self.variances[columns].sum()))


def measure_agreement(rows: NDArray[np.uint8]) -> Agreement:
    """Of sites with FLANK letters on each side."""
    width, counts = rows.shape[1] - 2 * FLANK, count_letters(rows, 4)
    known = counts.sum(axis=1)
    beside = counts[:FLANK].sum(axis=0) + counts[-FLANK:].sum(axis=0)  # a site's own letters may be unlike its set's
    chance = ((beside / max(beside.sum(), 1)) ** 2).sum()
    pairs = known * (known - 1) / 2
    excess = (counts * (counts - 1) / 2).sum(axis=1) - chance * pairs

    span = max(width, _LONGEST_SITE)
    first = max(range(FLANK + width - span, FLANK + 1), key=lambda start: excess[start : start + span].sum())
    distances = np.maximum(first - np.arange(len(pairs)), np.arange(len(pairs)) - (first + span - 1))
    outer, near = ~_find_two_stretches(excess, span), (distances > 0) & (distances <= _NEAR)
    return Agreement(excess, pairs, pairs * chance * (1 - chance), outer, near)


def _find_two_stretches(excess: NDArray[np.float64], total: int) -> NDArray[np.bool_]:
    """The `total` columns, in one stretch or two, that agree most. Two factors may bind a fixed distance apart."""
    sums, best, chosen = np.append(0, excess.cumsum()), -np.inf, np.zeros(len(excess), bool)
    for first in range(1, total):
        second = total - first
        # By the start of each: the second's is counted from where it could first lie.
        firsts, seconds = (sums[first:] - sums[:-first])[:-second], (sums[second:] - sums[:-second])[first:]
        totals = np.maximum.accumulate(firsts) + seconds
        if totals.max() > best:
            best, later = totals.max(), int(totals.argmax())
            earlier = int(firsts[: later + 1].argmax())
            chosen[:] = False
            chosen[earlier : earlier + first] = chosen[later + first : later + total] = True
    return chosen
