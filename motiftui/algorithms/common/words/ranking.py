"""Keeping the best of a stream of millions of words, on all threads."""

import math
import time
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from motiftui.algorithms.common.words.significance import Floats, WordScorer
from motiftui.algorithms.common.words.windows import Words
from motiftui.runtime.context import Context

_REPORT_SECONDS = 0.5  # between updates of the motifs to keep on cancel
KEPT_ON_CANCEL = 20


class BestWords:
    """The `limit` words of lowest cost among all that are added, and how many those were. Ties go by spelling."""

    def __init__(self, width: int, limit: int) -> None:
        self.limit = limit
        self.total = 0
        self._parts = [(np.empty((0, width), np.uint8), np.empty(0))]
        self._buffered = 0
        self._worst = math.inf

    def add(self, words: Words, costs: Floats) -> None:
        """The words must differ from one another and from those added before."""
        self.total += len(words)
        kept = costs <= self._worst
        if kept.any():
            self._parts.append((words[kept], costs[kept]))
            self._buffered += len(self._parts[-1][1])
        if self._buffered > 2 * self.limit + 1000:
            self.rank()

    def merge(self, other: "BestWords") -> None:
        words, costs = other.rank()
        self.add(words, costs)
        self.total += other.total - len(words)

    def rank(self) -> tuple[Words, Floats]:
        """The words kept and their costs, best first."""
        words, costs = (np.concatenate(column) for column in zip(*self._parts, strict=True))
        order = np.lexsort((words.view(f"S{words.shape[1]}").ravel(), costs))[: self.limit]
        self._parts, self._buffered = [(words[order], costs[order])], len(order)
        if len(order) == self.limit:
            self._worst = costs[order[-1]]
        return self._parts[0]


def rank_words(
    found: Iterable[tuple[Words, float]],
    scorer: WordScorer,
    limit: int,
    context: Context,
    stage: str,
    cost: Callable[[Words], Floats] | None = None,
    score: Callable[[float], float] = lambda cost: -cost,
) -> BestWords:
    """The best of batches of words, each given with its share of the work. By default the cost is the E-value."""
    best, done, last_report = BestWords(scorer.windows.width, limit), 0.0, -np.inf
    shown, matrix, lowest, due = None, None, np.inf, False
    measure = cost or scorer.log10_evalues

    def split_batches() -> Iterator[tuple[Words, float]]:
        for words, share in found:
            yield from ((batch, share * len(batch) / len(words)) for batch in scorer.split_batches(words))
            if not len(words):
                yield words, share

    def measure_batch(item: tuple[Words, float]) -> tuple[Words, Floats, float]:
        words, share = item
        costs = measure(words) if len(words) else np.empty(0)
        return words, costs, share

    for words, costs, share in context.map(measure_batch, split_batches()):
        best.add(words, costs)
        done += share
        if len(words):
            due = True
        if due and time.monotonic() >= last_report + _REPORT_SECONDS:
            words, costs = best.rank()
            leaders = words[:KEPT_ON_CANCEL]
            if shown is None or not np.array_equal(leaders, shown):
                motifs = scorer.motifs(leaders)
                context.report.found(motifs)
                shown, matrix, lowest = leaders, motifs[0].matrix, float(costs[0])
            last_report, due = time.monotonic(), False
        context.report.progress(min(done, 1.0), stage, score=None if shown is None else score(lowest), best=matrix)
    return best
