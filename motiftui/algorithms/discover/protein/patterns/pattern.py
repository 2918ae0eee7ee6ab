"""A pattern, and its share of the E-value's allowance for trying them all."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import PROTEIN

# Each residue, then parts of SLiMFinder's equivalence groups (Edwards et al. 2007), smallest first.
CLASSES = (
    *PROTEIN.letters,
    *["DE", "ST", "KR", "AG", "AS", "FY", "FW", "IL", "IV", "LM", "AGS", "HKR", "FWY", "ILV", "ILM", "ILMV", "FILMV"],
)
ANY = len(CLASSES)
MEMBERS = np.array([[letter in members for letter in PROTEIN.letters] for members in CLASSES])  # (classes, letters)
# The prior of each number of defined positions from 1, and of each run of wildcards from 0. Most known motifs have
# three or four positions, close together. One with more than these is left to the matrix that grows from its pattern.
_POSITION_PRIOR = (0.08, 0.12, 0.33, 0.27, 0.12, 0.05, 0.03)
_GAP_PRIOR = (0.42, 0.25, 0.14, 0.06, 0.04)
MAX_POSITIONS = len(_POSITION_PRIOR)

Pattern = tuple[tuple[int, int], ...]  # (column, index in CLASSES) of each defined position, in order


def span(pattern: Pattern) -> int:
    return pattern[-1][0] + 1


def shift(pattern: Pattern, columns: int) -> Pattern:
    return tuple((column + columns, members) for column, members in pattern)


def shift_to_start(pattern: Pattern) -> Pattern:
    return shift(pattern, -pattern[0][0])


def spell(pattern: Pattern) -> str:
    columns = ["x"] * span(pattern)
    for column, members in pattern:
        columns[column] = CLASSES[members] if members < PROTEIN.size else f"[{CLASSES[members]}]"
    return "".join(columns[pattern[0][0] :])


def log10_multiplier(pattern: Pattern, aligned_columns: int = 0) -> float:
    """What the pattern's p-value is multiplied by. The reciprocals sum to at most 1 (weighted Bonferroni).

    A pattern pays for its number of positions k, and for the class at each. Then, in aligned windows, it pays for its
    choice of k columns; elsewhere, for each run of wildcards.
    """
    positions = len(pattern)
    multiplier = len(CLASSES) ** positions / _POSITION_PRIOR[positions - 1]
    if aligned_columns:
        return math.log10(multiplier * math.comb(aligned_columns, positions))
    gaps = (after[0] - before[0] - 1 for before, after in pairwise(pattern))
    return math.log10(multiplier * math.prod(map(gap_multiplier, gaps)))


def gap_multiplier(wildcards: int) -> float:
    """The reciprocal of a run's prior. What the short runs leave is shared out as 1/2, 1/6, 1/12, ..."""
    if wildcards < len(_GAP_PRIOR):
        return 1 / _GAP_PRIOR[wildcards]
    rank = wildcards - len(_GAP_PRIOR) + 1
    return rank * (rank + 1) / (1 - sum(_GAP_PRIOR))


def match_rows(pattern: Pattern, windows: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Which aligned windows, of shape (n, width), match."""
    members = np.pad(MEMBERS, ((0, 0), (0, 1)))
    return np.logical_and.reduce([members[index][windows[:, column]] for column, index in pattern])
