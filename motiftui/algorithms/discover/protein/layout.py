"""Aligning peptides by position: windows of one length as they are, and mixed lengths by both of their ends."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet, ranges
from motiftui.model.sites import cut_windows

_ONE_LENGTH_SHARE, _LONGEST_WINDOW = 0.95, 61
_PEPTIDE_SHARE, _LONGEST_PEPTIDE = 0.9, 30
_CORE = 9  # of a class I MHC ligand
_FIXED_SHARE = 0.97
_ACCEPTORS = [PROTEIN.letters.index(letter) for letter in "STY"]


@dataclass(frozen=True)
class Layout:
    """A row holds a peptide's first `head` letters, and then its last ones, up to `width`.

    A longer peptide loses its middle, where an MHC ligand bulges. A shorter one has unknown letters there.
    """

    width: int
    head: int
    has_one_length: bool = False

    def align(self, sequences: SequenceSet) -> NDArray[np.uint8]:
        indices, tail = np.arange(len(sequences)), self.width - self.head
        heads = cut_windows(sequences, indices, np.zeros(len(sequences), np.int64), self.head)
        heads[np.arange(self.head) >= (sequences.lengths - tail)[:, None]] = PROTEIN.unknown
        return np.hstack([heads, cut_windows(sequences, indices, sequences.lengths - tail, tail)])

    def align_control(self, control: SequenceSet) -> NDArray[np.uint8]:
        """Control windows of another length are aligned by their centres."""
        if not self.has_one_length:
            return self.align(control)
        return cut_windows(control, np.arange(len(control)), (control.lengths - self.width) // 2, self.width)

    def find_fixed_columns(self, windows: NDArray[np.uint8]) -> list[int]:
        """The centre, if the windows were cut around one kind of residue, as those of a modification are."""
        fixed = []
        if self.has_one_length:
            for column in sorted({(self.width - 1) // 2, self.width // 2}):
                counts = np.bincount(windows[:, column], minlength=PROTEIN.size)[: PROTEIN.size]
                if max(counts.max(), counts[_ACCEPTORS].sum()) >= max(_FIXED_SHARE * counts.sum(), 1):
                    fixed.append(column)
        return fixed


def choose_layout(sequences: SequenceSet) -> Layout | None:
    """None if the sequences are not peptides."""
    lengths = sequences.lengths[sequences.lengths > 0]
    commonest = int(np.bincount(lengths).argmax())
    if commonest <= _LONGEST_WINDOW and np.mean(lengths == commonest) >= _ONE_LENGTH_SHARE:
        return Layout(commonest, commonest, has_one_length=True)
    if np.quantile(lengths, _PEPTIDE_SHARE) > _LONGEST_PEPTIDE:
        return None
    width = max(commonest, min(_CORE, int(lengths.max())), 2)
    return Layout(width, (width + 1) // 2)


def flag_columns(peptides: SequenceSet, columns: list[int]) -> NDArray[np.bool_]:
    """Which letters of `codes` lie at one of these distances from the start of their peptide."""
    return np.isin(ranges(np.zeros_like(peptides.lengths), peptides.lengths), columns)
