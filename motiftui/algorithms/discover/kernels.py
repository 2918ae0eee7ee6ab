"""Counting the sequences that contain each word."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel


@kernel
def count_sequences_with_words(
    lefts: NDArray[np.int32],
    rights: NDArray[np.int32],
    offsets: NDArray[np.int64],
    shift: int,
    span: int,
    canonical: NDArray[np.int32],
    tally: NDArray[np.int32],
) -> None:
    """Count the sequences that contain each word, in `tally[word, 0]`; `tally[word, 1]` is scratch space.

    The word at position i is `canonical[lefts[i] + rights[i + shift]]`. A half with an unknown letter is negative.
    """
    for sequence in range(len(offsets) - 1):
        start = offsets[sequence]
        left, right = lefts[start:], rights[start + shift :]
        for position in range(offsets[sequence + 1] - start - span + 1):
            word = left[position] + right[position]
            if word >= 0:
                entry = np.uint32(canonical[word])
                tally[entry, 0] += tally[entry, 1] != sequence + 1
                tally[entry, 1] = sequence + 1
