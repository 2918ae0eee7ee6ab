"""Arrangements of two motifs that cannot be told apart, because a motif reads the same on both strands."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.model.matrices import ProbabilityMatrix, reverse_complement
from motiftui.model.motif import Motif
from motiftui.stats.comparison.similarity import align

SIDES = ("upstream", "downstream")
STRANDS = ("same", "opposite")

_PALINDROME_SIMILARITY = 0.8  # to its own reverse complement; TGACTCA has 0.81


def centre_palindrome(motif: Motif) -> tuple[Motif, bool]:
    """The motif, and whether it is a palindrome. If so, it loses any flank that it has on only one side."""
    found = align(motif.matrix, reverse_complement(motif.matrix), both_strands=False)
    if found.similarity < _PALINDROME_SIMILARITY or (found.offset and motif.gap):
        return motif, False
    symmetric = motif.matrix[max(found.offset, 0) : motif.width + min(found.offset, 0)]
    return replace(motif, matrix=ProbabilityMatrix(symmetric)), True


def fold_arrangements(
    values: NDArray[np.float64], palindromes: tuple[bool, bool], same_motif: bool
) -> NDArray[np.float64]:
    """Values of shape (strands, sides, gaps), with those of equivalent arrangements summed into one of them."""
    folded = values.copy()
    if palindromes[0]:  # reading the first site the other way swaps both the side and the strand
        folded[0] += folded[1, ::-1]
        folded[1] = 0
    elif palindromes[1]:
        folded[0] += folded[1]
        folded[1] = 0
    if all(palindromes) or same_motif:
        folded[0, 1] += folded[0, 0]
        folded[0, 0] = 0
    return folded
