"""Words packed into integers. Words of up to four letters and 32 positions take two bits a letter, the first on top."""

import numpy as np
from numpy.typing import NDArray


def unpack(packed: NDArray[np.uint64], width: int) -> NDArray[np.uint8]:
    """One row of codes for each word."""
    words = np.empty((len(packed), width), np.uint8)
    for column in range(width):
        words[:, column] = packed >> np.uint64(2 * (width - 1 - column)) & np.uint64(3)
    return words
