"""Cutting long sequences into pieces. The pieces share the set's `codes`, so an index in it is valid in both."""

import numpy as np

from motiftui.model.sequences import SequenceSet, offsets_of


def cut_into_pieces(sequences: SequenceSet, max_length: int, max_uncut_length: int = 0) -> SequenceSet:
    """The same letters, with each sequence over `max_uncut_length` cut into equal pieces, and no empty sequence."""
    lengths = sequences.lengths
    counts = np.where(lengths > max_uncut_length, (lengths + max_length - 1) // max_length, lengths > 0)
    parents = np.repeat(np.arange(len(sequences)), counts)
    ranks = np.arange(len(parents)) - offsets_of(counts)[parents]
    starts = sequences.offsets[parents] + ranks * sequences.lengths[parents] // counts[parents]
    names = [sequences.names[parent] for parent in parents.tolist()]
    offsets = np.append(starts, len(sequences.codes))
    scores = None if sequences.scores is None else sequences.scores[parents]
    return SequenceSet(sequences.alphabet, sequences.codes, offsets, names, scores=scores, kind=sequences.kind)
