"""Pseudocount priors for the columns of a motif."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import PROTEIN, Alphabet
from motiftui.model.matrices import ProbabilityMatrix

_PROTEIN_PSEUDOCOUNTS = 8.0
_PLAIN_PSEUDOCOUNTS = 2.0
_SEED_SHARE = 0.5  # of a starting column, for the substring's own letter (Bailey and Elkan 1995)


class Prior:
    """Pseudocounts follow the background; for protein, they follow BLOSUM62 from the letters seen in the column."""

    def __init__(self, alphabet: Alphabet, background: NDArray[np.float64], strength: float | None = None) -> None:
        size, protein = alphabet.size, alphabet == PROTEIN
        self.background = background
        self.strength = strength or (_PROTEIN_PSEUDOCOUNTS if protein else _PLAIN_PSEUDOCOUNTS)
        # Row a of `seed_columns` is the column that a substring's letter a starts as.
        if protein:
            related = background * 2 ** (load_blosum62() / 2)
            self._substitutions = self.seed_columns = related / related.sum(axis=1, keepdims=True)
        else:
            own = max(_SEED_SHARE, 1.5 / size)
            self._substitutions = np.tile(background, (size, 1))
            self.seed_columns = np.where(np.eye(size), own, (1 - own) / (size - 1))

    def matrix(self, counts: NDArray[np.float64]) -> ProbabilityMatrix:
        """p = (c + s g) / (n + s), for counts c of shape (..., letters) that sum to n, and the prior's strength s.

        g is the background, or for protein the mean BLOSUM62 substitution row of the letters counted (Henikoff and
        Henikoff 1996). Counts may be fractional or all zero.
        """
        counts = counts + 1e-9 * self.background
        totals = counts.sum(axis=-1, keepdims=True)
        pseudocounts = (counts @ self._substitutions) * (self.strength / totals)
        return ProbabilityMatrix((counts + pseudocounts) / (totals + self.strength))


@cache
@cache
def load_blosum62() -> NDArray[np.float64]:
    """In half bits, in the order of the protein alphabet; shape (letters, letters)."""
    from Bio.Align import substitution_matrices  # slow to import, and DNA does without it

    return np.array(substitution_matrices.load("BLOSUM62").select(PROTEIN.letters))
