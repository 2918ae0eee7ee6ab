"""What a sequence's make-up explains without any motif."""

import numpy as np

from motiftui.algorithms.affinity.model.kernels import COUNTS, PAIR_COUNTS, RUN_COUNTS, STRETCHES, Floats
from motiftui.algorithms.affinity.model.modes import Doubles

TERMS = 2 + COUNTS
_OTHER_STRAND = np.r_[np.arange(16)[::-1].reshape(4, 4).T.ravel(), 19:15:-1, 23:19:-1]


def describe_composition(counts: Floats, both_strands: bool, oriented: bool) -> Doubles:
    """A constant, the logarithm of the known length, and shares of it; shape (sequences, TERMS).

    The shares are of each dinucleotide, of runs of three and of four, and of each letter in each stretch of the
    sequence beyond its mean. Unless the model is `oriented`, the stretches are left out, and both strands count.
    """
    features = np.zeros((len(counts), TERMS))
    totals = counts[:, :PAIR_COUNTS].sum(axis=1, keepdims=True) + 1.0
    words, stretches = np.hsplit(features[:, 2:], [PAIR_COUNTS + RUN_COUNTS])
    words[:] = counts[:, : words.shape[1]]
    words[:, :PAIR_COUNTS] += 1 / PAIR_COUNTS
    if oriented:
        letters = counts[:, words.shape[1] :].reshape(-1, STRETCHES, 4)
        stretches[:] = (letters - letters.mean(axis=1, keepdims=True)).reshape(len(counts), -1)
    elif both_strands:
        words[:] = (words + words[:, _OTHER_STRAND]) / 2
    features /= totals
    features[:, 0], features[:, 1:2] = 1, np.log(totals)
    return features
