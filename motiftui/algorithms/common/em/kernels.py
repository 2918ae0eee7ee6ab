"""Window scoring and the steps of EM, for any alphabet. mixture.py prepares their arguments.

A window's likelihood ratio is a product of table entries, one for each word of several letters that it holds.
A place is twice a window's index in the set's codes, plus one on the reverse strand.
Indices are unsigned in the hot loops, which spares numba's test for negative ones.
"""

import math

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.products import STEP, TABLE_STRIDE, multiply_windows

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

OOPS, ZOOPS, ANR = range(3)


@kernel
def fill_table(ratios: Floats, word_length: int, both_strands: bool, table: Floats) -> None:
    """table[piece, word, strand], flat: the product of `ratios` over one piece of a window."""
    width, size = ratios.shape
    for piece in range(len(table) // TABLE_STRIDE):
        base = piece * TABLE_STRIDE
        table[base] = 1.0
        table[base + 1] = 1.0 if both_strands else 0.0
        filled = 1
        for column in range(piece * word_length, (piece + 1) * word_length):
            for letter in range(size - 1, -1, -1):
                forward = ratios[column, letter] if column < width else 1.0
                reverse = ratios[width - 1 - column, size - 1 - letter] if column < width else 1.0
                for word in range(filled):
                    source, target = uint64(base + 2 * word), uint64(base + 2 * (letter * filled + word))
                    table[target] = table[source] * forward
                    table[target + uint64(1)] = table[source + uint64(1)] * reverse
            filled *= size


@kernel
def window_ratios(
    words: NDArray[np.uint16],
    word_length: int,
    table: Floats,
    weights: NDArray[np.float32],
    start: int,
    out: Floats,
    sums: Floats,
) -> None:
    """Fill `out` with the weighted ratios of the windows from `start` on, two strands each, STEP for each of `sums`."""
    for index in range(len(sums)):
        at = STEP * index
        sums[uint64(index)] = multiply_windows(words, word_length, table, weights, start + at, out, 2 * at)


@kernel
def _best_index(row: Floats, sums: Floats, steps: int, end: int) -> int:
    best = end - 1
    for step in range(steps):
        if sums[uint64(step)] > row[uint64(best)]:
            for index in range(2 * STEP * step, min(2 * STEP * (step + 1), end)):
                best = index if row[uint64(index)] > row[uint64(best)] else best
    return best


@kernel
def expect_sites(
    words: NDArray[np.uint16],
    word_length: int,
    table: Floats,
    weights: NDArray[np.float32],
    offsets: Integers,
    place_totals: Floats,
    width: int,
    model: int,
    site_prior: float,
    min_posterior: float,
    row: Floats,
    sums: Floats,
    places: Integers,
    ratios: Floats,
    posteriors: Floats,
) -> tuple[int, float]:
    """The E step: list the places that hold a site with a posterior probability above about `min_posterior`.

    With site prior g and m places in a sequence, a place of likelihood ratio r has the posterior
    (g r / m) / (1 - g + g sum(r) / m). Under ANR it is s r / (1 + the sum of s r over the places that overlap it),
    for s = g / (1 - g) (Bailey and Elkan 1995).

    Unless the model is ANR, each sequence lists at least its best place.
    `place_totals` counts each sequence's usable places. `site_prior` is the chance of a site in a sequence, or
    under ANR at a place. `row` and `sums` are scratch.
    Returns the length of the list and the log likelihood ratio of the sequences to the background.
    """
    found, likelihood = 0, 0.0
    for sequence in range(len(place_totals)):
        if place_totals[sequence] == 0:
            continue
        start = offsets[sequence]
        end = 2 * (offsets[sequence + 1] - start - width + 1)
        steps = (end - 1) // (2 * STEP) + 1
        window_ratios(words, word_length, table, weights, start, row, sums[:steps])
        total = 0.0
        for step in range(steps - 1):
            total += sums[uint64(step)]
        for index in range(2 * STEP * (steps - 1), end):  # the last step may run into the next sequence
            total += row[uint64(index)]
        if model == ANR:
            scale = site_prior / (1 - site_prior)
            likelihood += place_totals[sequence] * math.log(1 - site_prior) + scale * total
        else:
            marginal = 1 - site_prior + site_prior * total / place_totals[sequence] + 1e-300
            scale = site_prior / place_totals[sequence] / marginal
            likelihood += math.log(marginal)
        min_ratio = min_posterior / scale
        if model != ANR:  # a long sequence spreads its one site thinly
            min_ratio *= max(min(1000 / place_totals[sequence], 1.0), 0.01)
        first = found
        for step in range(steps):
            if sums[uint64(step)] > min_ratio:
                for index in range(2 * STEP * step, min(2 * STEP * (step + 1), end)):
                    places[uint64(found)], ratios[uint64(found)] = 2 * start + index, row[uint64(index)]
                    found += row[uint64(index)] > min_ratio
        if found == first and model != ANR:
            best = _best_index(row, sums, steps, end)
            places[found], ratios[found] = 2 * start + best, row[best]
            found += row[best] > 0
        left = first
        for index in range(first, found):
            posteriors[index] = scale * ratios[index]
            if model == ANR:  # overlapping places compete
                position, normaliser, other = places[index] >> 1, 1.0, left
                while other < found and places[other] >> 1 < position + width:
                    if places[other] >> 1 > position - width:
                        normaliser += scale * ratios[other]
                    else:
                        left += 1
                    other += 1
                posteriors[index] /= normaliser
                likelihood += (
                    posteriors[index] * math.log(normaliser) * normaliser / (normaliser - 1) - scale * ratios[index]
                )
    return found, likelihood


@kernel
def add_counts(codes: NDArray[np.uint8], places: Integers, posteriors: Floats, counts: Floats) -> None:
    """The M step: add each place's posterior to counts[strand, column, letter], as read on the given strand."""
    for index in range(len(places)):
        start, strand, share = uint64(places[index] >> 1), uint64(places[index] & 1), posteriors[index]
        for column in range(counts.shape[1]):
            counts[strand, uint64(column), codes[start + uint64(column)]] += share
