"""A Markov chain over alignments that have at most one site in each sequence.

A site is a position in `Layout.codes`, or ABSENT. An alignment's score in bits is the sum, over its columns, of
`totals[count, letter]` for each letter, less `totals[sites, -1]`; `gains` holds the differences of successive rows.
Relative entropy and the Bayesian score both take this form. A Markov background then takes off `context_bits`.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import FAST_MATH, kernel
from motiftui.kernels.simd.permute import BLOCK, NOTHING, score_windows

ABSENT = -1

# How a site is drawn:
#   ODDS      in proportion to 2 ** (inverse temperature * score)
#   LAWRENCE  the same, with the background taken from the letters outside the sites
#   ZOOPS     as LAWRENCE, or no site
#   LINEAR    in proportion to the alignment's score
# At an infinite inverse temperature the chain climbs: it takes the best site, or under ZOOPS none if that is likelier.
ODDS, LAWRENCE, ZOOPS, LINEAR = range(4)

Codes = NDArray[np.uint8]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]


class Layout(NamedTuple):
    """Each sequence, then an unknown letter and its other strand if both count, then unknown letters to end a block."""

    codes: Codes
    starts: Integers
    spans: Integers
    strands: int
    composition: Floats  # letter counts, of one strand or the mean of two
    contexts: Floats  # before each position, the bits by which a Markov background beats single letters; or empty


class Buffers(NamedTuple):
    """Scratch arrays, made once for each chain."""

    counts: Integers
    flanked_counts: Integers  # counts, with the columns that a shift can reach
    weights: Floats32
    corrections: Floats32  # of each letter's weight, for the background outside the sites
    scores: Floats32
    sums: Floats


@kernel
def _draw_uniform(state: NDArray[np.uint64]) -> float:
    """SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits >> np.uint64(11)) * 2.0**-53


@kernel
def count_columns(codes: Codes, unknown: int, sites: Integers, reach: int, counts: Integers) -> None:
    """Count the sites' letters, and those up to `reach` to each side that come before an unknown one."""
    for column in range(len(counts)):
        for letter in range(counts.shape[1]):
            counts[column, letter] = 0
    for site in sites:
        if site != ABSENT:
            first = 0
            while first > -reach and codes[site + first - 1] != unknown:
                first -= 1
            for column in range(first, len(counts) - reach):
                if codes[site + column] == unknown:
                    break
                counts[reach + column, codes[site + column]] += 1


@kernel
def score_columns(counts: Integers, totals: Floats, first: int, last: int) -> float:
    """The score in bits of these columns of `counts`, whose shape is (columns, letters)."""
    score = 0.0
    for column in range(first, last):
        letters = 0
        for letter in range(counts.shape[1]):
            score += totals[counts[column, letter], letter]
            letters += counts[column, letter]
        score -= totals[letters, -1]
    return score


@kernel
def context_bits(contexts: Floats, sites: Integers, offset: int, width: int) -> float:
    """log2 P(sites | Markov background) / P(sites | letter frequencies), with each site moved by the offset."""
    bits = 0.0
    for site in sites:
        if site != ABSENT and len(contexts):
            bits += contexts[site + offset + width] - contexts[max(site + offset, 0)]
    return bits


@kernel
def _subtract_markov_bits(scores: Floats32, count: int, contexts: Floats, start: int, width: int) -> np.float32:
    """Take its `context_bits` off each window's score, and return the best."""
    top = np.int32(-(1 << 31))
    for window in range(count):
        bits = contexts[np.uint64(start + window + width)] - contexts[np.uint64(start + window)]
        scores[window] -= np.float32(bits)
        # As integers in the same order, whose maximum vectorises where that of floats does not.
        key = np.float32(scores[window]).view(np.int32)
        top = max(top, np.int32(key ^ (key >> 31 & 0x7FFFFFFF)))
    return np.int32(top ^ (top >> 31 & 0x7FFFFFFF)).view(np.float32)


