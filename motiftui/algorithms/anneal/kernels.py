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
def _update_distances(distances: Codes, codes: Codes, column: int, old: np.uint8, new: np.uint8) -> None:
    """Bring each window's Hamming distance up to date, after one letter of the word has changed."""
    for window in range(len(distances)):
        code = codes[np.uint64(window + column)]
        distances[window] += np.uint8(code == old) - np.uint8(code == new)


@kernel
def _score_moves(
    codes: Codes, starts: Integers, distances: Codes, word: Codes, odds: float, letter_weights: Floats, factors: Floats
) -> float:
    """The word's log likelihood, unnormalised. It sums ln(sum over windows of odds ** -distance) over the sequences.

    `factors`, of shape (width, letters), gets what each change of one letter multiplies the likelihood by.
    """
    width, letters = letter_weights.shape
    factors.fill(1)
    letter_weights.fill(0)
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
                    letter_weights[column, codes[np.uint64(window + column)]] += weight
        product *= mass
        total += int(nearest)
        gained, lost = (odds - 1) / mass, (1 - 1 / odds) / mass
        for column in range(width):
            kept = 1 - lost * letter_weights[column, word[column]]
            for letter in range(letters):
                factors[column, letter] *= kept + gained * letter_weights[column, letter]
                letter_weights[column, letter] = 0
    return math.log(product) - total * math.log(odds)


@kernel
def tabu_search(
    codes: Codes,
    starts: Integers,
    max_distances: Codes,
    odds: float,
    normalisers: Floats,
    steps: int,
    words: Codes,
    scores: NDArray[np.float64],
    word: Codes,
    distances: Codes,
    letter_weights: Floats,
    factors: Floats,
) -> None:
    """Replace each word by the best on a walk of so many steps from it, and give it its score.

    Each step makes the best change of one letter, even downhill unless that column has changed already.
    `max_distances` is each window's distance from a word that it nowhere matches. Each letter of the word
    divides the likelihood by its entry in `normalisers`. The last four arguments are scratch.
    """
    width, letters = letter_weights.shape
    for row in range(len(words)):
        for window in range(len(distances)):
            distances[window] = max_distances[window]
        for column in range(width):
            word[column] = words[row, column]
            _update_distances(distances, codes, column, np.uint8(255), word[column])
        scores[row], changed = -math.inf, 0
        for _ in range(steps):
            score = _score_moves(codes, starts, distances, word, odds, letter_weights, factors)
            best, place, new = 0.0, -1, 0
            for column in range(width):
                score -= math.log(normalisers[word[column]])
                for letter in range(letters):
                    factor = factors[column, letter] * (normalisers[word[column]] / normalisers[letter])
                    if factor > best and letter != word[column] and (factor > 1 or not changed >> column & 1):
                        best, place, new = factor, column, letter
            if score > scores[row]:
                scores[row] = score
                for column in range(width):
                    words[row, column] = word[column]
            if place < 0:
                break
            _update_distances(distances, codes, place, word[place], np.uint8(new))
            word[place] = new
            changed |= 1 << place
