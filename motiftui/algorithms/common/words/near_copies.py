"""Refusing sets of near copies, in which every neighbour of every shared word is a motif."""

import math

import numpy as np

from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.model.errors import InputError
from motiftui.stats.chance import neighbourhood_size
from motiftui.units import format_count

_MAX_VARIANTS = 20_000_000  # a minute or two of ranking


def count_excess_shared_words(windows: WordWindows, mismatches: int, quorum: int, max_variants: int) -> int:
    """The number of words found exactly in a quorum of sequences, if their neighbours exceed `max_variants`; else 0.

    The cost models cannot foresee this, for they know only a set's shape.
    """
    size = windows.sequences.alphabet.size
    neighbours = neighbourhood_size(windows.width, mismatches, size)
    most_shared = int(windows.counts.sum()) // quorum
    if min(size**windows.width, neighbours * most_shared) <= max_variants:
        return 0
    spellings = windows.words.view(f"S{windows.width}").ravel()
    order = np.argsort(spellings, kind="stable")
    spellings = spellings[order]
    sequence_of = np.repeat(np.arange(len(windows.counts)), windows.counts)[order]
    word_of = np.cumsum(np.append(False, spellings[1:] != spellings[:-1]))
    first_in_sequence = (np.diff(word_of, prepend=-1) != 0) | (np.diff(sequence_of, prepend=-1) != 0)
    supports = np.bincount(word_of[first_in_sequence])
    shared = math.ceil(np.count_nonzero(supports >= quorum) / windows.strand_count)
    return shared if shared * neighbours > max_variants else 0


def refuse_near_copies(windows: WordWindows, mismatches: int, quorum: int) -> None:
    if mismatches and (shared := count_excess_shared_words(windows, mismatches, quorum, _MAX_VARIANTS)):
        raise InputError(
            f"The sequences are nearly identical: a quorum of them share {format_count(shared, 'word')} of "
            f"{windows.width} letters exactly, and the variants of those would be over {_MAX_VARIANTS:,} motifs. "
            "Lower the mismatches, raise the "
            "quorum or drop duplicate sequences, or use --force."
        )
