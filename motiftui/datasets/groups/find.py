"""Finding the groups of a set, by coordinates and by shared words, in linear time."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.datasets.groups.adapters import mask_adapters, trim_adapters
from motiftui.datasets.groups.kernels import Criteria, flatten, hash_sequences, join, join_pairs, link_sequences
from motiftui.datasets.groups.proteins import align_proteins, find_overlapping_peptides
from motiftui.datasets.groups.substitutions import substitution_bits
from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet, complement
from motiftui.model.sets.records import Origin, genome_starts
from motiftui.model.spans import overlaps_earlier

_MIN_LENGTH = 40  # of an alignment that shows common descent; binding sites and linear motifs are shorter
_SHORT_COVERAGE = 0.8  # of a read or peptide that is shorter than that
_MIN_COVERAGE = 0.2  # of the longer of two nucleotide sequences; a smaller shared stretch is masked instead
_MIN_BITS = 30
_LONG_SITE_BITS = 46  # two sites of a long motif, such as REST's, seldom reach this even with lucky flanks
_MARGIN = 50  # letters masked beside a diverged repeat, as an indel ends its alignment early
_NEAR_COPY = 0.9  # identity
_FAMILY_SHARE = 2 / 3  # of the sequences in one group
_FEWEST_GROUPS = 4
_FEWEST_PROTEIN_GROUPS = 10  # in a diverse family, only the closer pairs align
_MOST_ORTHOLOGUES = 50  # in a larger set, a stretch that most sequences share is a repeat, not a footprint
_MAX_SEEDS = 1 << 21  # words are sampled down to this many, but no further than `_MAX_SAMPLING`
_MAX_SAMPLING = 16


def with_groups(sequences: SequenceSet) -> SequenceSet:
    """The set with its `groups`, which are found only if it has none."""
    if sequences.groups is not None:
        return sequences
    return replace(sequences, groups=find_groups(sequences))


def find_groups(sequences: SequenceSet, origins: Sequence[Origin] | None = None) -> NDArray[np.int32]:
    """Each sequence's group, numbered from 0 in order of first appearance; shape (sequences,).

    Sequences are related if they overlap in the genome, or align on either strand far beyond chance and beyond any
    motif's width. Where that makes most of the set one group, their kinship is what is being studied (a protein
    family, orthologues, reads with a constant linker), and only near copies are grouped.
    """
    lengths, sequences = sequences.lengths, trim_adapters(sequences)
    copies = _link_copies(sequences)
    parents = copies.copy()
    if origins is not None:
        _link_overlaps(origins, lengths, parents)
    if sequences.alphabet == PROTEIN:
        join_pairs(parents, align_proteins(sequences).sequences)
        join_pairs(parents, find_overlapping_peptides(sequences))
    _link_similar(sequences, _homology(sequences), parents)
    if _is_family(sequences, parents, copies):
        parents = copies.copy()
        _link_similar(sequences, _near_identity(sequences, _SHORT_COVERAGE), parents)
        if len(sequences) > _MOST_ORTHOLOGUES and _largest_share(parents, copies) >= _FAMILY_SHARE:
            parents = copies  # a chain of sliding windows, whose overlaps `mask_shared_stretches` takes out
    return np.unique(parents, return_inverse=True)[1].astype(np.int32)


def mask_shared_stretches(sequences: SequenceSet) -> SequenceSet:
    """With each long stretch that several sequences share left only in the first of them.

    Promoters that each hold an Alu are not one group, but the Alu must count once. A small family is left as it is, and
    a large one loses only nearly identical stretches, such as a linker or the overlaps of sliding windows.
    The adapters at the ends of reads are masked in all.
    """
    if sequences.shared_masked:
        return sequences
    sequences = replace(mask_adapters(sequences), shared_masked=True)
    alone = np.arange(len(sequences))
    linked, shared = alone.copy(), np.zeros(len(sequences.codes), bool)
    _link_similar(sequences, _homology(sequences)._replace(min_coverage=0.0), linked, shared)
    if _is_family(sequences, linked, alone):
        if len(sequences) <= _MOST_ORTHOLOGUES:
            return sequences
        related = alone.copy()
        _link_similar(sequences, _homology(sequences), related)
        if _is_family(sequences, related, alone):
            shared[:] = False
            _link_similar(sequences, _near_identity(sequences, 0.0), alone, shared)
    if not shared.any():
        return sequences
    return sequences.mask(shared)


def _homology(sequences: SequenceSet) -> Criteria:
    # Among the n ** 2 pairs of letters, chance alignments reach about 2 log2 n bits (Karlin and Altschul 1990).
    min_bits = max(_MIN_BITS, 2 * math.log2(len(sequences.codes) + 1))
    if not sequences.alphabet.nucleic:
        # Proteins that share a domain are homologues, however little of them aligns without a gap.
        return Criteria(min_bits, min_bits, _MIN_LENGTH, _SHORT_COVERAGE, 0.0, 0.0, 0)
    site_bits = max(min_bits, min(_LONG_SITE_BITS, sequences.shape.mean_length))
    return Criteria(min_bits, site_bits, _MIN_LENGTH, _SHORT_COVERAGE, _MIN_COVERAGE, 0.0, _MARGIN)


def _near_identity(sequences: SequenceSet, min_coverage: float) -> Criteria:
    return _homology(sequences)._replace(min_coverage=min_coverage, min_identity=_NEAR_COPY, margin=0)


def _is_family(sequences: SequenceSet, parents: NDArray[np.int64], copies: NDArray[np.int64]) -> bool:
    if np.array_equal(parents, copies):
        return False
    fewest = _FEWEST_GROUPS if sequences.alphabet.has_complement else _FEWEST_PROTEIN_GROUPS
    return _largest_share(parents, copies) >= _FAMILY_SHARE or len(np.unique(parents)) < fewest


def _largest_share(parents: NDArray[np.int64], copies: NDArray[np.int64]) -> float:
    """Of the distinct sequences, the share that is in the largest group."""
    distinct = copies == np.arange(len(copies))
    return float(np.bincount(parents[distinct]).max() / distinct.sum())


def _link_copies(sequences: SequenceSet) -> NDArray[np.int64]:
    """For each sequence, the first that is identical to it, or to its reverse complement."""
    hashes = np.empty(len(sequences), np.uint64)
    hash_sequences(sequences.codes, sequences.offsets, _partners(sequences)[1], sequences.alphabet.nucleic, hashes)
    _, firsts, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    return firsts[inverse]


def _link_overlaps(origins: Sequence[Origin], lengths: NDArray[np.int64], parents: NDArray[np.int64]) -> None:
    starts = genome_starts(origins)
    order = np.argsort(starts, kind="stable")
    for rank in np.flatnonzero(overlaps_earlier(starts[order], (starts + lengths)[order])).tolist():
        join(parents, order[rank - 1], order[rank])


def _link_similar(
    sequences: SequenceSet, criteria: Criteria, parents: NDArray[np.int64], shared: NDArray[np.bool_] | None = None
) -> None:
    letters, size = len(sequences.codes), sequences.alphabet.size
    sampling = min(1 << (letters // _MAX_SEEDS).bit_length(), _MAX_SAMPLING)
    # With several times as many words as letters, a word's last place is seldom a chance one.
    k = max(math.ceil(math.log(4 * letters + 1, size)), math.ceil(12 / math.log2(size)))
    table = np.zeros(1 << (2 * letters // sampling + 1).bit_length(), np.int32)
    partners = _partners(sequences)
    bits = substitution_bits(sequences)
    scores = np.stack([bits[:, strand] for strand in partners])
    link_sequences(
        sequences.codes,
        sequences.offsets,
        scores,
        partners,
        sequences.alphabet.nucleic,
        k,
        sampling,
        criteria,
        table,
        parents,
        np.zeros(0, bool) if shared is None else shared,
    )
    flatten(parents)


def _partners(sequences: SequenceSet) -> NDArray[np.uint8]:
    """The code that each pairs with, on the same strand and on the opposite one; shape (2, letters + 1)."""
    codes = np.arange(sequences.alphabet.size + 1, dtype=np.uint8)
    return np.stack([codes, complement(codes) if sequences.alphabet.nucleic else codes])
