"""Running a kernel that finds close pairs, in pieces, on all threads and within a limit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from motiftui.algorithms.footprinter.labels import Integers
from motiftui.algorithms.footprinter.spec import CURE
from motiftui.model.errors import InputError
from motiftui.runtime.context import Context

_COMPARISONS = 20_000_000  # in one piece
_ROWS = 20_000


@dataclass
class PairFinder:
    context: Context
    most_cells: float  # of the pairs' rows together
    fraction: float = 0.0  # of the search, for its progress

    def pairs(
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

        def search(piece: slice) -> Integers:
            inputs = np.ascontiguousarray(left[:, piece]), budgets[piece], right, firsts, *rest
            pairs = np.empty((8 * _ROWS, 2), np.int64)
            count = kernel(*inputs, pairs)
            if count > len(pairs):
                self.check(count)
                kernel(*inputs, pairs := np.empty((count, 2), np.int64))
            return pairs[:count] + np.array([piece.start, 0])

        found, total = [np.empty((0, 2), np.int64)], 0
        for pairs in self.context.map(search, map(slice, cuts, [*cuts[1:], len(budgets)])):
            found.append(pairs)
            self.check(total := total + len(pairs))
            self.tick()
        return np.concatenate(found)

    def tick(self, entries: int | None = None) -> None:
        self.context.report.progress(self.fraction, "joining subtrees", score=entries)

    def check(self, pairs: int, columns: int = 0) -> None:
        if pairs * (columns + 10) > self.most_cells:
            raise InputError(f"So many windows are alike that the tables outgrow memory. {CURE}, or use --force.")