@kernel(fastmath=FAST_MATH)
def _exponentiate(scores: Floats32, count: int, top: np.float32, inverse_temperature: np.float32) -> None:
    """To 2 ** (inverse_temperature * (score - top)), within four parts in a million; zero far below the top."""
    for window in range(count):
        power = max((scores[window] - top) * inverse_temperature, np.float32(-127))
        whole = np.floor(power)
        x = power - whole
        rest = np.float32(0.24144276) + x * (np.float32(0.05201146) + x * np.float32(0.01353417))
        scale = np.int32((np.int32(whole) + 127) << 23).view(np.float32)
        scores[window] = scale * (np.float32(1.0000026) + x * (np.float32(0.69300383) + x * rest))


@kernel(fastmath=FAST_MATH)
def _draw(weights: Floats32, blocks: int, sums: Floats, no_site_weight: float, quantile: float) -> int:
    """An index in proportion to its weight, or ABSENT in proportion to `no_site_weight`."""
    total = 0.0
    for block in range(blocks):
        part = np.float32(0)
        for lane in range(BLOCK):
            part += weights[np.uint64(block * BLOCK + lane)]
        total += float(part)
        sums[block] = total
    target = quantile * (total + no_site_weight)
    if target >= total:
        return ABSENT
    block = 0
    while sums[block] <= target:
        block += 1
    reached, chosen = sums[block], ABSENT
    for window in range(block * BLOCK, (block + 1) * BLOCK):
        if weights[window] > 0:
            chosen = window
            reached -= weights[window]
            if reached <= target:
                break
    return chosen


@kernel
def _phase_shift(
    layout: Layout,
    sites: Integers,
    width: int,
    totals: Floats,
    counts: Integers,
    inverse_temperature: float,
    state: NDArray[np.uint64],
) -> int:
    """Move all sites by one offset, drawn as a site is. Those that would cover an unknown letter become absent."""
    codes, unknown, reach = layout.codes, counts.shape[1], (len(counts) - width) // 2
    count_columns(codes, unknown, sites, reach, counts)
    gain = score_columns(counts, totals, 0, reach) - score_columns(counts, totals, width, width + reach)
    best, chosen = -math.inf, 0
    for offset in range(-reach, reach + 1):
        # The greatest of scores with Gumbel noise is a draw in proportion to their exponentials.
        noisy = (
            gain - math.log2(-math.log(1 - _draw_uniform(state)) + 1e-300) / inverse_temperature + 1e-6 * (offset == 0)
        )
        noisy -= context_bits(layout.contexts, sites, offset, width)
        if noisy > best:
            best, chosen = noisy, offset
        if offset < reach:
            left, right = reach + offset, reach + offset + width
            gain += score_columns(counts, totals, right, right + 1) - score_columns(counts, totals, left, left + 1)
    for index in range(len(sites)):
        site = sites[index]
        if site != ABSENT:
            sites[index] += chosen
            for step in range(1, abs(chosen) + 1):
                if codes[site - step if chosen < 0 else site + width - 1 + step] == unknown:
                    sites[index] = ABSENT
                    break
    return chosen


@kernel
def _recount(layout: Layout, gains: Floats32, sites: Integers, outside: bool, buffers: Buffers) -> int:
    """Work out the counts and weights afresh. Returns the number of sites."""
    counts, composition = buffers.counts, layout.composition
    width, letters = counts.shape
    count_columns(layout.codes, letters, sites, 0, counts)
    present, total_letters = 0, 0.0
    for letter in range(letters):
        present += counts[0, letter]
        total_letters += composition[letter]
    for letter in range(letters):
        used, other = 0.0, letters - 1 - letter if layout.strands == 2 else letter
        for column in range(width):
            used += (counts[column, letter] + counts[column, other]) / 2
        share = composition[letter] / total_letters
        rest = (composition[letter] - used + share) / (total_letters - present * width + 1)
        buffers.corrections[letter] = math.log2(share / rest) if outside else 0.0
        for column in range(width):
            buffers.weights[column, letter] = gains[counts[column, letter], letter] + buffers.corrections[letter]
    return present


