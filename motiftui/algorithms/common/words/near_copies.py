"""Sets of near copies, in which every neighbour of every shared word is a motif. A set's shape cannot foretell them."""

import numpy as np

from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.model.errors import InputError
from motiftui.stats.chance import neighbourhood_size
from motiftui.units import format_count

_MOST_VARIANTS = 20_000_000  # a minute or two of ranking


def floods(windows: WordWindows, mismatches: int, quorum: int, most: int) -> int:
    """How many words a quorum holds letter for letter, if they have more than `most` neighbours; else 0."""
    size = windows.sequences.alphabet.size
    each = neighbourhood_size(windows.width, mismatches, size)
    if min(size**windows.width, each * (int(windows.counts.sum()) // quorum)) <= most:
        return 0
    spellings = windows.words.view(f"S{windows.width}").ravel()
    order = np.argsort(spellings, kind="stable")
    spellings, owners = spellings[order], np.repeat(np.arange(len(windows.counts)), windows.counts)[order]
    words = np.cumsum(np.append(False, spellings[1:] != spellings[:-1]))
    holders = np.bincount(words[(np.diff(words, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0)])
    shared = -(-int(np.count_nonzero(holders >= quorum)) // (1 + windows.both_strands))
    return shared if shared * each > most else 0


def refuse_flood(windows: WordWindows, mismatches: int, quorum: int) -> None:
    if mismatches and (shared := floods(windows, mismatches, quorum, _MOST_VARIANTS)):
        raise InputError(
            f"A quorum of the sequences share {format_count(shared, 'word')} of {windows.width} letters exactly, "
            f"so their variants alone would be over {_MOST_VARIANTS:,} motifs. Lower the mismatches, raise the "
            "quorum or drop duplicate sequences, or use --force."
        )
