"""Windows at a fixed distance from the ends of their sequences."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from motiftui.model.gaps import Gap, expand_gap
from motiftui.model.matrices import WeightMatrix, score_words
from motiftui.model.motif import Anchor, Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.matrices.best_sites import BestSites, best_sites
from motiftui.scanning.windows import Windows, concatenate_windows


def score_anchored_windows(
    weights: WeightMatrix, sequences: SequenceSet, anchor: Anchor, gap: Gap | None = None
) -> Windows:
    """The window that the anchor points to, in each sequence that has known letters there, in order of start.

    A motif with a gap is anchored on both sides, so that a sequence's length settles the gap's.
    """
    parts = []
    for columns in expand_gap(weights, gap):
        width = len(columns)
        room = sequences.lengths - width - (anchor.before or 0) - (anchor.after or 0)
        fits = room >= 0 if None in (anchor.before, anchor.after) else room == 0
        starts = (sequences.offsets[:-1] + (room if anchor.before is None else anchor.before))[fits]
        scores = score_words(columns, sequences.codes[starts[:, None] + np.arange(width)])
        parts.append(Windows(starts, starts + width, np.ones(len(starts), np.int8), scores).take(np.isfinite(scores)))
    found = concatenate_windows(parts)
    return found.take(np.argsort(found.start))


def find_tied_windows(
    weights: WeightMatrix, sequences: SequenceSet, anchor: Anchor, gap: Gap | None = None
) -> tuple[NDArray[np.int64], Windows]:
    """`score_anchored_windows` in only those sequences for which the anchor holds, after their indices."""
    windows = score_anchored_windows(weights, sequences, anchor, gap)
    holders = windows.sequence_indices(sequences)
    is_tied = holds_in(anchor, sequences)[holders]
    return holders[is_tied], windows.take(is_tied)


def find_best_sites(
    motifs: Sequence[Motif],
    weights: Sequence[WeightMatrix],
    sequences: SequenceSet,
    both_strands: bool,
    context: Context | None = None,
) -> BestSites:
    """The motifs' `best_sites`, with fair ties. Where an anchor holds, the window that it points to is the only one."""
    found = best_sites(weights, sequences, both_strands, context, gaps=[each.gap for each in motifs], fair=True)
    for row, motif in enumerate(motifs):
        if motif.anchor:
            tied = holds_in(motif.anchor, sequences)
            holders, windows = find_tied_windows(weights[row], sequences, motif.anchor, motif.gap)
            found.scores[row, tied], found.reverse[row, tied] = -np.inf, False
            found.scores[row, holders] = windows.score
            found.starts[row, holders] = windows.start - sequences.offsets[holders]
    return found


def select_anchored(windows: Windows, sequences: SequenceSet, anchor: Anchor) -> NDArray[np.bool_]:
    """The windows that lie where the anchor points, or in a sequence for which it does not hold."""
    indices = windows.sequence_indices(sequences)
    placed = np.ones(len(indices), bool)
    if anchor.before is not None:
        placed &= windows.start - sequences.offsets[indices] == anchor.before
    if anchor.after is not None:
        placed &= sequences.offsets[indices + 1] - windows.end == anchor.after
    return placed | ~holds_in(anchor, sequences)[indices]


def holds_in(anchor: Anchor | None, sequences: SequenceSet) -> NDArray[np.bool_]:
    """A kinase's motif has one place in windows like those that were aligned, and any in a whole protein."""
    if anchor is None:
        return np.zeros(len(sequences), bool)
    shortest, longest = anchor.lengths or (0, np.inf)
    return (sequences.lengths >= shortest) & (sequences.lengths <= longest)
