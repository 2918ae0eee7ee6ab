"""A matrix's best score in a sequence, after every single change."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel

UNKNOWN_BITS = -1e6  # an unknown letter's weight


@kernel
def raise_best_scores(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    weights: NDArray[np.float64],
    before: int,
    after: int,
    best: NDArray[np.float64],
) -> None:
    """Raise best[i, a] to the score of the best window of the sequence that has letter a at place i.

    `weights` has a last column for unknown letters. A window has `before` and `after` letters beside it, unless those
    are negative.
    """
    width, letters = len(weights), best.shape[1]
    for sequence in range(len(offsets) - 1):
        first, end = offsets[sequence], offsets[sequence + 1]
        for direction in (1, -1):
            passed = -np.inf  # the best of the windows that lie wholly behind
            for step in range(end - first - width + 1):
                start = first + step if direction > 0 else end - width - step
                score = -np.inf
                if (before < 0 or start - first == before) and (after < 0 or end - start - width == after):
                    score = 0.0
                    for column in range(width):
                        score += weights[column, codes[start + column]]
                if direction > 0:
                    for column in range(width):
                        rest = score - weights[column, codes[start + column]]
                        for letter in range(letters):
                            mutant = rest + weights[column, letter]
                            best[start + column, letter] = max(best[start + column, letter], mutant)
                passed, place = max(passed, score), start + width if direction > 0 else start - 1
                if first <= place < end:
                    for letter in range(letters):
                        best[place, letter] = max(best[place, letter], passed)
