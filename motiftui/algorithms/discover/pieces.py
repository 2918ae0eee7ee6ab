"""Cutting long sequences into pieces. The pieces share the set's `codes`, so an index in it is valid in both."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.model.sites import Sites, make_sites


def cut_into_pieces(sequences: SequenceSet, max_length: int) -> SequenceSet:
    """The same letters, with each longer sequence cut into equal pieces, and no empty sequence."""
    counts = (sequences.lengths + max_length - 1) // max_length
    parents = np.repeat(np.arange(len(sequences)), counts)
    ranks = np.arange(len(parents)) - offsets_of(counts)[parents]
    starts = sequences.offsets[parents] + ranks * sequences.lengths[parents] // counts[parents]
    names = [sequences.names[parent] for parent in parents.tolist()]
    return SequenceSet(sequences.alphabet, sequences.codes, np.append(starts, len(sequences.codes)), names)


def locate_sites(sequences: SequenceSet, positions: NDArray[np.int64], width: int, strands: ArrayLike = 1) -> Sites:
    """The sites that start at these indices of `codes`."""
    indices = np.searchsorted(sequences.offsets, positions, side="right") - 1
    starts = positions - sequences.offsets[indices]
    return make_sites(indices, starts, starts + width, strands)
