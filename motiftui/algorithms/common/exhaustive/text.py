"""The sequences as the exact kernels read them."""

import numpy as np

from motiftui.algorithms.common.strand_text import lay_out_strands
from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.kernels.simd.lanes import LANES
from motiftui.model.sequences import SequenceSet, offsets_of


def join_strands(windows: WordWindows) -> WordWindows:
    """One-stranded windows of a set in which each sequence is followed by its reverse complement, if that is searched.

    Unknown letters pad each sequence to whole registers. Those without a window are left out, and the others go
    from fewest windows to most, which prunes soonest.
    """
    order = np.argsort(windows.counts, kind="stable")
    kept = windows.sequences.subset(order[windows.counts[order] > 0])
    lengths = 2 * kept.lengths + 1 if windows.both_strands else kept.lengths
    offsets = offsets_of(-(-lengths // LANES) * LANES)
    codes = lay_out_strands(kept, windows.both_strands, offsets[:-1], int(offsets[-1]))
    return WordWindows(SequenceSet(kept.alphabet, codes, offsets, kept.names), windows.width, False)
