"""The words at the leaves. A label is a word in 64 bits: its letters' low bits, their high bits, and its length."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.strand_text import StrandText
from motiftui.algorithms.footprinter.spec import WIDEST_LABEL

HIGH_SHIFT, LENGTH_SHIFT = WIDEST_LABEL, 2 * WIDEST_LABEL  # the shifts of those parts
PLANE_MASK = (1 << WIDEST_LABEL) - 1

Integers = NDArray[np.int64]


class Words:
    """The distinct words of one record, in order of label, and where each lies."""

    def __init__(self, text: StrandText, record: int, lengths: range) -> None:
        codes = text.codes[text.bounds[record] : text.bounds[record + 1]].astype(np.int64)
        self._size = len(codes)
        unknowns = np.concatenate([[0], np.cumsum(codes > 3)])
        letters = (codes & 1) | (codes >> 1 & 1) << HIGH_SHIFT
        labels, positions = [], []
        for length in lengths:
            starts = np.flatnonzero(unknowns[length:] == unknowns[:-length])
            labels.append(
                sum((letters[starts + index] << index for index in range(length)), np.int64(length << LENGTH_SHIFT))
            )
            positions.append(starts)
        self.labels, words = np.unique(np.concatenate(labels), return_inverse=True)
        self.lengths = self.labels >> LENGTH_SHIFT
        everywhere = np.concatenate(positions)
        self._occurrences = np.sort(words * self._size + everywhere)
        self.forward = np.bincount(words[everywhere < text.sequences.lengths[record]], minlength=len(self.labels))
        self.reverse_complements = np.arange(len(self.labels))  # each word's reverse complement, on both strands
        if text.both_strands:
            mirrored = self._size - 1 - everywhere - self.lengths[words]
            keys = self.lengths[words] * self._size
            self.reverse_complements[words] = words[np.searchsorted(keys + everywhere, keys + mirrored)]

    def __len__(self) -> int:
        return len(self.labels)

    def nearest(self, words: Integers, targets: Integers) -> Integers:
        """Of each word's occurrences, the one nearest its target, counted from the record's start in the text."""
        keys = words * self._size + targets
        after = np.searchsorted(self._occurrences, keys)
        around = self._occurrences.take(np.stack([after - 1, after]), mode="clip")
        gaps = np.where(around // self._size == words, np.abs(around - keys), 2 * self._size)
        return np.where(gaps[0] <= gaps[1], around[0], around[1]) % self._size
