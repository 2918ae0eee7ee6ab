"""Viterbi's algorithm on a chain of motifs and spacers."""

from typing import Any

import numpy as np

from motiftui.kernels.jit import kernel

# Columns of the transitions, in bits: through the element, past it, and round the spacer that follows it.
ENTER, SKIP, LOOP = range(3)


@kernel
def viterbi(codes: Any, weights: Any, rows: Any, transitions: Any, best: Any, traceback: Any, starts: Any) -> float:
    """The best path's score. Element e has weights from `rows[e]` to `rows[e + 1]`, and starts at `starts[e]` or -1.

    `best` has two rows and `traceback` one for each element, all longer than the sequence.
    """
    length = len(codes)
    for position in range(length + 1):
        best[0, position] = 0.0
    for element in range(len(starts)):
        before, after = best[element % 2], best[1 - element % 2]
        element_weights = weights[rows[element] : rows[element + 1]]
        enter, skip, loop = transitions[element, ENTER], transitions[element, SKIP], transitions[element, LOOP]
        score = -np.inf
        for position in range(length + 1):
            score, move = score + loop, LOOP
            if before[position] + skip > score:
                score, move = before[position] + skip, SKIP
            if position >= len(element_weights):
                through = before[position - len(element_weights)] + enter
                window = codes[position - len(element_weights) : position]
                for column in range(len(element_weights)):
                    through += element_weights[column, window[column]]
                if through > score:
                    score, move = through, ENTER
            after[position], traceback[element, position] = score, move
    position = length
    for element in range(len(starts) - 1, -1, -1):
        while traceback[element, position] == LOOP:
            position -= 1
        starts[element] = -1
        if traceback[element, position] == ENTER:
            position -= rows[element + 1] - rows[element]
            starts[element] = position
    return best[len(starts) % 2, length]
