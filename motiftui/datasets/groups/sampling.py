"""Using a set's groups: counting each once, and keeping each on one side of a split."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.datasets.groups.find import find_groups, mask_shared_stretches
from motiftui.model.sequences import SequenceSet


def representative_indices(sequences: SequenceSet) -> NDArray[np.int64]:
    """The longest sequence of each group, the first among equals, in the set's order. No motif sways the choice."""
    order = np.argsort(-sequences.lengths, kind="stable")
    return np.sort(order[np.unique(_groups(sequences)[order], return_index=True)[1]])


def representatives(sequences: SequenceSet) -> SequenceSet:
    """Independent sequences: those of `representative_indices`, with shared stretches masked in all but one."""
    indices = representative_indices(sequences)
    chosen = sequences if len(indices) == len(sequences) else sequences.subset(indices)
    return replace(mask_shared_stretches(chosen), groups=np.arange(len(indices), dtype=np.int32))


def assign_folds(sequences: SequenceSet, folds: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Each sequence's fold; shape (sequences,). A group is in one fold, and the folds have equally many groups."""
    distinct, groups = np.unique(_groups(sequences), return_inverse=True)
    return (rng.permutation(len(distinct)) % folds)[groups]


def _groups(sequences: SequenceSet) -> NDArray[np.int32]:
    return find_groups(sequences) if sequences.groups is None else sequences.groups
