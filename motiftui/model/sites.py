"""Sites: where a motif occurs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.model.sequences import SequenceSet, complement

# `sequence` indexes the set. `start` and `end` are 0-based, end exclusive, on the given strand whichever strand
# matched. `strand` is 1 or -1. `log10_pvalue` is NaN where a method has none.
# Projects store these bytes as they are, so a change needs a migration.
SITE = np.dtype([("sequence", "<i4"), ("start", "<i4"), ("end", "<i4"), ("strand", "i1"), ("log10_pvalue", "<f4")])

Sites = NDArray[Any]


def make_sites(
    sequence: ArrayLike = (),
    start: ArrayLike = (),
    end: ArrayLike = (),
    strand: ArrayLike = 1,
    log10_pvalue: ArrayLike = np.nan,
) -> Sites:
    """Sites in order of sequence, then of start."""
    sites = np.empty(np.size(sequence), SITE)
    for field, values in zip(SITE.names or (), (sequence, start, end, strand, log10_pvalue), strict=True):
        sites[field] = values
    return sites[np.argsort(sites["sequence"].astype(np.int64) << 32 | sites["start"], kind="stable")]


def locate_sites(sequences: SequenceSet, positions: NDArray[np.int64], width: int, strands: ArrayLike = 1) -> Sites:
    """The sites that start at these indices of `codes`."""
    indices = sequences.find_owners(positions)
    starts = positions - sequences.offsets[indices]
    return make_sites(indices, starts, starts + width, strands)


def site_spans(sites: Sites) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Starts and ends on one axis, with the sequences far apart."""
    origins = sites["sequence"].astype(np.int64) << 32
    return origins + sites["start"], origins + sites["end"]


def site_codes(sequences: SequenceSet, sites: Sites, width: int) -> NDArray[np.uint8]:
    """One row for each site of this width, as the motif reads it."""
    if len(sites) == 0:
        return np.empty((0, width), np.uint8)
    windows = np.lib.stride_tricks.sliding_window_view(sequences.codes, width)
    rows = windows[sequences.offsets[sites["sequence"]] + sites["start"]]
    reverse = sites["strand"] < 0
    rows[reverse] = complement(rows[reverse, ::-1], sequences.alphabet.size)
    return rows


def cut_windows(
    sequences: SequenceSet, indices: NDArray[np.integer], starts: NDArray[np.integer], width: int
) -> NDArray[np.uint8]:
    """A row for each start in the sequence of that index. Letters past a sequence's ends are unknown."""
    columns = starts[:, None] + np.arange(width)
    inside = (columns >= 0) & (columns < sequences.lengths[indices, None])
    letters = sequences.codes[np.where(inside, sequences.offsets[indices, None] + columns, 0)]
    return np.where(inside, letters, np.uint8(sequences.alphabet.unknown))
