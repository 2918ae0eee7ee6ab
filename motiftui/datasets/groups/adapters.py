"""The constant ends of a library's reads, such as SELEX's primers, which show neither kinship nor a motif."""

import numpy as np
from numpy.typing import NDArray

from motiftui.model.sequences import SequenceSet, offsets_of

_FEWEST_READS = 50  # what fewer sequences share may be a footprint
_SHORTEST_ADAPTER = 15
_SHORTEST_INSERT = 6
_CONSTANT_SHARE = 0.8  # of the reads, which have one letter at each place of an adapter
_SAMPLED_READS = 2000
_LONGEST_READ = 1000


def measure_adapters(sequences: SequenceSet) -> tuple[int, int]:
    """The letters that are constant at the start and at the end. A set that varies nowhere has no adapters."""
    if not sequences.alphabet.nucleic or len(sequences) <= _FEWEST_READS:
        return 0, 0
    sample = np.unique(np.linspace(0, len(sequences) - 1, _SAMPLED_READS).astype(np.int64))
    lengths = sequences.lengths[sample]
    typical = int(np.median(lengths))
    if not _SHORTEST_ADAPTER < typical <= _LONGEST_READ:
        return 0, 0
    head = _count_constant(sequences, sequences.offsets[sample], 1, typical)
    tail = _count_constant(sequences, sequences.offsets[sample + 1] - 1, -1, typical)
    return (head, tail) if typical - head - tail >= _SHORTEST_INSERT else (0, 0)


def mask_adapters(sequences: SequenceSet) -> SequenceSet:
    if not any(adapters := measure_adapters(sequences)):
        return sequences
    return sequences.mask(~_select_inserts(sequences, *adapters))


def trim_adapters(sequences: SequenceSet) -> SequenceSet:
    if not any(adapters := measure_adapters(sequences)):
        return sequences
    codes, lengths = sequences.codes[_select_inserts(sequences, *adapters)], sequences.lengths - sum(adapters)
    return SequenceSet(sequences.alphabet, codes, offsets_of(lengths.clip(0)), sequences.names)


def _count_constant(sequences: SequenceSet, ends: NDArray[np.int64], step: int, most: int) -> int:
    count = 0
    while count < most:
        letters = np.bincount(sequences.codes.take(ends + step * count, mode="clip"))[: sequences.alphabet.size]
        if letters.max() < _CONSTANT_SHARE * len(ends):
            break
        count += 1
    return count if count >= _SHORTEST_ADAPTER else 0


def _select_inserts(sequences: SequenceSet, head: int, tail: int) -> NDArray[np.bool_]:
    inserts = (sequences.lengths - head - tail).clip(0)
    heads = sequences.lengths.clip(max=head)
    runs = np.column_stack([heads, inserts, sequences.lengths - heads - inserts])
    return np.repeat(np.tile([False, True, False], len(sequences)), runs.ravel())
