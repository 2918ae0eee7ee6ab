"""Homologous proteins, down to about 30% identity, and peptides that were cut from one place."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from motiftui.datasets.groups.protein_kernels import MOTIF_WIDTH, chain_words, find_segments
from motiftui.datasets.groups.substitutions import substitution_bits
from motiftui.kernels.packed import number_words
from motiftui.model.known_runs import known_runs
from motiftui.model.sequences import SequenceSet, ranges

Integers = NDArray[np.int64]

_EXTENSIONS = 600_000  # the work that a small set may take
_DEPTHS = (2, 24)  # earlier places of a word that are tried
_EFFECTIVE_LETTERS = 15  # two residues are the same about once in this many
_LOG2_K = math.log2(0.134)  # Karlin and Altschul's K, for ungapped BLOSUM62
_SAFETY_BITS = 7  # a chance link in one set of about a hundred
_JOINING_BITS = 3  # paid by each segment of a pair, beyond the choice of its place
_MIN_LENGTH, _MIN_BITS_BEYOND_MOTIF = 40, 12
_MIN_OVERLAP, _LONGEST_PEPTIDE = 6, 60


class Homologies(NamedTuple):
    """Parallel arrays, with a row for each pair. Starts and ends index `codes`, and span the pair's segments."""

    sequences: Integers  # shape (pairs, 2): the later sequence, and the earlier one
    starts: Integers  # likewise
    ends: Integers
    cores: Integers  # the starts of the best `MOTIF_WIDTH` letters of the best segment
    identical: NDArray[np.float64]  # letters; shape (pairs,)

    def take(self, chosen: NDArray[np.bool_] | Integers) -> "Homologies":
        return Homologies._make(field[chosen] for field in self)


def align_proteins(sequences: SequenceSet) -> Homologies:
    """Enough of the homologous pairs to connect each family.

    A pair's ungapped segments are summed, each less the cost of its place (Karlin and Altschul 1993). Simple repeats,
    a shared composition and a shared short motif are no homology.
    """
    owners = np.repeat(np.arange(len(sequences), dtype=np.int32), sequences.lengths)
    segments = _find_segments(sequences, owners)
    segments = segments[np.argsort(-segments[:, 4], kind="stable")]
    starts = segments[:, :2].astype(np.int64)
    lengths, identical, bits, beyond_motif, core_offsets = segments[:, 2:].T
    pairs, firsts, rows = np.unique(owners[starts], axis=0, return_index=True, return_inverse=True)
    rows = rows.ravel()

    def total(values: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.bincount(rows, values, len(pairs)).astype(np.float64)

    place_bits = np.log2(sequences.lengths[owners[starts]]).sum(axis=1) + _LOG2_K + _JOINING_BITS
    pair_bits = total(np.maximum(bits - place_bits, 0)) + _JOINING_BITS
    pair_starts, pair_ends = starts[firsts], starts[firsts]
    np.minimum.at(pair_starts, rows, starts)
    np.maximum.at(pair_ends, rows, starts + lengths.astype(np.int64)[:, None])
    homologous = pair_bits >= 2 * math.log2(len(sequences)) - 1 + _SAFETY_BITS
    homologous &= (total(lengths) >= _MIN_LENGTH) & (total(np.maximum(beyond_motif, 0)) >= _MIN_BITS_BEYOND_MOTIF)
    cores = (starts + core_offsets.astype(np.int64)[:, None])[firsts]
    return Homologies(pairs.astype(np.int64), pair_starts, pair_ends, cores, total(identical)).take(homologous)


def find_overlapping_peptides(sequences: SequenceSet) -> Integers:
    """Pairs of peptides of which one starts inside the other and agrees with it to the end of either; shape (n, 2).

    Windows around neighbouring phosphosites do, as do the nested peptides of one MHC ligand.
    """
    starts, ends = known_runs(sequences)
    owners = sequences.find_owners(starts)
    usable = (ends - starts >= _MIN_OVERLAP) & (
        sequences.lengths[np.minimum(owners, len(sequences) - 1)] <= _LONGEST_PEPTIDE
    )
    starts, ends, owners = starts[usable], ends[usable], owners[usable]
    if len(starts) < 2:
        return np.empty((0, 2), np.int64)
    places = ranges(starts, ends - starts - _MIN_OVERLAP + 1)
    runs = np.searchsorted(starts, places, side="right") - 1
    words = number_words(
        sliding_window_view(sequences.codes, _MIN_OVERLAP)[places], _MIN_OVERLAP, sequences.alphabet.size
    )[:, 0]
    prefixes, firsts = np.unique(words[places == starts[runs]], return_index=True)
    slots = np.minimum(np.searchsorted(prefixes, words), len(prefixes) - 1)
    shared = (prefixes[slots] == words) & (firsts[slots] != runs)
    places, runs, others = places[shared], runs[shared], firsts[slots[shared]]
    overlaps = np.minimum(ends[runs] - places, (ends - starts)[others])
    differs = sequences.codes[ranges(places, overlaps)] != sequences.codes[ranges(starts[others], overlaps)]
    agree = np.bincount(np.repeat(np.arange(len(places)), overlaps), differs, len(places)) == 0
    return np.column_stack([owners[runs], owners[others]])[agree]


def _find_segments(sequences: SequenceSet, owners: NDArray[np.int32]) -> NDArray[np.float64]:
    """The rows of `find_segments`. Words are as short as the set's size allows, which keeps the work linear."""
    letters, size = len(sequences.codes), sequences.alphabet.size
    depth = int(np.clip(_EXTENSIONS // (letters + 1), *_DEPTHS))
    k = max(math.ceil(math.log(letters / depth + 1, _EFFECTIVE_LETTERS)), 3)
    earlier = np.full(letters, -1, np.int32)
    slots = 1 << min(size**k, 4 * letters).bit_length()
    chain_words(sequences.codes, size, k, np.full(slots, -1, np.int32), earlier)
    segments = np.empty((letters * depth // MOTIF_WIDTH + 1, 7))
    scratch = np.zeros(letters, np.int32), np.zeros(letters, np.uint8), np.zeros((2, size + 1))
    bits = substitution_bits(sequences)
    return segments[
        : find_segments(sequences.codes, sequences.offsets, owners, earlier, depth, bits, *scratch, segments)
    ]
