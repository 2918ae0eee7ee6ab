"""Tabu search over consensus words. The sites are summed out, so a move changes a column in all of them at once.

The model: a site's letter is `odds` times likelier, against the background, where it is the word's letter.
"""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.alignment.chain_kernels import Codes, Floats, Integers
from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import LANES, lanes_at_most, lowest_bit

BARRED = 128  # added to the distance of a window that covers an unknown letter
_SLACK = 1  # windows this much worse than their sequence's nearest still count


@kernel
def _retype(distances: Codes, codes: Codes, column: int, old: np.uint8, new: np.uint8) -> None:
    for window in range(len(distances)):
        code = codes[np.uint64(window + column)]
        distances[window] += np.uint8(code == old) - np.uint8(code == new)


@kernel
def _weigh_moves(
    codes: Codes, starts: Integers, distances: Codes, word: Codes, odds: float, votes: Floats, factors: Floats
) -> float:
    """The word's log likelihood, unnormalised. `factors` gets what each change of one letter multiplies it by."""
    width, letters = votes.shape
    factors.fill(1)
    votes.fill(0)
    product, total = 1.0, 0
    for index in range(len(starts) - 1):
        nearest = np.uint8(255)
        for window in range(np.uint64(starts[index]), np.uint64(starts[index + 1])):
            nearest = min(nearest, distances[window])
        if nearest >= BARRED:
            continue
        mass = 0.0
        for first in range(starts[index], starts[index + 1], LANES):
            near = lanes_at_most(distances, first, LANES, nearest + _SLACK)
            while near:
                window = first + lowest_bit(near)
                near &= near - 1
                weight = 1.0 if distances[window] == nearest else 1 / odds
                mass += weight
                for column in range(width):
                    votes[column, codes[np.uint64(window + column)]] += weight
        product *= mass
        total += int(nearest)
        gained, lost = (odds - 1) / mass, (1 - 1 / odds) / mass
        for column in range(width):
            kept = 1 - lost * votes[column, word[column]]
            for letter in range(letters):
                factors[column, letter] *= kept + gained * votes[column, letter]
                votes[column, letter] = 0
    return math.log(product) - total * math.log(odds)


@kernel
def climb_words(
    codes: Codes,
    starts: Integers,
    farthest: Codes,
    odds: float,
    costs: Floats,
    steps: int,
    words: Codes,
    scores: NDArray[np.float64],
    word: Codes,
    distances: Codes,
    votes: Floats,
    factors: Floats,
) -> None:
    """Replace each word by the best on a walk of so many steps from it, and give it its score.

    Each step makes the best change of one letter, even downhill unless that column has changed already.
    `farthest` is each window's distance from a word that it nowhere matches. A letter in the word divides the
    likelihood by its entry in `costs`. The last four arguments are room to work in.
    """
    width, letters = votes.shape
    for row in range(len(words)):
        for window in range(len(distances)):
            distances[window] = farthest[window]
        for column in range(width):
            word[column] = words[row, column]
            _retype(distances, codes, column, np.uint8(255), word[column])
        scores[row], changed = -math.inf, 0
        for _ in range(steps):
            score = _weigh_moves(codes, starts, distances, word, odds, votes, factors)
            best, place, new = 0.0, -1, 0
            for column in range(width):
                score -= math.log(costs[word[column]])
                for letter in range(letters):
                    factor = factors[column, letter] * (costs[word[column]] / costs[letter])
                    if factor > best and letter != word[column] and (factor > 1 or not changed >> column & 1):
                        best, place, new = factor, column, letter
            if score > scores[row]:
                scores[row] = score
                for column in range(width):
                    words[row, column] = word[column]
            if place < 0:
                break
            _retype(distances, codes, place, word[place], np.uint8(new))
            word[place] = new
            changed |= 1 << place