@kernel
def run_chain(
    layout: Layout,
    totals: Floats,
    gains: Floats32,
    mode: int,
    inverse_temperature: Floats,
    shift_every: int,
    state: NDArray[np.uint64],
    sites: Integers,
    best: Integers,
    best_score: float,
    buffers: Buffers,
) -> tuple[float, bool]:
    """Make one sweep of `len(sites)` updates at each inverse temperature.

    An alignment above `best_score` goes into `best`. Returns the best score, and whether a climb has reached its top.
    """
    codes, starts, spans, strands, _, contexts = layout
    counts, flanked_counts, weights, corrections, scores, sums = buffers
    width, count = len(counts), len(sites)
    for sweep in range(len(inverse_temperature)):
        shifted = changed = False
        if shift_every and sweep % shift_every == shift_every - 1:
            shifted = _phase_shift(layout, sites, width, totals, flanked_counts, inverse_temperature[sweep], state) != 0
        present = _recount(layout, gains, sites, mode in (LAWRENCE, ZOOPS), buffers)
        for turn in range(count):
            index = int(_draw_uniform(state) * count) if mode == LINEAR and not shifted else turn
            start, site = starts[index], sites[index]
            if spans[index] - strands + 1 < strands * width or (present == 1 and site != ABSENT):
                continue  # too short, or the only site, which is a seed
            if site != ABSENT:
                present -= 1
                for column in range(width):
                    letter = codes[np.uint64(site + column)]
                    counts[column, letter] -= 1
                    weights[column, letter] = gains[np.uint64(counts[column, letter]), letter] + corrections[letter]

            blocks = (spans[index] - width) // BLOCK + 1
            top = score_windows(scores, weights, codes, start, blocks)
            if top < NOTHING:
                continue
            if len(contexts):
                top = _subtract_markov_bits(scores, blocks * BLOCK, contexts, start, width)
            window, climbing = site - start, inverse_temperature[sweep] == math.inf
            if climbing and (site == ABSENT or scores[window] < top - 1e-3):
                window = 0
                while scores[window] < top:
                    window += 1
            if mode == ZOOPS or not climbing:
                scale, no_site_weight = width * gains[present, -1], 0.0
                if mode == LINEAR:
                    rest = np.float32(score_columns(counts, totals, 0, width) - scale)
                    for each in range(blocks * BLOCK):
                        scores[each] = max(scores[each] + rest, 1e-9) if scores[each] > NOTHING else 0
                else:
                    _exponentiate(
                        scores, blocks * BLOCK, top, np.float32(1 if climbing else inverse_temperature[sweep])
                    )
                if mode == ZOOPS:
                    # The share of sequences with a site has a beta prior, which leans to most of them.
                    odds_of_no_site = (count - present + 0.05 * count) / (present + 1 + 0.2 * count)
                    no_site_weight = (
                        odds_of_no_site * (spans[index] + 1 - strands * width) * 2.0 ** min(scale - top, 200.0)
                    )
                drawn = _draw(scores, blocks, sums, no_site_weight, 0.5 if climbing else _draw_uniform(state))
                if drawn == ABSENT or not climbing:
                    window = drawn
            if window == ABSENT:
                changed |= site != ABSENT
                sites[index] = ABSENT
                continue

            changed |= site != start + window
            site = sites[index] = start + window
            present += 1
            for column in range(width):
                letter = codes[np.uint64(site + column)]
                counts[column, letter] += 1
                weights[column, letter] = gains[np.uint64(counts[column, letter]), letter] + corrections[letter]

        score = score_columns(counts, totals, 0, width) - context_bits(contexts, sites, np.int64(0), width)
        if score > best_score + 1e-9:
            best_score = score
            for index in range(count):
                best[index] = sites[index]
        if inverse_temperature[sweep] == math.inf and not (shifted or changed):
            return best_score, True
    return best_score, False
