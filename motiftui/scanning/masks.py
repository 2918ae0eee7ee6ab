"""Where a site may lie: on known letters, within one sequence. Masking a letter makes it unknown."""

import numpy as np
from numpy.typing import NDArray

from motiftui.model.known_runs import known_runs
from motiftui.model.sequences import SequenceSet, ranges
from motiftui.model.sites import Sites


def valid_windows(sequences: SequenceSet, width: int) -> NDArray[np.bool_]:
    """For each letter of `codes`, whether a window that starts there lies within one of the `known_runs`."""
    starts, ends = known_runs(sequences)
    edges = np.column_stack([starts, ends - width + 1])[ends - starts >= width].ravel()
    lengths = np.diff(edges, prepend=0, append=len(sequences.codes))  # of invalid and valid stretches in turn
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)


def longest_windows(sequences: SequenceSet) -> NDArray[np.int32]:
    """For each letter of `codes`, the greatest width at which `valid_windows` is true: every width in one array."""
    codes, ends = sequences.codes, sequences.offsets[sequences.offsets > 0]
    stops = np.full(len(codes), len(codes), np.int32)
    stops[ends - 1] = ends
    unknown = np.flatnonzero(codes == sequences.alphabet.unknown)
    stops[unknown] = unknown
    return np.minimum.accumulate(stops[::-1])[::-1] - np.arange(len(codes), dtype=np.int32)


def mask_sites(sequences: SequenceSet, sites: Sites, margin: int = 0) -> SequenceSet:
    """A copy in which the sites, and `margin` letters on each side of them, are unknown."""
    return sequences.mask(site_positions(sequences, sites, margin))


def site_positions(sequences: SequenceSet, sites: Sites, margin: int = 0) -> NDArray[np.int64]:
    """The index in `codes` of each letter under the sites and their margins, which stop at a sequence's ends."""
    starts = np.maximum(sites["start"] - margin, 0)
    ends = np.minimum(sites["end"] + margin, sequences.lengths[sites["sequence"]])
    return ranges(sequences.offsets[sites["sequence"]] + starts, ends - starts)
