"""Where in its sequence a site may be expected: anywhere, at the summit of a peak, or towards one end."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.model.sequences import SequenceSet, SetKind, offsets_of, ranges


class Region(NamedTuple):
    anchor: Literal["anywhere", "centre", "end", "start"]
    length: int = 0

    def __str__(self) -> str:
        if self.anchor == "anywhere":
            return "anywhere"
        adjective = {"centre": "central", "end": "last", "start": "first"}[self.anchor]
        return f"in the {adjective} {self.length} letters"

    def bounds(self, lengths: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Its start and its length in sequences of these lengths."""
        kept = np.minimum(lengths, self.length) if self.length else lengths
        if self.anchor == "centre":
            return (lengths - kept) // 2, kept
        if self.anchor == "end":
            return lengths - kept, kept
        return np.zeros_like(lengths), kept

    def crop(self, sequences: SequenceSet) -> SequenceSet:
        if self.anchor == "anywhere":
            return sequences
        starts, lengths = self.bounds(sequences.lengths)
        codes = sequences.codes[ranges(sequences.offsets[:-1] + starts, lengths)]
        return SequenceSet(sequences.alphabet, codes, offsets_of(lengths), sequences.names)


ANYWHERE = Region("anywhere")

# Chosen: the prior probability of each anchor. Peaks are cut around their summits, and promoters end at their genes.
_ANCHOR_PRIORS: dict[SetKind, dict[str, float]] = {
    "sequences": {"anywhere": 0.6, "centre": 0.2, "end": 0.2},
    "peaks": {"anywhere": 0.3, "centre": 0.7},
    "promoters": {"anywhere": 0.4, "end": 0.6},
    "utrs": {"anywhere": 0.6, "end": 0.2, "start": 0.2},
}
_LENGTHS = (100, 300)  # Chosen: about a summit's precision or a core promoter, and three times that
_MAX_SHARE = 0.6  # Chosen: a region that holds more of the letters is hardly narrower than the whole


def list_regions(sequences: SequenceSet) -> dict[Region, float]:
    """The regions that suit this kind of set and its lengths, each with its prior probability; ANYWHERE is first."""
    letters = len(sequences.codes)
    lengths = [each for each in _LENGTHS if np.minimum(sequences.lengths, each).sum() <= _MAX_SHARE * letters]
    priors = _ANCHOR_PRIORS[sequences.kind]
    weights = {ANYWHERE: priors["anywhere"]}
    for anchor in ("centre", "end", "start"):
        if anchor in priors:
            weights |= {Region(anchor, length): priors[anchor] / len(lengths) for length in lengths}
    return {region: weight / sum(weights.values()) for region, weight in weights.items()}
