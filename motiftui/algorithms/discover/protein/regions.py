"""The parts of a protein where short linear motifs lie, and those where a pattern means nothing."""

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet, ranges
from motiftui.model.sites import cut_windows

# The TOP-IDP scale of disorder propensity (Campen et al. 2008, Protein Pept Lett 15:956).
_TOP_IDP = {
    "W": -0.884, "F": -0.697, "Y": -0.510, "I": -0.486, "M": -0.397, "L": -0.326, "V": -0.121, "N": 0.007,
    "C": 0.020, "T": 0.059, "A": 0.060, "G": 0.166, "R": 0.180, "D": 0.192, "H": 0.303, "Q": 0.318,
    "S": 0.341, "K": 0.586, "E": 0.736, "P": 0.987,
}  # fmt: skip
_DISORDERED = -0.884 + 0.542 * (0.987 + 0.884)  # its cutoff, which is 0.542 once the scale runs from 0 to 1
_RADIUS = 25  # wide, since a motif's own residues are mostly of the kind that orders
_TERMINUS = 25
# A simple repeat: in a stretch of this many letters, so many equal the letter one period on.
_REPEATS = ((1, 4, 4), (1, 9, 6), (2, 7, 6), (3, 9, 7), (4, 10, 7), (5, 10, 7), (6, 10, 7), (7, 10, 7))


def flag_stretches(letters: int, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which letters lie in any of the stretches."""
    edges = np.zeros(letters + 1, np.int32)
    np.add.at(edges, starts, 1)
    np.add.at(edges, ends, -1)
    return np.cumsum(edges[:-1], dtype=np.int32) > 0


def find_simple_repeats(sequences: SequenceSet) -> NDArray[np.bool_]:
    """Which letters lie in runs such as QQQQQ, RSRSRSRS or GPPGPPGPPG."""
    codes = sequences.codes
    flags = np.zeros(len(codes), bool)
    for period, length, fewest in _REPEATS:
        is_copy = (codes[period:] == codes[:-period]) & (codes[period:] < PROTEIN.unknown)
        sums = np.concatenate(
            [np.zeros(1, np.uint8), np.cumsum(is_copy, dtype=np.uint8)]
        )  # differences survive wrapping
        starts = np.flatnonzero(sums[length:] - sums[:-length] >= fewest)
        ends = sequences.offsets[np.searchsorted(sequences.offsets, starts, side="right")]
        starts = starts[starts + length + period <= ends]
        copies = ranges(starts, np.full(len(starts), length))
        copies = copies[is_copy[copies]]
        flags[copies] = flags[copies + period] = True
    return flags


def find_accessible(sequences: SequenceSet) -> NDArray[np.bool_]:
    """Which letters lie in a stretch whose mean propensity is that of disorder, or near either end."""
    excess = np.array([*(_TOP_IDP[letter] - _DISORDERED for letter in PROTEIN.letters), 0])
    sums = np.concatenate([[0], np.cumsum(excess[sequences.codes])])
    sums = np.pad(sums, _RADIUS, "edge")
    flags = sums[2 * _RADIUS + 1 :] > sums[: -2 * _RADIUS - 1]
    # No letter that is judged by its window is near enough to an end for that to reach the next sequence.
    lengths = np.minimum(sequences.lengths, _TERMINUS)
    flags[ranges(sequences.offsets[:-1], lengths)] = flags[ranges(sequences.offsets[1:] - lengths, lengths)] = True
    return flags


def cut_around(sequences: SequenceSet, places: NDArray[np.int64], shift: int, width: int) -> NDArray[np.uint8]:
    """`cut_windows`, from `shift` letters after these indices of `codes`."""
    indices = sequences.find_owners(places)
    return cut_windows(sequences, indices, places - sequences.offsets[indices] + shift, width)


def as_set(windows: NDArray[np.uint8], groups: NDArray[np.int32] | None = None) -> SequenceSet:
    """Aligned windows, of shape (n, width), as sequences. Without `groups`, each is independent."""
    count, width = windows.shape
    groups = np.arange(count, dtype=np.int32) if groups is None else groups
    return SequenceSet(PROTEIN, windows.flatten(), np.arange(count + 1) * width, [""] * count, groups=groups)
