"""The best window of each sequence under sixteen matrices at once, one in each lane of a vector.

A matrix is held as costs: how far each letter falls short of its column's best. Sums saturate, so that NO_SITE, the
cost of an unknown letter, survives them. The vectors are LLVM's generic ones, which it lowers for any CPU.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.matrix_lanes import LANES, NO_SITE, find_lowest_costs

PADDING = 8  # how far past a sequence's last window the kernel reads
_GOLDEN = 2654435761  # 2 ** 32 over the golden ratio: its multiples fall evenly


@kernel
def find_best_sites(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    unknown: int,
    tables: NDArray[np.uint16],
    scales: NDArray[np.float32],
    step: int,
    min_width: int,
    both_strands: bool,
    fair: bool,
    scratch: NDArray[np.uint8],
    costs: NDArray[np.uint16],
    places: NDArray[np.int32],
    first_column: int,
    scores: NDArray[np.float32],
    starts: NDArray[np.int32],
    reverse: NDArray[np.bool_],
) -> None:
    """`tables[g, word, lane]` is the cost of the g-th word of a window; a word is `step` letters, 1 or 3.

    `scratch` has two rows with room for the longest sequence, the widest matrix and PADDING. `costs` and `places`, of
    shape (2, LANES), are scratch too: the windows from the origin on, and those before it.
    """
    base, padded = np.uint8(unknown + 1), scratch[0]
    words = scratch[1] if step == 3 else padded
    for sequence in range(len(offsets) - 1):
        letters, column = codes[offsets[sequence] : offsets[sequence + 1]], first_column + sequence
        length = len(letters)
        beyond = padded[length : length + len(tables) * step + PADDING]
        for position in range(length):
            padded[position] = letters[position]
        for position in range(len(beyond)):
            beyond[position] = unknown
        if step == 3:
            for position in range(length + len(beyond) - 2):
                words[position] = (padded[position] * base + padded[position + 1]) * base + padded[position + 2]
        windows = max(length - min_width + 1, 0)
        origin = (column * _GOLDEN & 0xFFFFFFFF) * windows >> 32 if fair else 0
        find_lowest_costs(tables, words[origin:], windows - origin, step, costs[0], places[0])
        find_lowest_costs(tables, words, origin, step, costs[1], places[1])
        for lane in range(LANES):
            earlier = costs[1, lane] < costs[0, lane]
            places[0, lane] = places[1, lane] if earlier else places[0, lane] + origin
            costs[0, lane] = min(costs[0, lane], costs[1, lane])
        reverse_wins_ties = fair and column % 2 == 1
        for row in range(len(scores)):
            turned = both_strands and costs[0, row + LANES // 2] < costs[0, row] + reverse_wins_ties
            lane = row + turned * (LANES // 2)
            cost = costs[0, lane]
            scores[row, column] = -np.inf if cost == NO_SITE else scales[0, row] - np.float32(cost) * scales[1, row]
            starts[row, column], reverse[row, column] = places[0, lane], turned
