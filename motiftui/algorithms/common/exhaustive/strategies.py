"""The three ways to list every (l,d) motif. Each cuts the search into tasks, which may run on any thread."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Protocol

import numpy as np

from motiftui.algorithms.common.exhaustive.blocks import Blocks
from motiftui.algorithms.common.exhaustive.sizes import ANCHORS
from motiftui.algorithms.common.exhaustive.slack_kernels import PAIRED_LETTERS, PARTS
from motiftui.algorithms.common.exhaustive.text import join_strands
from motiftui.algorithms.common.exhaustive.tuple_kernels import FIELDS, search_tuples
from motiftui.algorithms.common.exhaustive.walk_kernels import FULL, GROUP, START, filter_by_prefix, walk
from motiftui.algorithms.common.words.windows import Words, WordWindows, is_canonical
from motiftui.kernels.memory import allocate_aligned
from motiftui.kernels.simd.lanes import LANES
from motiftui.runtime.context import Context

_TASK_SECONDS = 0.02
_MIN_TASKS = 16
CAPACITY = 1 << 16  # words from one task, beyond which it is split


@dataclass(frozen=True)
class Task:
    share: float  # of the whole search
    span: range = range(0)  # of blocks, or of first anchors
    prefix: tuple[int, ...] = ()  # that its words have
    part: int = 0  # which of so many parts of the second anchors
    parts: int = 1


class Strategy(Protocol):
    def make_tasks(self, task_count: int) -> Iterator[Task]: ...

    def search(self, task: Task) -> tuple[Words, list[Task]]:
        """The words found, and whatever is left of the task because there were too many."""


class BlockSearch:
    def __init__(self, windows: WordWindows, mismatches: int, quorum: int) -> None:
        self._blocks, self._radii = Blocks(windows), range(mismatches, mismatches + 1)
        self._budget = int(np.count_nonzero(windows.counts)) - quorum

    def make_tasks(self, task_count: int) -> Iterator[Task]:
        return split_range(self._blocks.count, task_count)

    def search(self, task: Task) -> tuple[Words, list[Task]]:
        words, rest = self._blocks.search(task.span, self._radii, self._budget)
        return words, requeue_blocks(rest, self._blocks.count)


class PrefixSearch:
    def __init__(self, windows: WordWindows, mismatches: int, quorum: int) -> None:
        self.text, self.mismatches, self.quorum = join_strands(windows), mismatches, quorum
        self.width, self.size = windows.width, windows.sequences.alphabet.size
        groups = np.repeat(np.arange(len(self.text.counts)), self.text.counts)
        self.entries = groups << GROUP | self.text.starts << START | mismatches

    def make_tasks(self, task_count: int) -> Iterator[Task]:
        # Every task reads every window, which is wasted unless its prefix is short.
        return split_by_prefix(self.size, min(self.width - 1, self.mismatches + 3), task_count)

    def search(self, task: Task) -> tuple[Words, list[Task]]:
        prefix, found = np.array(task.prefix, np.uint8), np.empty((CAPACITY, self.width), np.uint8)
        losses, slacks = np.zeros(self.width * self.size * LANES, np.uint8), np.zeros(self.width * LANES, np.uint8)
        word, frames = np.empty(self.width, np.uint8), np.empty((self.width, 3), np.int64)
        total = self.fill(task, prefix, losses, slacks, word, frames, np.empty(self.size, np.int64), found)
        if total == FULL:
            return found[:0], extend_prefix(task, self.size)
        return found[:total], []

    def fill(self, task: Task, prefix: Words, *scratch: Any) -> int:
        entries = np.empty(len(self.entries), np.int64)
        count = filter_by_prefix(self.text.codes, self.entries, prefix, entries)
        pool = np.empty(count * self.width + 1, np.int64)
        pool[:count] = entries[:count]
        return walk(self.text.codes, pool, 0, 0, count, self.quorum, self.mismatches, prefix, *scratch, 0, math.inf)


class TupleSearch(PrefixSearch):
    def __init__(self, windows: WordWindows, mismatches: int, quorum: int) -> None:
        super().__init__(windows, mismatches, quorum)
        codes = self.text.codes
        self._symbols = codes
        if self.size <= PAIRED_LETTERS:
            self._symbols = (codes[:-1] & 3) << 2 | codes[1:] & 3

    def make_tasks(self, task_count: int) -> Iterator[Task]:
        anchors = int(self.text.offsets[len(self.text.counts) - self.quorum + 1])
        parts = max(1, min(task_count // anchors, int(self.text.counts.max()))) if self.quorum > 1 else 1
        for task in split_range(anchors, task_count):
            yield from (replace(task, share=task.share / parts, part=part, parts=parts) for part in range(parts))

    def fill(self, task: Task, prefix: Words, *scratch: Any) -> int:
        # A part for each level's lists and for its excluded windows, then the walk's. Little of it is ever touched.
        pool = np.empty((len(self.entries) + 1) * (2 * ANCHORS + 2 + self.width), np.int64)
        pool[: len(self.entries)] = self.entries
        lists = np.empty((ANCHORS + 1, len(self.text.counts), 2), np.int64)
        lists[0, :, 0], lists[0, :, 1] = self.text.offsets[:-1], self.text.offsets[1:]
        members = (255 * (np.arange(LANES) >> np.arange(ANCHORS)[:, None] & 1)).astype(np.uint8)
        registers = (self.width + 1) * max(self.size + 1, PAIRED_LETTERS**2 // 2)
        tables = allocate_aligned((ANCHORS + 1) * PARTS * registers * LANES, np.uint8).reshape(ANCHORS + 1, PARTS, -1)
        tables.fill(0)
        return search_tuples(
            self.text.codes, self._symbols, pool, lists, task.span.start, task.span.stop, task.part, task.parts,
            self.quorum, self.mismatches, members, tables, np.empty((ANCHORS + 1, FIELDS), np.int64), prefix, *scratch,
        )  # fmt: skip


STRATEGIES: dict[str, Callable[[WordWindows, int, int], Strategy]] = {
    "blocks": BlockSearch,
    "prefixes": PrefixSearch,
    "tuples": TupleSearch,
}


def split_range(count: int, task_count: int) -> Iterator[Task]:
    step = -(-count // task_count)
    for start in range(0, count, step):
        span = range(start, min(start + step, count))
        yield Task(len(span) / count, span)


def requeue_blocks(rest: range, count: int) -> list[Task]:
    """The task, if any, for the blocks that a search left undone, out of `count` in all."""
    if not rest:
        return []
    return [Task(len(rest) / count, rest)]


def split_by_prefix(size: int, longest: int, task_count: int) -> Iterator[Task]:
    length = min(longest, math.ceil(math.log(task_count, size)))
    return (Task(size**-length, prefix=prefix) for prefix in product(range(size), repeat=length))


def extend_prefix(task: Task, size: int) -> list[Task]:
    return [replace(task, share=task.share / size, prefix=(*task.prefix, letter)) for letter in range(size)]


def enumerate_words(
    strategy: Strategy, seconds: float, both_strands: bool, context: Context
) -> Iterator[tuple[Words, float]]:
    """Each word once, in batches, each with the share of the search that it took. `seconds` is the expected cost."""
    new_tasks, requeued = strategy.make_tasks(max(_MIN_TASKS, int(seconds / _TASK_SECONDS))), deque[Task]()

    def pending() -> Iterator[Task]:
        while task := requeued.pop() if requeued else next(new_tasks, None):
            yield task

    while True:
        for task, (words, rest) in context.map(lambda task: (task, strategy.search(task)), pending()):
            requeued.extend(rest)
            if both_strands:
                words = words[is_canonical(words)]
            yield words, task.share - sum(each.share for each in rest)
        if not requeued:
            return
