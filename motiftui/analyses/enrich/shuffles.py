"""The shuffles that stand for a set with no control."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.discover.protein.layout import choose_layout, flag_columns
from motiftui.datasets.local_shuffles import shuffle_locally
from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet, offsets_of


def shuffle_targets(sequences: SequenceSet, seed: int, min_sequences: int, max_letters: int) -> SequenceSet:
    """As `shuffle_locally`, but the residue that windows were cut around, such as a phosphoserine, stays in place.

    Otherwise every kinase's motif would be enriched in any kinase's windows.
    """
    layout = choose_layout(sequences) if sequences.alphabet == PROTEIN and len(sequences.codes) else None
    columns = layout.find_fixed_columns(layout.align(sequences)) if layout else []
    if not columns:
        return shuffle_locally(sequences, seed, min_sequences, max_letters)
    moves = ~flag_columns(sequences, columns)
    offsets = offsets_of(moves.astype(np.int64))[sequences.offsets]
    rest = SequenceSet(PROTEIN, sequences.codes[moves], offsets, sequences.names)
    shuffles = shuffle_locally(rest, seed, min_sequences, max_letters)
    copies = len(shuffles) // len(sequences)
    codes = np.tile(sequences.codes, copies)
    codes[np.tile(moves, copies)] = shuffles.codes
    return replace(shuffles, codes=codes, offsets=offsets_of(np.tile(sequences.lengths, copies)))
