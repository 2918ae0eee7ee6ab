"""Aligning the flanks of sites."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel

NEUTRAL = 5  # the code of a letter that neither matches nor mismatches; 4, an unknown one, mismatches
GAP_COST = 2
X_DROP = 10  # an alignment that has fallen this far below its best is given up, as in BLAST
BAND = 12  # how far two flanks may slip


@kernel
def score_extensions(
    flanks: NDArray[np.uint8], partners: NDArray[np.int64], row: NDArray[np.int32], scores: NDArray[np.int32]
) -> None:
    """`scores[i, j]` is that of the best gapped alignment of a start of flank i with a start of flank partners[i, j].

    A match scores 1 and a mismatch -1. `row` is scratch space, one longer than a flank.
    """
    length = flanks.shape[1]
    for index in range(len(flanks)):
        for column in range(partners.shape[1]):
            first, second = flanks[index], flanks[partners[index, column]]
            for j in range(length + 1):
                row[j] = -GAP_COST * j if j <= BAND else -length * GAP_COST
            best = 0
            for i in range(1, length + 1):
                low = max(i - BAND, 1)
                diagonal = row[low - 1]
                left = row[low - 1] = -GAP_COST * (i if i <= BAND else length)
                a, row_best = first[i - 1], left
                for j in range(low, min(i + BAND, length) + 1):
                    b = second[j - 1]
                    step = 0 if a == NEUTRAL or b == NEUTRAL else 1 if a == b and a < 4 else -1
                    left = max(diagonal + step, max(left, row[j]) - GAP_COST)
                    diagonal, row[j] = row[j], left
                    row_best = max(row_best, left)
                best = max(best, row_best)
                if row_best < best - X_DROP:
                    break
            scores[index, column] = best
