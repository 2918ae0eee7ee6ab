"""Words as integers, with the first letter as the highest digit."""

import numpy as np
from numpy.typing import NDArray


def number_words(codes: NDArray[np.uint8], length: int, base: int) -> NDArray[np.signedinteger]:
    """Each run of `length` letters along the last axis, as a number in this base."""
    count = codes.shape[-1] - length + 1
    numbers: NDArray[np.signedinteger] = codes[..., :count].astype(np.int32 if base**length < 2**30 else np.int64)
    for column in range(1, length):
        numbers *= base
        numbers += codes[..., column : column + count]
    return numbers


def unpack(packed: NDArray[np.uint64], width: int) -> NDArray[np.uint8]:
    """One row of codes for each word, from two bits a letter."""
    words = np.empty((len(packed), width), np.uint8)
    for column in range(width):
        words[:, column] = packed >> np.uint64(2 * (width - 1 - column)) & np.uint64(3)
    return words
