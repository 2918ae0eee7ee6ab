"""Copies too short or too diverged to align in pairs: together, they still agree in the columns beside a site."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters

FLANK = 35  # Chosen: letters looked at on each side
_LONGEST_SITE = 30  # Chosen
_MIN_EXCESS = 0.04  # Chosen: identity between two sites' flanks, beyond chance
_MIN_Z = 5.0  # Chosen
_SUSPECT_Z, _NEAR = 1.5, 10  # Chosen: for a suspect motif, so little agreement in the nearest columns is enough


def agree_in_flanks(rows: NDArray[np.uint8], is_suspect: bool) -> bool:
    """Whether sites, with FLANK letters on each side, agree outside the best stretch that one site could fill."""
    width, counts = rows.shape[1] - 2 * FLANK, count_letters(rows, 4)
    known = counts.sum(axis=1)
    beside = counts[:FLANK].sum(axis=0) + counts[-FLANK:].sum(axis=0)  # a site's own letters may be unlike its set's
    chance = ((beside / max(beside.sum(), 1)) ** 2).sum()
    pairs = known * (known - 1) / 2
    excess = (counts * (counts - 1) / 2).sum(axis=1) - chance * pairs

    span = max(width, _LONGEST_SITE)
    first = max(range(FLANK + width - span, FLANK + 1), key=lambda start: excess[start : start + span].sum())
    distances = np.maximum(first - np.arange(len(pairs)), np.arange(len(pairs)) - (first + span - 1))
    outer, near = distances > 0, (distances > 0) & (distances <= _NEAR)
    variances = pairs * chance * (1 - chance)
    if is_suspect and excess[near].sum() > _SUSPECT_Z * np.sqrt(variances[near].sum()):
        return True
    return bool(excess[outer].sum() > max(_MIN_EXCESS * pairs[outer].sum(), _MIN_Z * np.sqrt(variances[outer].sum())))
