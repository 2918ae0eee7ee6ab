"""Two ways to find the words of least total distance.

Threads share the least total so far. Which worse words a search yields depends on their timing, but every optimal
word is always among them.
"""

from collections.abc import Iterator
from threading import Lock

import numpy as np

from motiftui.algorithms.common.exhaustive.blocks import Blocks
from motiftui.algorithms.common.exhaustive.strategies import (
    CAPACITY,
    Task,
    extend_prefix,
    requeue_blocks,
    split_by_prefix,
    split_range,
)
from motiftui.algorithms.common.words.objectives import Objective
from motiftui.algorithms.common.words.windows import Words
from motiftui.algorithms.median.cost import widest_radius
from motiftui.algorithms.median.kernels import bounded_walk

_GUESS_CELLS = 2e7  # words x letters of the set spent on a first bound


class BoundedSearch:
    """Holds the least total distance so far, which starts from a local search."""

    def __init__(self, objective: Objective) -> None:
        self.objective, self.windows = objective, objective.windows
        self._lock = Lock()
        starts = self.windows.starts[:: 1 + int(len(self.windows.starts) ** 2 / _GUESS_CELLS)]
        guesses = self.windows.codes[starts[:, None] + np.arange(self.windows.width)]
        guesses = objective.improve(guesses[np.argsort(objective.costs(guesses))[:2]])
        self.bound = int(objective.costs(guesses).min())

    def keep_best(self, words: Words) -> Words:
        """Those that meet the bound, once they have lowered it."""
        totals = np.floor(self.objective.costs(words))
        with self._lock:
            self.bound = bound = int(totals.min(initial=self.bound))
        return words[totals == bound]


class BlockSearch(BoundedSearch):
    """A word's total distance is the number of pairs of a sequence and a radius that it misses."""

    def __init__(self, objective: Objective) -> None:
        super().__init__(objective)
        self._blocks = Blocks(self.windows)
        shape, counts = self.windows.sequences.shape, self.windows.counts.tolist()
        self._radii = range(widest_radius(shape, self.windows.width, counts) + 1)

    def make_tasks(self, task_count: int) -> Iterator[Task]:
        return split_range(self._blocks.count, task_count)

    def search(self, task: Task) -> tuple[Words, list[Task]]:
        words, rest = self._blocks.search(task.span, self._radii, self.bound)
        return self.keep_best(words), requeue_blocks(rest, self._blocks.count)


class PrefixSearch(BoundedSearch):
    """`shorter[k]` is the least total distance of any k letters, which bounds what the rest of a word must add."""

    def __init__(self, objective: Objective, shorter: list[int]) -> None:
        super().__init__(objective)
        self._rest, self._size = np.array(shorter), self.windows.sequences.alphabet.size

    def make_tasks(self, task_count: int) -> Iterator[Task]:
        return split_by_prefix(self._size, max(self.windows.width - 3, 0), task_count)

    def search(self, task: Task) -> tuple[Words, list[Task]]:
        (letters, invalid, sequence_of), width = self.windows.tiles, self.windows.width
        levels, nearest = np.empty((width + 1) * invalid.size, np.uint8), np.empty(len(self.windows.counts), np.uint8)
        prefix, found = np.array(task.prefix, np.uint8), np.empty((CAPACITY, width), np.uint8)
        count = bounded_walk(
            letters, invalid, sequence_of, self._size, prefix, self._rest, self.bound, levels, nearest, found
        )
        if count > CAPACITY:
            return found[:0], extend_prefix(task, self._size)
        return self.keep_best(found[:count]), []
