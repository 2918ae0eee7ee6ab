"""The best window of each sequence under 16 or 32 matrices at once, one in each lane of a vector.

A matrix is held as costs: how far each letter falls short of its column's best. Sums saturate, so that NO_SITE, the
cost of an unknown letter, survives them. The vectors are LLVM's generic ones, which it lowers for any CPU.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.matrix_lanes import FEW_LANES, MAX_WINDOWS, NO_SITE, find_lowest_of_few, find_lowest_of_many

PADDING = 4  # unknown letters after each sequence: the kernel tries up to three starts too many
_GOLDEN = 2654435761  # 2 ** 32 over the golden ratio: its multiples fall evenly


@kernel
def spell_words(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    unknown: int,
    step: int,
    padded: NDArray[np.uint8],
    words: NDArray[np.uint8],
) -> None:
    """The word of `step` letters, 1 or 3, at each place of the padded sequences. `padded` starts as unknown."""
    for sequence in range(len(offsets) - 1):
        letters = codes[offsets[sequence] : offsets[sequence + 1]]
        own = padded[offsets[sequence] - offsets[0] + sequence * PADDING :]
        for place in range(len(letters)):
            own[place] = letters[place]
    base = unknown + 1
    for place in range(len(words)):
        words[place] = (
            (padded[place] * base + padded[place + 1]) * base + padded[place + 2] if step == 3 else padded[place]
        )


@kernel
def find_lowest_cost_windows(
    words: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    tables: NDArray[np.uint16],
    step: int,
    min_width: int,
    fair: bool,
    first_column: int,
    costs: NDArray[np.uint16],
    places: NDArray[np.int32],
) -> None:
    """`tables[g, word, lane]` is the cost of a window's g-th word. `costs`, (sequences, lanes), start as NO_SITE.

    A sequence is read from an origin to its end, and then from its start.
    """
    for row in range(len(offsets) - 1):
        base = offsets[row] - offsets[0] + row * PADDING
        windows = offsets[row + 1] - offsets[row] - min_width + 1
        origin = ((first_column + row) * _GOLDEN & 0xFFFFFFFF) * windows >> 32 if fair else 0
        done = 0
        while done < windows:
            first = origin + done if origin + done < windows else origin + done - windows
            count = min(windows - first, windows - done, MAX_WINDOWS)
            if tables.shape[2] == FEW_LANES:
                find_lowest_of_few(tables, words, costs, places, row, base, first, count, step)
            else:
                find_lowest_of_many(tables, words, costs, places, row, base, first, count, step)
            done += count


@kernel
def choose_strands(
    costs: NDArray[np.uint16],
    places: NDArray[np.int32],
    scales: NDArray[np.float32],
    both_strands: bool,
    fair: bool,
    first_column: int,
    scores: NDArray[np.float32],
    starts: NDArray[np.int32],
    reverse: NDArray[np.bool_],
) -> None:
    """From lanes to sites. A matrix's reverse complement is in the second half of the lanes."""
    other = costs.shape[1] // 2 if both_strands else 0
    for row in range(len(scores)):
        highest, unit = scales[0, row], scales[1, row]
        own_scores, own_starts, own_reverse = (
            scores[row, first_column:],
            starts[row, first_column:],
            reverse[row, first_column:],
        )
        for sequence in range(len(costs)):
            wins_ties = fair & both_strands & ((first_column + sequence) & 1)
            turned = costs[sequence, row + other] < costs[sequence, row] + wins_ties
            lane = np.uint64(row + turned * other)
            cost = costs[sequence, lane]
            own_scores[sequence] = np.float32(-np.inf) if cost == NO_SITE else highest - np.float32(cost) * unit
            own_starts[sequence], own_reverse[sequence] = places[sequence, lane], turned
