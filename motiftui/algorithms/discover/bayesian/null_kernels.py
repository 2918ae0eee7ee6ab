"""The probability of letters and windows where there is no motif."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import FAST_MATH, kernel

Floats = NDArray[np.float64]


class Chain(NamedTuple):
    """A Markov chain that is adjusted to the letters nearby.

    P(a) is proportional to context_ratios[context, a] * zone_ratios[zone, a] * (pseudocounts[a] + the number of a's
    among the other letters within `radius`).
    """

    order: int
    context_ratios: Floats
    zone_ratios: Floats
    pseudocounts: Floats
    radius: int


class Alternatives(NamedTuple):
    """What else a window may be: a tandem repeat, or a draw from letter frequencies of its own."""

    max_period: int
    tandem_weight: float  # of each period
    fidelity: float  # the probability that a letter copies the one a period before it
    skewed_weight: float
    alphas: Floats  # of the Dirichlet prior on those frequencies


@kernel
def count_contexts(
    codes: NDArray[np.uint8], offsets: NDArray[np.int64], order: int, words: NDArray[np.int64], zones: NDArray[np.int64]
) -> None:
    """Count each letter after its `order` predecessors, in `words[context, letter]`, and in `zones[zone, letter]`.

    The zones cut each sequence into equal parts. An unknown letter is a letter here, and pads a sequence's start.
    """
    base = words.shape[1]
    for sequence in range(len(offsets) - 1):
        letters = codes[offsets[sequence] : offsets[sequence + 1]]
        context, zones_per_letter = len(words) - 1, len(zones) / max(len(letters), 1)
        for position in range(len(letters)):
            letter = letters[position]
            words[context, letter] += 1
            zones[int(position * zones_per_letter), letter] += 1
            oldest = letters[position - order] if position >= order else base - 1
            context = context * base + letter - oldest * len(words)


@kernel(fastmath=FAST_MATH)
def sum_log_probabilities(
    codes: NDArray[np.uint8], offsets: NDArray[np.int64], chain: Chain, nearby: Floats, sums: Floats
) -> None:
    """`sums[i + 1] - sums[i]` becomes log P(letter i), or 0 for an unknown one. `nearby` is scratch space."""
    order, context_ratios, zone_ratios, pseudocounts, radius = chain
    base = len(nearby)
    total_log = 0.0
    for sequence in range(len(offsets) - 1):
        first = offsets[sequence]
        letters = codes[first : offsets[sequence + 1]]
        context, zones_per_letter = len(context_ratios) - 1, len(zone_ratios) / max(len(letters), 1)
        for letter in range(base - 1):
            nearby[letter] = pseudocounts[letter]
        for position in range(min(radius, len(letters))):
            nearby[letters[position]] += 1
        for position in range(len(letters)):
            if position + radius < len(letters):
                nearby[letters[position + radius]] += 1
            if position > radius:
                nearby[letters[position - radius - 1]] -= 1
            letter, zone = letters[position], int(position * zones_per_letter)
            if letter < base - 1:
                own = context_ratios[context, letter] * zone_ratios[zone, letter]
                total = -own
                for other in range(base - 1):
                    total += context_ratios[context, other] * zone_ratios[zone, other] * nearby[other]
                total_log += math.log(own * (nearby[letter] - 1) / total)
            sums[first + position + 1] = total_log
            oldest = letters[position - order] if position >= order else base - 1
            context = context * base + letter - oldest * len(context_ratios)


@kernel(fastmath=FAST_MATH)
def weigh_alternatives(
    codes: NDArray[np.uint8],
    probabilities: NDArray[np.float32],
    starts: NDArray[np.int64],
    width: int,
    alternatives: Alternatives,
    seen: Floats,
    factors: Floats,
) -> None:
    """For each window, 1 + the sum over the alternatives of weight * P(window | alternative) / P(window | chain).

    `seen` is scratch space.
    """
    max_period, tandem_weight, fidelity, skewed_weight, alphas = alternatives
    for window in range(len(starts)):
        start = starts[window]
        concentration = 0.0
        for letter in range(len(alphas)):
            seen[letter] = alphas[letter]
            concentration += alphas[letter]
        skewed = skewed_weight
        for position in range(start, start + width):
            skewed *= seen[codes[position]] / ((concentration + position - start) * probabilities[position])
            seen[codes[position]] += 1
        factor = 1 + skewed
        for period in range(1, max_period + 1):
            ratio = tandem_weight
            for position in range(start, start + width):
                is_copy = codes[position] == codes[max(position - period, 0)]
                ratio *= 1 - fidelity + is_copy * fidelity / probabilities[position]
            factor += ratio
        factors[window] = factor
