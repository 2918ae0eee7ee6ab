"""How the proteins of a set are related: as one family, or by domains that some of them share."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.protein.regions import find_simple_repeats, flag_stretches
from motiftui.datasets.groups.kernels import join_pairs
from motiftui.datasets.groups.proteins import align_proteins
from motiftui.model.sequences import SequenceSet

Integers = NDArray[np.int64]

FAMILY_SHARE = 0.8  # of the distinct sequences
_FAMILY_COVERAGE = 0.35  # of a typical member's letters, that align with another's
_FEW_CLUSTERS = 5
_NEAR_COPY = 0.85  # identical letters, as a share of the shorter sequence
_WHOLE_LENGTH = 2 / 3  # of the longer sequence
_MARGIN = 10  # letters beside an alignment, which an indel may have ended early
_MIN_MEMBERS = 3  # distinct sequences, of a domain that is reported


class Domain(NamedTuple):
    members: Integers  # its sequences
    cores: Integers  # pairs of aligned places in `codes`, the most telling first; shape (n, 2)


class Homology:
    """`copies` and `clusters` give, for each sequence, the first of its near copies and of its homologues."""

    def __init__(self, sequences: SequenceSet) -> None:
        self._sequences, self._pairs = sequences, align_proteins(sequences.mask(find_simple_repeats(sequences)))
        self._lengths = sequences.lengths[self._pairs.sequences]
        self._is_copy = self._pairs.identical >= _NEAR_COPY * self._lengths.min(axis=1)
        self.copies = _connect(len(sequences), self._pairs.sequences[self._is_copy])
        self.clusters = _connect(len(sequences), self._pairs.sequences)
        distinct = self.copies == np.arange(len(sequences))
        sizes = np.bincount(self.clusters[distinct])
        self._cluster_count = int(np.count_nonzero(sizes))
        self._in_largest, self._largest_share = self.clusters == sizes.argmax(), sizes.max() / sizes.sum()

    @property
    def is_family(self) -> bool:
        """Whether nearly all are homologues, along much of their length."""
        if self._largest_share < FAMILY_SHARE or not len(self._pairs.sequences):
            return False
        offsets, sums = self._sequences.offsets, np.concatenate([[0], np.cumsum(self._aligned)])
        coverage = np.diff(sums[offsets])[self._in_largest] / self._sequences.lengths[self._in_largest]
        return bool(np.median(coverage) >= _FAMILY_COVERAGE)

    @property
    def may_be_remote_family(self) -> bool:
        """Whether the set is a few clusters, which may be too remote to align in pairs, as the lipocalins are."""
        is_few = self._cluster_count <= _FEW_CLUSTERS and self._largest_share < FAMILY_SHARE
        return bool(is_few) and not np.array_equal(self.clusters, self.copies)

    def as_family(self) -> SequenceSet:
        """The set in which only near copies count once."""
        return _sort_by_group(self._sequences, self.copies)

    def as_unrelated(self) -> SequenceSet:
        """The set in which homologues count once: they are one group, and only the first keeps what they share."""
        pairs, sequences = self._pairs, self._sequences
        later = pairs.sequences[:, 0]
        starts = np.maximum(pairs.starts[:, 0] - _MARGIN, sequences.offsets[later])
        ends = np.minimum(pairs.ends[:, 0] + _MARGIN, sequences.offsets[later + 1])
        return _sort_by_group(sequences.mask(flag_stretches(len(sequences.codes), starts, ends)), self.groups)

    @cached_property
    def groups(self) -> NDArray[np.int32]:
        """The set's own groups, joined with the clusters.

        Where one domain joins most of the set, that would leave nothing to count. Its proteins are then one group
        only if they align nearly from end to end.
        """
        pairs, sequences = self._pairs, self._sequences
        assert sequences.groups is not None
        _, firsts, inverse = np.unique(sequences.groups, return_index=True, return_inverse=True)
        links = np.vstack([pairs.sequences, np.column_stack([np.arange(len(sequences)), firsts[inverse]])])
        if self._largest_share > 0.5:
            whole = (pairs.ends - pairs.starts).min(axis=1) >= _WHOLE_LENGTH * self._lengths.max(axis=1)
            links = np.vstack([links[~self._in_largest[links[:, 0]]], pairs.sequences[whole | self._is_copy]])
        return _connect(len(sequences), links).astype(np.int32)

    def list_domains(self) -> list[Domain]:
        """Aligned stretches that overlap in a sequence are one domain. The commonest comes first."""
        pairs, offsets = self._pairs, self._sequences.offsets
        begins = self._aligned & ~np.roll(self._aligned, 1)
        begins[offsets[offsets < len(begins)]] = True
        stretches = np.searchsorted(np.flatnonzero(begins), pairs.starts, side="right") - 1
        labels = _connect(int(begins.sum()), stretches)[stretches[:, 0]]
        order = np.lexsort((-pairs.identical, self._is_copy, labels))
        domains = [
            Domain(np.unique(pairs.sequences[rows]), pairs.cores[rows])
            for rows in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
        ]
        sizes = [len(np.unique(self.copies[domain.members])) for domain in domains]
        return [
            domains[index] for index in np.argsort(np.negative(sizes), kind="stable") if sizes[index] >= _MIN_MEMBERS
        ]

    @cached_property
    def _aligned(self) -> NDArray[np.bool_]:
        return flag_stretches(len(self._sequences.codes), self._pairs.starts.ravel(), self._pairs.ends.ravel())


def _connect(count: int, links: Integers) -> Integers:
    """For each item, the first that the links, of shape (n, 2), connect it to."""
    parents = np.arange(count)
    join_pairs(parents, np.ascontiguousarray(links))
    return parents


def _sort_by_group(sequences: SequenceSet, labels: NDArray[np.integer]) -> SequenceSet:
    groups = np.unique(labels, return_inverse=True)[1].astype(np.int32)
    return replace(sequences, groups=groups).subset(np.argsort(groups, kind="stable"))
