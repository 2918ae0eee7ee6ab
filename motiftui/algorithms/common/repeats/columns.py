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
    """Of pairs of sites, in each column outside the best stretch that one site could fill."""

    excess: NDArray[np.float64]  # pairs with the same letter, beyond chance
    pairs: NDArray[np.float64]
    variances: NDArray[np.float64]
    distances: NDArray[np.int64]  # from that stretch

    @property
    def is_substantial(self) -> bool:
        return bool(self.excess.sum() >= _MIN_EXCESS * self.pairs.sum())

    def shows_repeat(self, is_suspect: bool) -> bool:
        near = self.distances <= _NEAR
        if is_suspect and self.excess[near].sum() > _SUSPECT_Z * np.sqrt(self.variances[near].sum()):
            return True
        return self.is_substantial and bool(self.excess.sum() > _MIN_Z * np.sqrt(self.variances.sum()))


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
    outer = distances > 0
    return Agreement(excess[outer], pairs[outer], pairs[outer] * chance * (1 - chance), distances[outer])
