"""The best window of each sequence under sixteen matrices at once, one in each lane of a vector.

A matrix is held as costs: how far each letter falls short of its column's best. Sums saturate, so that NO_SITE, the
cost of an unknown letter, survives them. The vectors are LLVM's generic ones, which it lowers for any CPU.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.matrix_lanes import find_lowest_costs

PADDING = 8  # how far past a sequence's last window the kernel reads


@kernel
def find_lowest_cost_windows(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    unknown: int,
    tables: NDArray[np.uint16],
    step: int,
    min_width: int,
    words: NDArray[np.uint8],
    costs: NDArray[np.uint16],
    starts: NDArray[np.int32],
) -> None:
    """`tables[g, word, lane]` is the cost of the g-th word of a window; a word is `step` letters, 1 or 3.

    `words` is scratch space for the longest sequence, the widest matrix and PADDING.
    """
    base = unknown + 1
    for sequence in range(len(offsets) - 1):
        letters = codes[offsets[sequence] : offsets[sequence + 1]]
        length = len(letters)
        padded = length + len(tables) * step + PADDING
        beyond = words[length:padded]
        for position in range(length):
            words[position] = letters[position]
        for position in range(len(beyond)):
            beyond[position] = unknown
        if step == 3:
            for position in range(padded - 2):
                words[position] = (words[position] * base + words[position + 1]) * base + words[position + 2]
        find_lowest_costs(tables, words, length - min_width + 1, step, costs[sequence], starts[sequence])
