"""The significance of words under a Markov background."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.stats import chance

_at_least_once = kernel(chance.at_least_once)
_log10_binomial_tail = kernel(chance.log10_binomial_tail)

Floats = NDArray[np.float64]


@kernel
def fill_ball_probabilities(
    words: NDArray[np.uint8], shared: NDArray[np.int64], transitions: Floats, states: Floats, within: Floats
) -> None:
    """Set `within[word, e]` to the probability that a random window is within e of the word.

    `states[k, e, c]` is the probability of e mismatches in k letters that end in context c; `states[0]` is given.
    This is the forward algorithm; `transitions` has shape (contexts, letters), and `words` (words, width).
    """
    contexts, letters = transitions.shape
    width, levels = words.shape[1], within.shape[1]
    for word in range(len(words)):
        for column in range(shared[word], width):
            for errors in range(levels + 1):
                for context in range(contexts):
                    states[column + 1, errors, context] = 0.0
            for errors in range(min(levels, column + 1)):
                next_context = 0
                for context in range(contexts):
                    mass = states[column, errors, context]
                    for letter in range(letters):
                        mismatch = letter != words[word, column]
                        states[column + 1, errors + mismatch, next_context] += mass * transitions[context, letter]
                        next_context = next_context + 1 if next_context + 1 < contexts else 0
        total = 0.0
        for errors in range(levels):
            for context in range(contexts):
                total += states[width, errors, context]
            within[word, errors] = min(total, 1.0)


@kernel
def fill_least_pvalues(tallies: NDArray[np.int64], within: Floats, windows: Floats, trials: int, least: Floats) -> None:
    """least[w] = min over e of log10 P(Binomial(trials, 1 - (1 - within[w, e]) ** windows[w]) >= trials within e).

    `tallies[word, e]` trials have their nearest at e, and each trial has `windows[word]` windows.
    `tallies` and `within` have shape (words, mismatches + 1).
    """
    for word in range(len(tallies)):
        successes = 0
        least[word] = 0.0
        for errors in range(tallies.shape[1]):
            if tallies[word, errors]:
                successes += tallies[word, errors]
                probability = _at_least_once(within[word, errors], windows[word])
                least[word] = min(least[word], _log10_binomial_tail(successes, trials, probability))


@kernel
def count_distances(nearest: NDArray[np.uint8], tallies: NDArray[np.int64]) -> None:
    for word in range(len(nearest)):
        for distance in nearest[word]:
            if distance < tallies.shape[1]:
                tallies[word, distance] += 1


@kernel
def count_clumps(found: NDArray[np.int64], reach: int, tally: NDArray[np.int64]) -> None:
    """Count each run of windows that start less than `reach` apart once, at the distance of its best.

    `found` has the rows of `WordWindows.find_within`.
    """
    least = 0
    for row in range(len(found)):
        distance = found[row, 3]
        if row and found[row, 0] == found[row - 1, 0] and found[row, 1] - found[row - 1, 1] < reach:
            tally[least] -= 1
            distance = min(distance, least)
        tally[distance] += 1
        least = distance
