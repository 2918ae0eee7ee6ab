"""What a sequence's make-up explains without any motif."""

import numpy as np

from motiftui.algorithms.affinity.model.kernels import COUNTS, PAIR_COUNTS, RUN_COUNTS, STRETCHES, Floats
from motiftui.algorithms.affinity.model.modes import Doubles

TERMS = 2 + COUNTS
_LENGTH_SCALE = 0.02  # lengths that barely vary then get no weight, which other lengths would magnify
_OTHER_STRAND = np.arange(PAIR_COUNTS)[::-1].reshape(4, 4).T.ravel()


def describe_composition(counts: Floats, both_strands: bool, oriented: bool) -> Doubles:
    """A constant, the logarithm of the known length, and shares of it; shape (sequences, TERMS).

    The shares are of each dinucleotide. An `oriented` model reads the given strand alone, and adds runs of three and
    of four, and each letter's excess in each eighth of the sequence: the biases of a probe or a reporter construct.
    """
    features = np.zeros((len(counts), TERMS))
    totals = counts[:, :PAIR_COUNTS].sum(axis=1, keepdims=True) + 1.0
    pairs, runs, stretches = np.hsplit(features[:, 2:], [PAIR_COUNTS, PAIR_COUNTS + RUN_COUNTS])
    pairs[:] = counts[:, :PAIR_COUNTS] + 1 / PAIR_COUNTS
    if oriented:
        runs[:] = counts[:, PAIR_COUNTS : PAIR_COUNTS + RUN_COUNTS]
        letters = counts[:, PAIR_COUNTS + RUN_COUNTS :].reshape(-1, STRETCHES, 4)
        stretches[:] = (letters - letters.mean(axis=1, keepdims=True)).reshape(len(counts), -1)
    elif both_strands:
        pairs[:] = (pairs + pairs[:, _OTHER_STRAND]) / 2
    features /= totals
    features[:, 0], features[:, 1:2] = 1, _LENGTH_SCALE * np.log(totals)
    return features
