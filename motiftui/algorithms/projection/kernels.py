"""The steps of a trial: hash the windows, refine a bucket by EM, then improve its consensus by tabu search."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import FAST_MATH, kernel
from motiftui.kernels.simd.lanes import LANES, lanes_at_most, lowest_bit

Array = NDArray[Any]

NEGLIGIBLE = 0.01  # a window that is less likely than this to be its sequence's site adds nothing to the counts
_EXCESS_PENALTY, _MISMATCH_PENALTY = 10, 3  # the cost of a mismatch beyond those allowed, and of one within them
_MAX_STALLS = 3  # steps that may fail to gain before a search ends
_TABU_TENURE = 3  # steps before a position may change again
_POSITIONS = 32


@kernel
def hash_windows(columns: Array, bounds: Array, positions: Array, factors: Array, keys: Array, counts: Array) -> None:
    """Give each window its bucket, and each bucket its number of sequences. `len(counts)` is a power of two."""
    for index in range(len(positions)):
        column, factor = columns[positions[index]], factors[index]
        for window in range(len(keys)):
            keys[window] += column[window] * factor
    latest = np.zeros(len(counts), np.int32)
    for sequence in range(1, len(bounds)):
        for window in range(bounds[sequence - 1], bounds[sequence]):
            key = keys[window] & (len(counts) - 1)
            keys[window] = key
            counts[key] += latest[key] != sequence
            latest[key] = sequence


@kernel
def count_buckets(columns: Array, keys: Array, slots: Array, profiles: Array) -> None:
    """Add each window's letters to the profile that `slots` names for its bucket, if any."""
    for window in range(len(keys)):
        slot = slots[keys[window]]
        if slot >= 0:
            for position in range(len(columns)):
                profiles[slot, position, columns[position, window]] += 1


@kernel(fastmath=FAST_MATH)
def run_em(
    columns: Array,
    bounds: Array,
    pieces: Array,
    cuts: Array,
    background: Array,
    iterations: int,
    profiles: Array,
) -> None:
    """EM with one site a sequence, on each of `profiles`, which are letter counts, in place.

    A window is scored in pieces, three at a time: piece p is positions `cuts[p]` up to `cuts[p + 1]`, and
    `pieces[p]` holds each window's letters there as one number, the first letter lowest.
    """
    width, size = len(columns), len(background)
    longest = 0
    for sequence in range(len(bounds) - 1):
        longest = max(longest, bounds[sequence + 1] - bounds[sequence])
    tables = np.empty((len(pieces), size ** (cuts[1] - cuts[0])), np.float32)
    odds = np.empty(size, np.float32)
    ratios = np.empty(longest, np.float32)
    for slot in range(len(profiles)):
        counts = profiles[slot]
        for _ in range(iterations):
            for piece in range(len(pieces)):
                table, filled = tables[piece], 1
                table[0] = 1
                for position in range(cuts[piece], cuts[piece + 1]):
                    most = np.float32(0)
                    for letter in range(size):
                        odds[letter] = counts[position, letter] / background[letter] + size
                        most = max(most, odds[letter])
                        counts[position, letter] = 0
                    for letter in range(size - 1, 0, -1):
                        factor, part = odds[letter] / most, table[letter * filled :]  # at most 1, against overflow
                        for index in range(filled):
                            part[index] = table[index] * factor
                    factor = odds[0] / most
                    for index in range(filled):
                        table[index] *= factor
                    filled *= size
            for sequence in range(len(bounds) - 1):
                start, length = bounds[sequence], bounds[sequence + 1] - bounds[sequence]
                for window in range(length):
                    ratios[window] = 1
                for piece in range(0, len(pieces), 3):
                    a, b, c = pieces[piece, start:], pieces[piece + 1, start:], pieces[piece + 2, start:]
                    of_a, of_b, of_c = tables[piece], tables[piece + 1], tables[piece + 2]
                    for window in range(length):
                        ratios[window] *= of_a[a[window]] * of_b[b[window]] * of_c[c[window]]
                total = np.float32(0)
                for window in range(length):
                    total += ratios[window]
                floor = total * np.float32(NEGLIGIBLE)
                for window in range(length):
                    if ratios[window] > floor:
                        share = ratios[window] / total
                        for position in range(width):
                            counts[position, columns[position, np.uint64(start + window)]] += share


