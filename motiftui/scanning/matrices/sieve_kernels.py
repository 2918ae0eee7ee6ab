"""Matrix scanning: an 8-bit sieve that never drops a true site, then exact scores for the windows that pass.

A window's loss is how far it scores below the matrix's best word, in whole units rounded down, up to 255.
`weights` has the shape (width, letters + 1, 2): two strands, and minus infinity for the unknown letter.
`symbols` and `losses` are scratch space of `BLOCK + width + STRIDE` bytes. Unsigned indices spare numba's wrap-around.
"""

from typing import Any

import numpy as np

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.byte_shuffle import UNKNOWN_PAIR, sum_losses, sum_pair_losses
from motiftui.kernels.simd.lanes import LANES, at_most, lane_minimum, lanes_at_most, load, lowest_bit, splat

BLOCK = 8192


@kernel
def _fill_symbols(codes: Any, begin: int, count: int, paired: bool, symbols: Any) -> bool:
    """Write what the tables look up: each letter from `begin` or, of four letters, each pair. Is any pair unknown?"""
    available = len(codes) - begin - paired
    count = count if count < available else available
    seen = np.uint8(0)
    if paired:
        for index in range(count):
            first, second = codes[np.uint64(begin + index)], codes[np.uint64(begin + index + 1)]
            symbols[np.uint64(index)] = UNKNOWN_PAIR if np.uint8(first | second) > 3 else first * 4 + second
            seen = np.uint8(seen | first | second)
    else:
        for index in range(count):
            symbols[np.uint64(index)] = codes[np.uint64(begin + index)]
    return bool(seen > 3)


@kernel
def _fill_losses(
    symbols: Any, count: int, paired: bool, has_unknown: bool, tables: Any, shifts: Any, losses: Any
) -> None:
    if paired:
        sum_pair_losses(losses, symbols, count, tables, shifts, has_unknown)
    else:
        sum_losses(losses, symbols, count, tables, shifts, has_unknown)


@kernel
def windows_above(
    codes: Any,
    weights: Any,
    tables: Any,
    shifts: Any,
    bounds: Any,
    loss_limits: Any,
    thresholds: Any,
    tie_margin: float,
    symbols: Any,
    losses: Any,
    keys: Any,
    scores: Any,
) -> int:
    """Count the windows and strands that reach their matrix's threshold, and write as many as there is room for.

    Matrix m has the rows from `bounds[m]` to `bounds[m + 1]` of `weights` (column 0) and of `tables` (column 1).
    A key is position << 32 | matrix << 1 | strand index. Where both strands pass, the reverse alone is written if it
    is better by `tie_margin`, or else the forward alone; if that is negative, both are.
    """
    paired = weights.shape[1] == 5
    found = 0
    for begin in range(0, len(codes), BLOCK):
        has_unknown = _fill_symbols(codes, begin, len(symbols), paired, symbols)
        for matrix in range(len(thresholds)):
            first_column, width = bounds[matrix, 0], bounds[matrix + 1, 0] - bounds[matrix, 0]
            rows = slice(bounds[matrix, 1], bounds[matrix + 1, 1])
            count = len(codes) - width + 1 - begin
            count = count if count < BLOCK else BLOCK
            _fill_losses(symbols, count, paired, has_unknown, tables[rows], shifts[rows], losses)
            threshold, limits = thresholds[matrix], splat(loss_limits[matrix])
            for start in range(0, count, 2 * LANES):
                passed = at_most(load(losses, start), limits) | at_most(load(losses, start + LANES), limits) << LANES
                while passed:
                    position = begin + start + lowest_bit(passed)
                    passed &= passed - 1
                    if position >= begin + count:
                        break
                    forward = reverse = 0.0
                    for column in range(width):
                        code = codes[np.uint64(position + column)]
                        forward += weights[np.uint64(first_column + column), code, 0]
                        reverse += weights[np.uint64(first_column + column), code, 1]
                    if tie_margin >= 0 and forward >= threshold and reverse >= threshold:
                        if reverse > forward + tie_margin:
                            forward = -np.inf
                        else:
                            reverse = -np.inf
                    for strand in range(2):
                        score = reverse if strand else forward
                        if score >= threshold:
                            if found < len(keys):
                                keys[found], scores[found] = position << 32 | matrix << 1 | strand, score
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
    width, paired = len(weights), weights.shape[1] == 5
    begin = end = 0
    for sequence in range(len(offsets) - 1):
        first, last = offsets[sequence], offsets[sequence + 1] - width + 1
        best, best_position, best_draw = scores[sequence], positions[sequence], 0
        while first < last:
            if first >= end:
                begin, end = first, offsets[len(offsets) - 1] - width + 1
                end = begin + BLOCK if begin + BLOCK < end else end
                has_unknown = _fill_symbols(codes, begin, end - begin + width, paired, symbols)
                _fill_losses(symbols, end - begin, paired, has_unknown, tables, shifts, losses)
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
