"""Runs of known letters, and the windows that fit in them."""

import numpy as np
from numpy.typing import NDArray

from motiftui.model.sequences import SequenceSet


def known_runs(sequences: SequenceSet) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The start and end in `codes` of each run of known letters within a sequence. A run may be empty."""
    codes, offsets, unknown = sequences.codes, sequences.offsets, sequences.alphabet.unknown
    if codes.max(initial=0) < unknown:
        return offsets[:-1], offsets[1:]
    known = codes != unknown
    is_cut = np.zeros(len(codes) + 1, bool)
    is_cut[1:-1] = known[1:] != known[:-1]
    is_cut[offsets] = True
    cuts = np.flatnonzero(is_cut)
    is_known = known[cuts[:-1]]
    return cuts[:-1][is_known], cuts[1:][is_known]


class WindowCounter:
    """Counts each sequence's windows of known letters, quickly, at any width."""

    def __init__(self, sequences: SequenceSet) -> None:
        starts, ends = known_runs(sequences)
        self._lengths, self._owners = (ends - starts)[ends > starts], sequences.find_owners(starts[ends > starts])
        self._count = len(sequences)

    def count(self, width: int) -> NDArray[np.float64]:
        """Shape (sequences,)."""
        return np.bincount(self._owners, np.maximum(self._lengths - width + 1, 0), self._count).astype(np.float64)
