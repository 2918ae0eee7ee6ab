"""Aligning the flanks of sites."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel

NEUTRAL = 5  # the code of a letter that neither matches nor mismatches; 4, an unknown one, mismatches
GAP_COST = 2
X_DROP = 10  # an alignment that has fallen this far below its best is given up, as in BLAST
BAND = 12  # how far two flanks may slip
_OUTSIDE = -110  # the score beyond the band. Flanks of up to 80 letters keep every score within a byte.


def score_extensions(firsts: NDArray[np.uint8], seconds: NDArray[np.uint8]) -> NDArray[np.int8]:
    """For flanks of shape (length, pairs): the best gapped alignment of a start of one with a start of the other.

    A match scores 1 and a mismatch -1.
    """
    length, pairs = firsts.shape
    table, best = np.empty((2, length + 1, pairs), np.int8), np.zeros(pairs, np.int8)
    _extend(firsts, seconds, table, np.empty(pairs, np.int8), np.ones(pairs, np.bool_), best)
    return best


@kernel
def _extend(
    firsts: NDArray[np.uint8],
    seconds: NDArray[np.uint8],
    table: NDArray[np.int8],
    row_best: NDArray[np.int8],
    alive: NDArray[np.bool_],
    best: NDArray[np.int8],
) -> None:
    """The pairs advance together, one in each lane of a vector. `table` holds a row and the one before it."""
    length, pairs = firsts.shape
    for j in range(length + 1):
        table[0, j].fill(-GAP_COST * j if j <= BAND else _OUTSIDE)
        table[1, j].fill(_OUTSIDE)
    for i in range(1, length + 1):
        above, row, low = table[(i - 1) % 2], table[i % 2], max(i - BAND, 1)
        row[low - 1].fill(-GAP_COST * i if i <= BAND else _OUTSIDE)
        row_best.fill(row[low - 1, 0])
        for j in range(low, min(i + BAND, length) + 1):
            _fill_cells(firsts[i - 1], seconds[j - 1], above[j - 1], above[j], row[j - 1], row[j], row_best)
        for pair in range(pairs):
            if alive[pair]:
                best[pair] = max(best[pair], row_best[pair])
                alive[pair] = row_best[pair] >= best[pair] - X_DROP


@kernel
def _fill_cells(
    first: NDArray[np.uint8],
    second: NDArray[np.uint8],
    diagonal: NDArray[np.int8],
    above: NDArray[np.int8],
    left: NDArray[np.int8],
    cells: NDArray[np.int8],
    row_best: NDArray[np.int8],
) -> None:
    for pair in range(len(cells)):
        a, b = first[pair], second[pair]
        step = np.int8(1) if (a == b) & (a < 4) else np.int8(-1)
        if (a == NEUTRAL) | (b == NEUTRAL):
            step = np.int8(0)
        cell = max(np.int8(diagonal[pair] + step), np.int8(max(above[pair], left[pair]) - GAP_COST))
        cells[pair] = cell
        row_best[pair] = max(row_best[pair], cell)
