"""Copies that go on aligning in pairs, far beyond any motif's width."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.repeats.kernels import NEUTRAL, score_extensions

_FLANK = 70  # Chosen: letters aligned on each side of a site
_PARTNERS = 16  # Budget: other sites that each is aligned with
_MIN_SCORE = 14  # Chosen: of both flanks together, at even composition; chance seldom gives it
_SIMPLE_RUN = 7  # Chosen: letters in a row that repeat those a short period before them
_OVERLAP_IDENTITY, _MIN_OVERLAP = 0.88, 0.6  # Chosen: rows so alike, over so much of their length, show one locus


def find_copies(rows: NDArray[np.uint8], margin: int) -> NDArray[np.bool_]:
    """Which of these sites, each with `margin` letters on both sides, have flanks that align with another's."""
    count = len(rows)
    if count < 2:
        return np.zeros(count, bool)
    partners = (np.arange(count)[:, None] + np.arange(1, min(_PARTNERS, count - 1) + 1)) % count
    totals = np.zeros(partners.shape, np.int16)
    sides = [_mute_simple_repeats(flanks[:, :_FLANK]) for flanks in (rows[:, margin - 1 :: -1], rows[:, -margin:])]
    for flanks in sides:
        firsts, seconds = np.repeat(flanks.T, partners.shape[1], axis=1), flanks.T.take(partners.ravel(), axis=1)
        totals += score_extensions(firsts, seconds).reshape(partners.shape)
    are_alike = totals >= _choose_min_scores(np.hstack(sides), partners)
    is_copy = are_alike.sum(axis=1) > 0
    is_copy[partners[are_alike]] = True
    return is_copy


def find_distinct_loci(rows: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Which rows do not merely overlap an earlier one, as the windows around nearby crosslinks do."""
    one_hot = np.eye(5, 4, dtype=np.float32)[rows].reshape(len(rows), 4 * rows.shape[1])
    known = (rows < 4).astype(np.float32)
    overlaps = known @ known.T
    is_same = one_hot @ one_hot.T >= _OVERLAP_IDENTITY * overlaps
    is_same &= overlaps >= _MIN_OVERLAP * known.sum(axis=1)[:, None]
    return np.count_nonzero(np.tril(is_same, -1), axis=1) == 0


def _choose_min_scores(flanks: NDArray[np.uint8], partners: NDArray[np.int64]) -> NDArray[np.float64]:
    """For each pair. In AT-rich or GC-rich DNA, letters match more often by chance, so more is asked.

    Where they match with probability p, chance scores have a tail of exp(-lambda S), with lambda = ln((1 - p) / p)
    (Karlin and Altschul 1990).
    """
    counts = (flanks[:, :, None] == np.arange(4)).sum(axis=1) + 1
    shares = counts / counts.sum(axis=1, keepdims=True)
    chances = (shares[:, None] * shares[partners]).sum(axis=2).clip(0.25, 0.49)
    return np.floor(_MIN_SCORE * np.log(3) / np.log((1 - chances) / chances) + 1e-9)


def _mute_simple_repeats(flanks: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Runs of A or of CA align wherever they are from."""
    muted = flanks.copy()
    for period in range(1, 5):
        repeats = (flanks[:, period:] == flanks[:, :-period]) & (flanks[:, period:] < 4)
        sums = np.pad(repeats.cumsum(axis=1), ((0, 0), (1, 0)))
        rows, starts = np.nonzero(sums[:, _SIMPLE_RUN:] - sums[:, :-_SIMPLE_RUN] >= _SIMPLE_RUN - 1)
        muted[rows[:, None], starts[:, None] + np.arange(_SIMPLE_RUN + period)] = NEUTRAL
    return muted
