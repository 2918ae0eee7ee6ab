"""A set as one concatenated text for pattern searches, and the way back from its positions to sites."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.model.sites import SITE, Sites
from motiftui.scanning.masks import site_positions

Codes = NDArray[np.uint8]


def lay_out_strands(sequences: SequenceSet, both_strands: bool, starts: NDArray[np.int64], length: int) -> Codes:
    """Unknown letters, with each sequence at its start. Any reverse complement follows, after one unknown."""
    unknown = sequences.alphabet.unknown
    text = np.full(length, unknown, np.uint8)
    _copy_strands(sequences.codes, sequences.offsets, unknown, both_strands, starts, text)
    return text


@kernel
def _copy_strands(
    codes: Codes, offsets: NDArray[np.int64], unknown: int, both_strands: bool, starts: NDArray[np.int64], text: Codes
) -> None:
    for sequence in range(len(starts)):
        letters, row = codes[offsets[sequence] : offsets[sequence + 1]], text[starts[sequence] :]
        for position in range(len(letters)):
            row[position] = letter = letters[position]
            if both_strands and letter != unknown:
                row[2 * len(letters) - position] = unknown - 1 - letter


class StrandText:
    """Each sequence, then its reverse complement if both strands are searched, separated by unknown letters."""

    def __init__(self, sequences: SequenceSet, both_strands: bool) -> None:
        self.sequences = sequences
        self.both_strands = both_strands
        self.strand_count = 2 if both_strands else 1
        spans = (sequences.lengths + 1) * self.strand_count
        self.bounds = offsets_of(spans) + 1  # sequence i has the positions from bounds[i] to bounds[i + 1]
        spans[:1] += 1  # the leading separator goes with the first sequence
        self.sequence_of = np.repeat(np.arange(len(sequences), dtype=np.int32), spans)  # for each position
        self.codes = lay_out_strands(sequences, both_strands, self.bounds[:-1], int(self.bounds[-1]))

    @cached_property
    def segments(self) -> NDArray[np.int32]:
        """For each position, a number that two known letters share only if no unknown letter lies between them."""
        return np.cumsum(self.codes >= self.sequences.alphabet.unknown, dtype=np.int32)

    def sites(self, positions: NDArray[np.integer], widths: NDArray[np.integer] | int) -> Sites:
        """The windows of the text as sites of the set, in the order given."""
        sites = np.empty(len(positions), SITE)
        sites["sequence"] = sequence_of = self.sequence_of[positions]
        starts = positions - self.bounds[sequence_of]
        reverse = starts > self.sequences.lengths[sequence_of]
        sites["start"] = starts = np.where(reverse, self.bounds[sequence_of + 1] - 1 - positions - widths, starts)
        sites["end"] = starts + widths
        sites["strand"] = np.where(reverse, -1, 1)
        sites["log10_pvalue"] = np.nan
        return sites


class Coverage:
    """The letters under the sites of the motifs kept so far. A motif that lies mostly on them is a variant.

    A letter has the highest level at which it was added, and is covered for levels up to that.
    """

    def __init__(self, sequences: SequenceSet) -> None:
        self._sequences = sequences
        self._levels = np.zeros(len(sequences.codes))

    def share(self, sites: Sites, level: float = 1.0) -> float:
        """The share of the sites' letters that are covered at this level."""
        if not len(sites):
            return 1.0
        return float(np.mean(self._levels[site_positions(self._sequences, sites)] >= level))

    def add(self, sites: Sites, level: float = 1.0) -> None:
        np.maximum.at(self._levels, site_positions(self._sequences, sites), level)
