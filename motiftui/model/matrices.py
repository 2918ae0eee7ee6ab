"""A motif's matrices, as three types so that a mix-up fails the type check. Each has shape (width, letters)."""

from typing import NewType, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

CountMatrix = NewType("CountMatrix", NDArray[np.float64])  # letters seen at each position; may be fractional
ProbabilityMatrix = NewType("ProbabilityMatrix", NDArray[np.float64])  # each row sums to 1
WeightMatrix = NewType("WeightMatrix", NDArray[np.float64])  # log-odds; a site's score is the sum over positions

AnyMatrix = TypeVar("AnyMatrix", bound=NDArray[np.float64])

PSEUDOCOUNT_SHARE = 0.01  # so that a letter that was never seen costs 6.6 bits, not infinity


def to_probabilities(counts: CountMatrix, pseudocounts: NDArray[np.float64] | float = 0.0) -> ProbabilityMatrix:
    """p[i, a] = (counts[i, a] + pseudocounts[a]) / the sum of that over the letters a."""
    smoothed = counts + pseudocounts
    return ProbabilityMatrix(smoothed / smoothed.sum(axis=-1, keepdims=True))


def log_odds(
    matrix: ProbabilityMatrix, background: NDArray[np.float64], pseudocount_share: float = PSEUDOCOUNT_SHARE
) -> WeightMatrix:
    """w[i, a] = log2(((1 - s) p[i, a] + s b[a]) / b[a]), for letter frequencies b of shape (letters,).

    A pseudocount of c, spread as the background is, on a motif of n sites is a share s = c / (n + c).
    """
    return WeightMatrix(np.log2((1 - pseudocount_share) * matrix / background + pseudocount_share))


def score_words(weights: NDArray[np.float64], words: NDArray[np.uint8]) -> NDArray[np.float64]:
    """The sum over positions i of weights[i, the word's letter at i]; minus infinity where a letter is unknown.

    From words of shape (words, width) to shape (words,).
    """
    padded = np.column_stack([weights, np.full(len(weights), -np.inf)])
    return sum((row[letters] for row, letters in zip(padded, words.T, strict=True)), np.zeros(len(words)))


def column_entropies(matrix: ProbabilityMatrix, background: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each position's relative entropy in bits, sum over a of p[i, a] log2(p[i, a] / b[a]); shape (width,)."""
    return (matrix * np.log2(np.where(matrix > 0, matrix / background, 1.0))).sum(axis=-1)


def reverse_complement(matrix: AnyMatrix) -> AnyMatrix:
    """The matrix as it reads on the other strand."""
    return cast(AnyMatrix, matrix[::-1, ::-1].copy())
