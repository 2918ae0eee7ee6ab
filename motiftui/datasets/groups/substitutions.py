"""How much an aligned pair of letters says for common descent."""

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet
from motiftui.stats.priors import load_blosum62

_IDENTITY = 0.8  # of diverged copies of a repeat, at which the scores are most sensitive
_BLOSUM_BITS = 0.458  # for a unit of BLOSUM62: Karlin and Altschul's ungapped lambda, 0.3176, over ln 2
_UNKNOWN_BITS = -0.5


def substitution_bits(sequences: SequenceSet) -> NDArray[np.float64]:
    """log2(P(a, b | related) / P(a) P(b)); shape (letters + 1, letters + 1), with the unknown letter last.

    For protein this is BLOSUM62. Otherwise a letter is kept with a fixed probability, or else drawn afresh.
    """
    alphabet = sequences.alphabet
    if alphabet == PROTEIN:
        bits = _BLOSUM_BITS * load_blosum62()
    else:
        # A rare letter earns no more than an even one, or a GC-rich site in AT-rich sequence would be kinship.
        frequencies = np.maximum(sequences.frequencies(alphabet.nucleic), 1 / alphabet.size)
        redrawn = min((1 - _IDENTITY) / (1 - 1 / alphabet.size), 1)
        bits = np.log2(redrawn + np.diag((1 - redrawn) / frequencies))
    return np.pad(bits, (0, 1), constant_values=_UNKNOWN_BITS)
