"""The columns of aligned sites: counting their letters, and choosing the best run of them."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.model.matrices import CountMatrix
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, site_codes

Floats = NDArray[np.float64]


def count_letters(rows: NDArray[np.uint8], size: int, weights: Floats | None = None) -> CountMatrix:
    """The known letters in each column of rows of shape (n, width), each row with any weight; shape (width, size)."""
    counts = np.zeros((rows.shape[1], size + 1))
    _add_letters(np.ascontiguousarray(rows), np.ones(len(rows)) if weights is None else weights, counts)
    return CountMatrix(counts[:, :size].copy())


def site_counts(sequences: SequenceSet, sites: Sites, width: int) -> CountMatrix:
    """Letter counts, one row for each position of the motif."""
    return count_letters(site_codes(sequences, sites, width), sequences.alphabet.size)


def read_windows(
    sequences: SequenceSet,
    indices: NDArray[np.integer],
    starts: NDArray[np.integer],
    reverse: NDArray[np.bool_],
    width: int,
) -> NDArray[np.uint8]:
    """As `cut_windows`, but reverse-complemented where `reverse`, and quick enough for every step of a fit."""
    rows = np.empty((len(indices), width), np.uint8)
    places = indices.astype(np.int64), starts.astype(np.int64), reverse
    _read_windows(sequences.codes, sequences.offsets, sequences.alphabet.unknown, *places, rows)
    return rows


def find_best_segment(gains: Floats, widths: range, width_gains: Floats | float = 0, *, centred: bool = False) -> slice:
    """The run of columns, of one of these widths, with the highest sum of gains plus the gain of its width.

    A `centred` run leaves out as many columns on each side.
    """
    sums = np.concatenate([[0], gains.cumsum(), np.full(widths[-1], -np.inf)])
    starts = np.arange(len(gains))[:, None]
    totals = sums[starts + widths] - sums[starts] + width_gains
    if centred:
        totals[2 * starts + widths != len(gains)] = -np.inf
    start, width_index = divmod(int(totals.argmax()), len(widths))
    return slice(start, start + widths[width_index])


@kernel
def _add_letters(rows: NDArray[np.uint8], weights: Floats, counts: Floats) -> None:
    """Add each row's weight to `counts[column, letter]`, which has a last column for unknown letters."""
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            counts[column, rows[row, column]] += weights[row]


@kernel
def _read_windows(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    unknown: int,
    indices: NDArray[np.int64],
    starts: NDArray[np.int64],
    reverse: NDArray[np.bool_],
    rows: NDArray[np.uint8],
) -> None:
    width = rows.shape[1]
    for row, sequence in enumerate(indices):
        letters = codes[offsets[sequence] : offsets[sequence + 1]]
        for column in range(width):
            position = starts[row] + (width - 1 - column if reverse[row] else column)
            letter = letters[position] if 0 <= position < len(letters) else unknown
            rows[row, column] = unknown - 1 - letter if reverse[row] and letter != unknown else letter
