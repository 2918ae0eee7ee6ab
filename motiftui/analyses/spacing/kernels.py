"""The flanks of a motif's sites. A row is the letters before a site, one unknown letter, and the letters after it."""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel

_MAX_COMPARED = 300  # of the earlier rows
_LEAST_IDENTITY = 0.6
_LEAST_DEVIATIONS = 4.0  # above the identity of unrelated rows


@kernel
def cut_flanks(
    codes: NDArray[np.uint8],
    bounds: NDArray[np.int64],
    turned: NDArray[np.bool_],
    unknown: int,
    rows: NDArray[np.uint8],
) -> None:
    """`bounds[i]` is its sequence's start, the site's start and end, and the sequence's end. `rows` start unknown."""
    flank = rows.shape[1] // 2
    for index in range(len(rows)):
        row, first, start, end, last = (
            rows[index],
            bounds[index, 0],
            bounds[index, 1],
            bounds[index, 2],
            bounds[index, 3],
        )
        for step in range(min(flank, start - first)):
            row[flank - 1 - step] = codes[start - 1 - step]
        for step in range(min(flank, last - end)):
            row[flank + 1 + step] = codes[end + step]
        for left in range(flank if turned[index] else 0):
            before, after = row[left], row[2 * flank - left]
            row[left] = unknown if after == unknown else unknown - 1 - after
            row[2 * flank - left] = unknown if before == unknown else unknown - 1 - before


@kernel
def spread_evenly(
    rows: NDArray[np.uint8],
    chosen: NDArray[np.int64],
    flipped: NDArray[np.bool_],
    unknown: int,
    width: int,
    steps: NDArray[np.float64],
) -> None:
    """Spreads one site over each chosen row's valid starts. `steps`, of shape (2, row + 1), gets the differences of
    the sums from one start to the next, for the rows that were not flipped and for those that were."""
    for index in chosen:
        row, own, windows = rows[index], steps[np.int64(flipped[index])], 0
        for spreading in (False, True):
            begin = 0
            for place in range(len(row) + 1):
                if place == len(row) or row[place] == unknown:
                    if place - begin >= width and spreading:
                        own[begin] += 1 / windows
                        own[place - width + 1] -= 1 / windows
                    elif place - begin >= width:
                        windows += place - begin - width + 1
                    begin = place + 1


@kernel
def count_unrelated(rows: NDArray[np.uint8], unknown: int, chance: float, kept: NDArray[np.int64]) -> int:
    """How many aligned rows are not like an earlier one. `chance` is that of two unrelated letters' being equal."""
    count = 0
    for index in range(len(rows)):
        related = False
        for earlier in kept[: min(count, _MAX_COMPARED)]:
            row, other, compared, equal = rows[index], rows[earlier], 0, 0
            for place in range(len(row)):
                known = (row[place] != unknown) & (other[place] != unknown)
                compared += known
                equal += known & (row[place] == other[place])
            by_chance = compared * chance + _LEAST_DEVIATIONS * math.sqrt(compared * chance * (1 - chance))
            if equal > max(_LEAST_IDENTITY * compared, by_chance):
                related = True
                break
        if not related:
            kept[count] = index
            count += 1
    return count
