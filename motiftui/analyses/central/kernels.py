"""Counting by position. An offset is a distance from the sequence's centre, and a cell is a range of offsets.

`values[component, letter before, letter]` is what a letter adds to a window's composition score on each of two
components; before the first comes the unknown letter. `stratum_of[component, score]` is its part of the stratum.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel


@kernel
def compare_words(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    unknown: int,
    edges: NDArray[np.int64],
    own: NDArray[np.float64],
    observed: NDArray[np.float64],
    expected: NDArray[np.float64],
) -> None:
    """The counts of words in each cell, and those expected from each sequence's own; shape (cells, words).

    A word is a letter or, if there are more columns than letters, a pair. `own` is scratch of shape (cells + words,).
    """
    cells, words = observed.shape
    paired = words > unknown
    for sequence in range(len(offsets) - 1):
        first, end = offsets[sequence], offsets[sequence + 1]
        own.fill(0.0)
        cell = total = 0
        for place in range(first, end - paired):
            while place - (first + end) // 2 >= edges[cell + 1]:
                cell += 1
            if codes[place] < unknown and codes[place + paired] < unknown:
                word = np.int64(codes[place]) * unknown + codes[place + 1] if paired else np.int64(codes[place])
                observed[cell, word] += 1
                own[cell] += 1
                own[cells + word] += 1
                total += 1
        for cell in range(cells if total else 0):
            for word in range(words):
                expected[cell, word] += own[cell] * own[cells + word] / total


@kernel
def count_windows(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    width: int,
    values: NDArray[np.int64],
    stratum_of: NDArray[np.int64],
    edges: NDArray[np.int64],
    counts: NDArray[np.float64],
) -> None:
    """The valid windows in each stratum and cell."""
    unknown = values.shape[1] - 1
    for sequence in range(len(offsets) - 1):
        first, end = offsets[sequence], offsets[sequence + 1]
        centre = first + max(end - first - width, 0) // 2
        run = major = minor = cell = 0
        for last in range(first, end):
            if codes[last] == unknown:
                run = major = minor = 0
                continue
            run += 1
            if run > 1:
                major += values[0, codes[last - 1], codes[last]]
                minor += values[1, codes[last - 1], codes[last]]
            if run > width:
                major -= values[0, codes[last - width], codes[last - width + 1]]
                minor -= values[1, codes[last - width], codes[last - width + 1]]
            if run >= width:
                while last - width + 1 - centre >= edges[cell + 1]:
                    cell += 1
                lead = codes[last - width + 1]
                stratum = (
                    stratum_of[0, major + values[0, unknown, lead]] + stratum_of[1, minor + values[1, unknown, lead]]
                )
                counts[stratum, cell] += 1


@kernel
def expect_sites(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    masked: NDArray[np.bool_],
    holders: NDArray[np.int64],
    starts: NDArray[np.int32],
    width: int,
    values: NDArray[np.int64],
    stratum_of: NDArray[np.int64],
    edges: NDArray[np.int64],
    densities: NDArray[np.float64],
    before: NDArray[np.float64],
    passed: NDArray[np.float64],
    entered: NDArray[np.float64],
) -> None:
    """Spreads each site over its sequence's valid windows, in proportion to the `densities` of its stratum.

    All four have shape (strata, cells); `before` is the density summed over the offsets of the earlier cells. An end
    of a run of windows adds its weight to `passed` in its cell, and that times its depth in the cell to `entered`.
    """
    unknown = values.shape[1] - 1
    for site in range(len(holders)):
        first, end = offsets[holders[site]], offsets[holders[site] + 1]
        centre = first + max(end - first - width, 0) // 2
        major, minor, previous = 0, 0, unknown
        for place in range(first + starts[site], first + starts[site] + width):
            major += values[0, previous, codes[place]]
            minor += values[1, previous, codes[place]]
            previous = codes[place]
        stratum = stratum_of[0, major] + stratum_of[1, minor]
        total = 0.0
        for spreading in (False, True):
            begin = first
            while begin < end:
                stop = begin if masked[holders[site]] else end
                while stop < end and codes[stop] != unknown:
                    stop += 1
                if stop - begin >= width:
                    for offset, sign in ((begin - centre, -1.0), (stop - width + 1 - centre, 1.0)):
                        cell = np.searchsorted(edges, offset, side="right") - 1
                        depth = offset - edges[cell]
                        if spreading:
                            passed[stratum, cell] += sign / total
                            entered[stratum, cell] += sign * depth / total
                        else:
                            total += sign * (before[stratum, cell] + depth * densities[stratum, cell])
                begin = stop + 1
