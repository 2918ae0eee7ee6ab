import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.alignment.chain_kernels import (
    ABSENT,
    Buffers,
    Floats,
    Floats32,
    Integers,
    Layout,
    count_columns,
    score_columns,
)
from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.permute import BLOCK, NOTHING, score_windows


@kernel
def find_extensions(
    min_score: float,
    layout: Layout,
    totals: Floats,
    gains: Floats32,
    parents: Integers,
    firsts: Integers,
    last: int,
    buffers: Buffers,
    moves: Integers,
    values: NDArray[np.float64],
) -> int:
    """Add to each parent, in turn, each window of the sequences that it lacks, from its first up to `last`.

    Those that then score above `min_score` go in `moves`, as (parent, position), and `values`, as far as they fit.
    Returns how many there are.
    """
    counts, weights, scores = buffers.counts, buffers.weights, buffers.scores
    width, letters = counts.shape
    found = 0
    for parent in range(len(parents)):
        sites = parents[parent]
        count_columns(layout.codes, letters, sites, 0, counts)
        present = 0
        for letter in range(letters):
            present += counts[0, letter]
            for column in range(width):
                weights[column, letter] = gains[counts[column, letter], letter]
        base = score_columns(counts, totals, 0, width) - width * (totals[present + 1, -1] - totals[present, -1])
        needed = max(min_score - base, NOTHING)
        for index in range(firsts[parent], last):
            blocks = (layout.spans[index] - width) // BLOCK + 1
            start = layout.starts[index]
            if sites[index] == ABSENT and score_windows(scores, weights, layout.codes, start, blocks) > needed:
                for window in range(blocks * BLOCK):
                    if scores[window] > needed:
                        if found < len(values):
                            moves[found, 0], moves[found, 1] = parent, start + window
                            values[found] = base + scores[window]
                        found += 1
    return found