@kernel
def tabu_search(columns: Array, planes: Array, bounds: Array, mismatches: int, words: Array) -> None:
    """Change each word a letter at a time, so as to bring it nearer to the nearest window of every sequence.

    Bit p of `planes[w, c]` says that window w has letter c at position p. One change moves a distance by at most
    one, so the windows within one of the nearest give the exact cost of every change at once.
    """
    width, total = columns.shape
    size = planes.shape[1]
    distances = np.empty(total + LANES, np.uint8)
    changes = np.empty((size, _POSITIONS), np.int32)
    nearest, near = np.empty(size, np.uint32), np.empty(size, np.uint32)
    word, tabu_until = np.empty(width, np.uint8), np.empty(width, np.int64)
    for slot in range(len(words)):
        for window in range(total):
            distances[window] = 0
        for position in range(width):
            column, wanted = columns[position], words[slot, position]
            word[position], tabu_until[position] = wanted, 0
            for window in range(total):
                distances[window] += column[window] != wanted
        best, step, stalls = 1 << 62, 0, 0
        while True:
            for letter in range(size):
                for position in range(_POSITIONS):
                    changes[letter, position] = 0
            cost = 0
            for sequence in range(len(bounds) - 1):
                start, end = bounds[sequence], bounds[sequence + 1]
                own, least = distances[start:end], np.uint8(255)
                for window in range(len(own)):
                    least = min(least, own[window])
                for letter in range(size):
                    nearest[letter] = near[letter] = 0
                for first in range(start, end, LANES):
                    lanes = lanes_at_most(distances, first, end - first, least + 1)
                    while lanes:
                        window = first + lowest_bit(lanes)
                        lanes &= lanes - 1
                        is_nearest = np.uint32(distances[window] == least)
                        for letter in range(size):
                            near[letter] |= planes[window, letter]
                            nearest[letter] |= planes[window, letter] * is_nearest
                once, twice = np.uint32(0), np.uint32(0)
                for letter in range(size):
                    twice = np.uint32(twice | once & nearest[letter])
                    once = np.uint32(once | nearest[letter])
                agreed = np.uint32(0)  # positions at which every nearest window has the word's letter
                for position in range(width):
                    agreed = np.uint32(agreed | nearest[word[position]] & ~twice & 1 << position)
                excess = int(least) - mismatches
                gain, loss = (
                    _EXCESS_PENALTY if excess > 0 else _MISMATCH_PENALTY,
                    _EXCESS_PENALTY if excess >= 0 else _MISMATCH_PENALTY,
                )
                cost += excess * gain
                for letter in range(size):
                    gains, losses = nearest[letter], np.uint32(agreed & ~near[letter])
                    for position in range(_POSITIONS):
                        bit = np.uint32(1 << position)
                        changes[letter, position] += (loss if losses & bit else 0) - (gain if gains & bit else 0)
            if cost < best:
                best = cost
                for position in range(width):
                    words[slot, position] = word[position]
            change, place, new = 1 << 62, -1, np.uint8(0)
            for position in range(width):
                for letter in range(size):
                    if changes[letter, position] < change and letter != word[position] and tabu_until[position] <= step:
                        change, place, new = changes[letter, position], position, np.uint8(letter)
            stalls += cost + change >= best
            if place < 0 or stalls > _MAX_STALLS:
                break
            column, old = columns[place], word[place]
            for window in range(total):
                distances[window] += np.uint8(column[window] == old) - np.uint8(column[window] == new)
            word[place], tabu_until[place] = new, step + _TABU_TENURE
            step += 1
