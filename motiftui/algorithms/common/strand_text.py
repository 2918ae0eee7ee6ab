"""A set as one concatenated text for pattern searches, and the way back from its positions to sites."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from motiftui.model.sequences import SequenceSet, complement, offsets_of
from motiftui.model.sites import SITE, Sites
from motiftui.scanning.masks import site_positions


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
        self.codes = np.full(self.bounds[-1], sequences.alphabet.unknown, np.uint8)
        letters = np.arange(len(sequences.codes))
        self.codes[letters + np.repeat(self.bounds[:-1] - sequences.offsets[:-1], sequences.lengths)] = sequences.codes
        if both_strands:
            mirrored = np.repeat(self.bounds[1:] - 2 + sequences.offsets[:-1], sequences.lengths) - letters
            self.codes[mirrored] = complement(sequences.codes, sequences.alphabet.size)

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


def site_letters(sequences: SequenceSet, sequence: int, start: int, end: int, strand: int) -> str:
    """A site's letters, read on its own strand."""
    letters = sequences.text(sequence, start, end)
    return letters if strand > 0 else sequences.alphabet.reverse_complement(letters)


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
