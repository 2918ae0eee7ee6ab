"""Running a kernel that finds close pairs, in chunks, on all threads and within a memory limit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from motiftui.algorithms.footprinter.labels import Integers
from motiftui.algorithms.footprinter.spec import CURE
from motiftui.model.errors import InputError
from motiftui.runtime.context import Context

_COMPARISONS = 20_000_000  # in one chunk
_ROWS = 20_000


@dataclass
class PairFinder:
    context: Context
    most_cells: float  # of the pairs' rows together
    fraction: float = 0.0  # of the search, for its progress

    def find_pairs(
        self,
        kernel: Callable[..., int],
        left: Integers,
        budgets: Integers,
        right: Integers,
        scores: Integers,
        *rest: Any,
    ) -> Integers:
        """Rows of a left and a right index. The entries are columns, and the right ones are in order of score."""
        firsts = np.searchsorted(scores, np.arange(budgets.max(initial=0) + 2))
        right = np.ascontiguousarray(right)
        costs = np.cumsum(firsts[np.maximum(budgets + 1, 0)] + _COMPARISONS // _ROWS)
        cuts = np.flatnonzero(np.diff(costs // _COMPARISONS, prepend=-1)).tolist()

        def search(chunk: slice) -> Integers:
            inputs = np.ascontiguousarray(left[:, chunk]), budgets[chunk], right, firsts, *rest
            pairs = np.empty((8 * _ROWS, 2), np.int64)
            count = kernel(*inputs, pairs)
            if count > len(pairs):
                self.check_memory(count)
                pairs = np.empty((count, 2), np.int64)
                kernel(*inputs, pairs)
            return pairs[:count] + np.array([chunk.start, 0])

        found, total = [np.empty((0, 2), np.int64)], 0
        for pairs in self.context.map(search, map(slice, cuts, [*cuts[1:], len(budgets)])):
            found.append(pairs)
            total += len(pairs)
            self.check_memory(total)
            self.report_progress()
        return np.concatenate(found)

    def report_progress(self, entries: int | None = None) -> None:
        self.context.report.progress(self.fraction, "joining subtrees", score=entries)

    def check_memory(self, pairs: int, columns: int = 0) -> None:
        if pairs * (columns + 10) > self.most_cells:
            raise InputError(
                f"So many windows are similar that the search would run out of memory. {CURE}, or use --force."
            )
