"""The forward and backward passes of the model in tracts.py, whose fields name the arguments."""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import FAST_MATH, kernel

Codes = NDArray[np.uint8]
Floats = NDArray[np.float64]


@kernel(inline="always")
def _fill_emissions(
    codes: Codes, first: int, at: int, order: int, tilts: Floats, copies: Floats, miscopy: float, out: Floats
) -> None:
    """Each state's probability of the letter at `at`, over the background's, in a sequence that starts at `first`."""
    letter, context, compositions = codes[at], 0, tilts.shape[2]
    if letter > 3:
        out[:] = 1.0
        return
    for back in range(order, 0, -1):
        if at - back < first or codes[at - back] > 3:
            context = len(tilts) - 1
            break
        context = 4 * context + codes[at - back]
    for state in range(compositions):
        out[state] = tilts[context, letter, state]
    for state in range(compositions, len(out)):
        source = at - (state - compositions + 1)
        if source < first or codes[source] > 3:
            out[state] = 1.0
        else:
            out[state] = miscopy + copies[context, letter] * (codes[source] == letter)


@kernel(inline="always")
def _advance(before: Floats, emissions: Floats, rates: Floats, after: Floats) -> float:
    """From the states' probabilities before a letter to those before the next. Returns the letter's ratio."""
    total = leaving = 0.0
    for state in range(len(before)):
        total += before[state] * emissions[state]
        leaving += before[state] * emissions[state] * rates[2, state]
    scale = 1 / total
    for state in range(len(before)):
        after[state] = (before[state] * emissions[state] * (1 - rates[2, state]) + leaving * rates[1, state]) * scale
    return total


@kernel(fastmath=FAST_MATH)
def fill_log_ratios(
    codes: Codes, offsets: NDArray[np.int64], order: int, tilts: Floats, copies: Floats, miscopy: float, rates: Floats,
    scratch: Floats, out: NDArray[np.float32],
) -> None:  # fmt: skip
    states, emissions = scratch[0], scratch[1]
    for sequence in range(len(offsets) - 1):
        for state in range(len(states)):
            states[state] = rates[0, state]
        for at in range(offsets[sequence], offsets[sequence + 1]):
            _fill_emissions(codes, offsets[sequence], at, order, tilts, copies, miscopy, emissions)
            out[at] = math.log(_advance(states, emissions, rates, states))


@kernel(fastmath=FAST_MATH)
def count_transitions(
    codes: Codes, offsets: NDArray[np.int64], order: int, tilts: Floats, copies: Floats, miscopy: float, rates: Floats,
    scratch: Floats, counts: Floats,
) -> None:  # fmt: skip
    """Add each state's expected letters, entries and exits to the three rows of `counts`."""
    forward, emissions, size = scratch[0], scratch[1], rates.shape[1]
    backward = emissions[-1]
    for sequence in range(len(offsets) - 1):
        first, length = offsets[sequence], offsets[sequence + 1] - offsets[sequence]
        for state in range(size):
            forward[0, state], backward[state] = rates[0, state], 1.0
        for at in range(length):
            _fill_emissions(codes, first, first + at, order, tilts, copies, miscopy, emissions[at])
            scale = 1 / _advance(forward[at], emissions[at], rates, forward[at + 1])
            for state in range(size):
                emissions[at, state] *= scale
        for at in range(length - 1, -1, -1):
            entered = leaving = 0.0
            for state in range(size):
                entered += rates[1, state] * backward[state]
                leaving += forward[at, state] * emissions[at, state] * rates[2, state]
            for state in range(size):
                leaves = rates[2, state] * entered
                counts[1, state] += leaving * rates[1, state] * backward[state]
                counts[2, state] += forward[at, state] * emissions[at, state] * leaves
                backward[state] = emissions[at, state] * ((1 - rates[2, state]) * backward[state] + leaves)
                counts[0, state] += forward[at, state] * backward[state]
