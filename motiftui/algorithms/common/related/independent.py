"""The sequences that count as evidence: one of each group of related ones."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from motiftui.datasets.groups.sampling import representative_indices, representatives
from motiftui.model.sequences import SequenceSet

# Finding them costs a pass over the set, and a search, its E-values and its score all ask.
_FOUND: WeakKeyDictionary[SequenceSet, tuple[NDArray[np.int64], SequenceSet | None]] = WeakKeyDictionary()


def independent_sequences(sequences: SequenceSet) -> tuple[NDArray[np.int64], SequenceSet]:
    """The indices of the groups' representatives, and the set of them.

    That is `sequences` itself where none are related, or where it has no `groups`.
    """
    if sequences.groups is None:
        return np.arange(len(sequences)), sequences
    if sequences not in _FOUND:
        chosen = replace(representatives(sequences), groups=None)
        is_whole = len(chosen) == len(sequences) and np.array_equal(chosen.codes, sequences.codes)
        _FOUND[sequences] = representative_indices(sequences), None if is_whole else chosen
    indices, independent = _FOUND[sequences]
    return indices, sequences if independent is None else independent
