"""The background that EM measures a motif against."""

import numpy as np
from numpy.typing import NDArray

from motiftui.model.sequences import SequenceSet
from motiftui.stats.background import context_log_ratios, estimate_background


def fit_background(
    sequences: SequenceSet, order: int, symmetric: bool
) -> tuple[NDArray[np.float64], NDArray[np.float32] | None]:
    """The letter frequencies, shape (letters,), and above order 0 the `context_log_ratios`, shape (len(codes),).

    A symmetric background is the same on both strands, as a search of both or for palindromes needs.
    """
    if order == 0:
        return sequences.frequencies(symmetric), None
    background = estimate_background(sequences, order, symmetric)
    return background.frequencies, context_log_ratios(sequences, background)
