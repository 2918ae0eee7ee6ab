"""Starting points for EM, and the shifts that free a converged motif from the wrong phase."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.em.starts import MAX_SCREENED_WIDTH, StartScreen, SubstringSampler
from motiftui.algorithms.em.model import Estimates, OopsModel
from motiftui.model.matrices import CountMatrix
from motiftui.runtime.context import Context


def starting_counts(
    model: OopsModel, restarts: int, rng: np.random.Generator, context: Context
) -> Iterator[CountMatrix]:
    """The best substring of each of `restarts` random groups, after one iteration.

    A variable gap hides most sites from any one substring, so each block also starts alone, with the other blank.
    """
    windows, first = model.windows, model.blocks[0]
    letters = len(windows.sequences.codes)
    substrings = SubstringSampler(windows, windows, max(min(100_000_000 // letters, 20_000), restarts), rng)
    used = np.flatnonzero(model.used)
    yield CountMatrix(np.zeros(model.allowed.shape))  # the fixed columns alone

    def screen_substrings(columns: NDArray[np.int64], gap: int, groups: int) -> Iterator[CountMatrix]:
        palindrome = model.palindrome and len(columns) == len(used) <= MAX_SCREENED_WIDTH
        middle = max(len(columns) - MAX_SCREENED_WIDTH, 0) // 2
        columns = columns[middle : middle + MAX_SCREENED_WIDTH]
        spaced = np.where(columns >= first, columns + gap, columns)
        spaced -= spaced[0]
        rows = rng.permutation(substrings.of_width(int(spaced[-1]) + 1))
        if len(rows) == 0:
            return
        screen = StartScreen(windows, model.prior, spaced, "oops", palindrome)
        for (start,) in context.map(screen.best_starts, np.array_split(rows, min(groups, len(rows)))):
            counts = np.zeros(model.allowed.shape)
            counts[columns] = start.counts[spaced]
            yield CountMatrix(counts)

    gaps = np.unique(np.linspace(model.gaps[0], model.gaps[-1], 5).astype(int)).tolist() if len(model.gaps) else [0]
    for gap in gaps:
        yield from screen_substrings(used, gap, math.ceil(restarts / len(gaps)))
    if len(model.gaps) > 1:
        yield from screen_substrings(used[used < first], 0, restarts)
        yield from screen_substrings(used[used >= first], 0, restarts)


def shift_counts(model: OopsModel, estimates: Estimates) -> list[CountMatrix]:
    """The motif moved a little along the sequences: as a whole, and one block at a time."""
    moves = [(step,) * len(model.blocks) for step in (-1, 1, -2, 2, -3, 3)]
    if len(model.blocks) == 2:
        moves += [move for step in (-1, 1, -2, 2) for move in ((step, 0), (0, step))]
    blocks = np.split(estimates.matrix * len(model.windows.sequences), np.cumsum(model.blocks)[:-1])
    padded = [np.pad(block, ((3, 3), (0, 0))) for block in blocks]
    return [
        CountMatrix(
            np.concatenate([block[3 + step : len(block) - 3 + step] for block, step in zip(padded, move, strict=True)])
        )
        for move in moves
    ]
