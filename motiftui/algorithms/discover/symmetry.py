"""Palindromes: the sites of a dimer read the same on both strands, so each half is evidence for the other."""

import numpy as np

from motiftui.algorithms.discover.settings import SHARED
from motiftui.model.matrices import ProbabilityMatrix, reverse_complement


def make_palindrome(matrix: ProbabilityMatrix) -> ProbabilityMatrix | None:
    """The mean of the matrix and its reverse complement at their best offset, or None if the two are unlike.

    The overhang is kept, which restores a missing end.
    """
    centred = matrix - 1 / matrix.shape[1]
    correlations = sum(np.convolve(centred[:, letter], centred[:, -1 - letter]) for letter in range(matrix.shape[1]))
    if np.max(correlations) <= SHARED.min_palindrome_correlation * (centred**2).sum():
        return None
    offset = int(np.argmax(correlations)) - (len(centred) - 1)
    padded = np.pad(centred, ((max(-offset, 0), max(offset, 0)), (0, 0))) + 1 / matrix.shape[1]
    return ProbabilityMatrix((padded + reverse_complement(padded)) / 2)
