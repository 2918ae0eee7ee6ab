"""Matrix scanning: an 8-bit sieve that never drops a true site, then exact scores for the windows that pass.

A window's loss is how far it scores below the matrix's best word, in whole units rounded down, up to 255.
`weights` has the shape (width, letters + 1, 2): two strands, and minus infinity for the unknown letter.
`symbols` and `losses` are scratch space of `BLOCK + width + LANES` bytes. Unsigned indices spare numba's wrap-around.
"""

from typing import Any

import numpy as np

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.byte_shuffle import sum_losses, sum_pair_losses
from motiftui.kernels.simd.lanes import LANES, lane_minimum, lanes_at_most, lowest_bit

BLOCK = 8192
UNKNOWN_PAIR = 128


@kernel
def _fill_losses(
    codes: Any, begin: int, count: int, width: int, tables: Any, shifts: Any, symbols: Any, losses: Any
) -> None:
    paired = len(shifts) < width
    if paired:
        for index in range(count + width - 2):
            first, second = codes[np.uint64(begin + index)], codes[np.uint64(begin + index + 1)]
            symbols[np.uint64(index)] = UNKNOWN_PAIR if np.uint8(first | second) > 3 else first * 4 + second
        sum_pair_losses(losses, symbols, count, tables, shifts)
    else:
        for index in range(count + width - 1):
            symbols[np.uint64(index)] = codes[np.uint64(begin + index)]
        sum_losses(losses, symbols, count, tables, shifts)


@kernel
def windows_above(
    codes: Any,
    weights: Any,
    tables: Any,
    shifts: Any,
    loss_limit: int,
    threshold: float,
    symbols: Any,
    losses: Any,
    positions: Any,
    scores: Any,
) -> int:
    """Write the windows that reach `threshold` on either strand, with both strands' scores, and count them."""
    width = len(weights)
    windows = len(codes) - width + 1
    found = 0
    for begin in range(0, windows, BLOCK):
        count = BLOCK if begin + BLOCK < windows else windows - begin
        _fill_losses(codes, begin, count, width, tables, shifts, symbols, losses)
        for start in range(0, count, LANES):
            passed = lanes_at_most(losses, start, count - start, loss_limit)
            while passed:
                position = begin + start + lowest_bit(passed)
                passed &= passed - 1
                forward = reverse = 0.0
                for column in range(width):
                    code = codes[np.uint64(position + column)]
                    forward += weights[column, code, 0]
                    reverse += weights[column, code, 1]
                if forward >= threshold or reverse >= threshold:
                    positions[found], scores[found, 0], scores[found, 1] = position, forward, reverse
                    found += 1
    return found


@kernel
def best_windows(
    codes: Any,
    offsets: Any,
    weights: Any,
    tables: Any,
    shifts: Any,
    symbols: Any,
    losses: Any,
    positions: Any,
    scores: Any,
    ties: Any,
) -> None:
    """Raise each sequence's entry of `scores` to its best, and write where that is, as 2 * position + strand index.

    `ties` holds a random number for each sequence to choose among equal windows with, or 0 to keep the first.
    """
    width = len(weights)
    begin = end = 0
    for sequence in range(len(offsets) - 1):
        first, last = offsets[sequence], offsets[sequence + 1] - width + 1
        best, best_position, best_draw = scores[sequence], positions[sequence], 0
        while first < last:
            if first >= end:
                begin, end = first, offsets[len(offsets) - 1] - width + 1
                end = begin + BLOCK if begin + BLOCK < end else end
                _fill_losses(codes, begin, end - begin, width, tables, shifts, symbols, losses)
            stop = (last if last < end else end) - begin
            least = 255
            for start in range(first - begin, stop, LANES):
                lowest = lane_minimum(losses, start, stop - start)
                least = lowest if lowest < least else least
            least += len(shifts)  # each row of the tables rounds off less than one unit
            for start in range(first - begin, stop, LANES):
                passed = lanes_at_most(losses, start, stop - start, least if least < 255 else 255)
                while passed:
                    position = begin + start + lowest_bit(passed)
                    passed &= passed - 1
                    forward = reverse = 0.0
                    for column in range(width):
                        code = codes[np.uint64(position + column)]
                        forward += weights[column, code, 0]
                        reverse += weights[column, code, 1]
                    score = forward if forward >= reverse else reverse
                    draw = ties[sequence] * (position + 1)
                    draw = (draw ^ draw >> 29) * 0x2545F4914F6CDD1D
                    if score > best or (score == best and draw > best_draw):
                        best, best_position, best_draw = score, 2 * position + (reverse > forward), draw
            first = begin + stop
        scores[sequence], positions[sequence] = best, best_position
