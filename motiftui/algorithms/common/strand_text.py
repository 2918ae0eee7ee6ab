"""A set as one text for pattern searches, and the tools to turn what they find into distinct sites."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from motiftui.model.sequences import SequenceSet, complement, offsets_of
from motiftui.model.sites import SITE, Sites
from motiftui.scanning.masks import site_positions


class StrandText:
    """Each sequence, then its reverse complement where wanted, with an unknown letter before and after each."""

    def __init__(self, sequences: SequenceSet, both_strands: bool) -> None:
        self.sequences = sequences
        self.both_strands = both_strands
        spans = (sequences.lengths + 1) * (1 + both_strands)
        self.bounds = offsets_of(spans) + 1  # sequence i owns the places from bounds[i] to bounds[i + 1]
        self.owners = np.repeat(np.arange(len(sequences), dtype=np.int32), spans + (np.arange(len(spans)) == 0))
        self.codes = np.full(self.bounds[-1], sequences.alphabet.unknown, np.uint8)
        letters = np.arange(len(sequences.codes))
        self.codes[letters + np.repeat(self.bounds[:-1] - sequences.offsets[:-1], sequences.lengths)] = sequences.codes
        if both_strands:
            mirrored = np.repeat(self.bounds[1:] - 2 + sequences.offsets[:-1], sequences.lengths) - letters
            self.codes[mirrored] = complement(sequences.codes)

    @cached_property
    def stretches(self) -> NDArray[np.int32]:
        """Equal at two known letters only where no unknown letter lies between them."""
        return np.cumsum(self.codes >= self.sequences.alphabet.unknown, dtype=np.int32)

    def sites(self, places: NDArray[np.integer], widths: NDArray[np.integer] | int) -> Sites:
        """The windows of the text as sites of the set, in the order given."""
        sites = np.empty(len(places), SITE)
        sites["sequence"] = owners = self.owners[places]
        starts = places - self.bounds[owners]
        reverse = starts > self.sequences.lengths[owners]
        sites["start"] = starts = np.where(reverse, self.bounds[owners + 1] - 1 - places - widths, starts)
        sites["end"] = starts + widths
        sites["strand"] = np.where(reverse, -1, 1)
        sites["log10_pvalue"] = np.nan
        return sites


class Coverage:
    """The letters under the sites of the motifs kept so far, by which a variant of one of them is known.

    A letter has the highest level at which it was added, and is covered for levels up to that.
    """

    def __init__(self, sequences: SequenceSet) -> None:
        self._sequences = sequences
        self._levels = np.zeros(len(sequences.codes))

    def share(self, sites: Sites, level: float = 1.0) -> float:
        return float(np.mean(self._levels[site_positions(self._sequences, sites)] >= level)) if len(sites) else 1.0

    def add(self, sites: Sites, level: float = 1.0) -> None:
        np.maximum.at(self._levels, site_positions(self._sequences, sites), level)
