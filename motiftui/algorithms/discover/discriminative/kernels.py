"""Reading the letters around sites."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel


@kernel
def read_sites(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    unknown: int,
    chosen: NDArray[np.int64],
    starts: NDArray[np.int32],
    reverse: NDArray[np.bool_],
    margin: int,
    rows: NDArray[np.uint8],
) -> None:
    """Fill a row with each chosen sequence's site and its margins, as the motif reads them."""
    span = rows.shape[1]
    for row, sequence in enumerate(chosen):
        letters = codes[offsets[sequence] : offsets[sequence + 1]]
        first = starts[sequence] - margin
        for column in range(span):
            position = first + (span - 1 - column if reverse[sequence] else column)
            letter = letters[position] if 0 <= position < len(letters) else unknown
            rows[row, column] = unknown - 1 - letter if reverse[sequence] and letter != unknown else letter
