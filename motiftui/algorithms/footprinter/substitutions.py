"""Table entries under substitutions alone.

Columns are then independent, so the best ancestors of some words are a set of letters for each column (Fitch 1971).
One entry stands for all those labels. Any other label costs the parent no less than the nearest of them does.
"""

import numpy as np

from motiftui.algorithms.footprinter.kernels import find_close_sets
from motiftui.algorithms.footprinter.labels import HIGH_SHIFT, PLANE_MASK, Integers
from motiftui.algorithms.footprinter.pairs import PairFinder


class SubstitutionModel:
    """A row holds two numbers: a bit for each column where A, or C, is best, and the same for G and T.

    While a node has children to come, more such pairs follow, with the letters that are within 1, 2, ... of the best.
    """

    def __init__(self, width: int, limit: int, finder: PairFinder) -> None:
        self.width, self.limit, self.finder = width, limit, finder
        self.lengths = range(width, width + 1)
        self._columns = (1 << width) - 1
        self.absent_row = np.full((1, 2), self._columns * (1 + (1 << 32)))  # the row of no species

    def leaf_rows(self, labels: Integers) -> Integers:
        low, high = labels & PLANE_MASK, labels >> HIGH_SHIFT & PLANE_MASK
        not_low, not_high = low ^ self._columns, high ^ self._columns
        return np.stack([not_low & not_high | (low & not_high) << 32, not_low & high | (low & high) << 32], axis=1)

    def find_close_pairs(
        self, left: Integers, left_scores: Integers, right: Integers, right_scores: Integers, first_only: bool
    ) -> Integers:
        budgets = self.limit - left_scores
        return self.finder.find_pairs(
            find_close_sets, left[:, :2].T, budgets, right.T, right_scores, self.width, first_only
        )

    def join(self, left: Integers, right: Integers, scores: Integers, children_left: int) -> tuple[Integers, Integers]:
        """The rows and scores with one more child. A score above the limit means no entry."""
        levels = min(children_left, self.limit) + 1
        self.finder.check_memory(len(left), 6 * levels)
        within = [left[:, 2 * level : 2 * level + 2] for level in range(left.shape[1] // 2)]
        within += [within[-1]] * levels
        shared = np.bitwise_or.reduce(within[0] & right, axis=1, keepdims=True)
        agreed = (shared | shared >> 32) & self._columns
        mask = agreed | agreed << 32
        rows = [
            mask & (within[level] & right | (within[level - 1] if level else 0))
            | ~mask & (within[level] | within[level + 1] & right)
            for level in range(levels)
        ]
        return np.hstack(rows), scores + self.width - np.bitwise_count(agreed[:, 0]).astype(np.int64)

    def root_costs(self, rows: Integers) -> Integers:
        return np.zeros(len(rows), np.int64)
