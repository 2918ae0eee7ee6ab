"""Listing words."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel


@kernel
def list_words(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    unknown: int,
    length: int,
    both_strands: bool,
    keys: NDArray[np.uint64],
) -> int:
    """List each known word as a key, with its letters in the high 32 bits and its start in the low; count them.

    On both strands, that is the lesser of the word and its reverse complement.
    """
    bits = 1
    while 1 << bits < unknown:
        bits += 1
    shift, top = np.uint64(bits), np.uint64(bits * (length - 1))
    mask = np.uint64((1 << bits * length) - 1)
    count = 0
    for sequence in range(len(offsets) - 1):
        forward = reverse = np.uint64(0)
        run = 0
        for position in range(offsets[sequence], offsets[sequence + 1]):
            letter = codes[position]
            if letter == unknown:
                run = 0
                continue
            run += 1
            forward = (forward << shift | np.uint64(letter)) & mask
            reverse = reverse >> shift | np.uint64(unknown - 1 - letter) << top
            if run >= length:
                word = min(forward, reverse) if both_strands else forward
                keys[count] = word << np.uint64(32) | np.uint64(position + 1 - length)
                count += 1
    return count
