"""Stretches on one axis, each from its start up to its end."""

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.int64]


def overlaps_earlier(starts: Positions, ends: Positions) -> NDArray[np.bool_]:
    """Of stretches in order of start, which overlap one that comes before them."""
    overlaps = np.zeros(len(starts), bool)
    overlaps[1:] = starts[1:] < np.maximum.accumulate(ends)[:-1]
    return overlaps


def overlaps_any(starts: Positions, ends: Positions) -> NDArray[np.bool_]:
    """Of stretches in order of start, which overlap another."""
    overlaps = overlaps_earlier(starts, ends)
    overlaps[:-1] |= overlaps[1:]
    return overlaps


def make_disjoint(starts: Positions, ends: Positions) -> tuple[Positions, Positions]:
    """Stretches in order that cover the same positions, each once. Sorting starts and ends apart keeps the union."""
    starts, ends = np.sort(starts), np.sort(ends)
    starts[1:] = np.maximum(starts[1:], ends[:-1])
    return starts, ends
