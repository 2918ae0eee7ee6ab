"""Table entries under substitutions, insertions and deletions, where the ancestors' labels are listed."""

import numpy as np

from motiftui.algorithms.footprinter.edit_kernels import (
    CHILD_SHIFT,
    COST_SHIFT,
    INFINITE_COST,
    LABEL_MASK,
    find_close_labels,
    list_ancestors,
)
from motiftui.algorithms.footprinter.labels import LENGTH_SHIFT, Integers
from motiftui.algorithms.footprinter.pairs import PairFinder

_CHUNK_ROWS = 5000


class EditModel:
    """A row holds an ancestor's useful labels, padded with zeros. The motif's first ancestor has the full width.

    While a node has children to come, the row holds its children's labels instead, and their scores are just summed.
    """

    def __init__(self, width: int, limit: int, finder: PairFinder) -> None:
        self.width, self.limit, self.finder = width, limit, finder
        self.lengths = range(width - limit, width + limit + 1)
        self.absent_row = np.zeros((1, 1), np.int64)

    def leaf_rows(self, labels: Integers) -> Integers:
        return labels[:, None]

    def find_close_pairs(
        self, left: Integers, left_scores: Integers, right: Integers, right_scores: Integers, first_only: bool
    ) -> Integers:
        left_indices, labels, costs = _last_child_items(left, left_scores)
        right_indices, their_labels, their_costs = _last_child_items(right, right_scores)
        near = self.finder.find_pairs(
            find_close_labels, labels, self.limit - costs, their_labels, their_costs, first_only
        )
        keys = [left_indices[near[:, 0]] * len(right) + right_indices[near[:, 1]]]
        keys += [left_index * len(right) + np.arange(len(right)) for left_index in np.flatnonzero(left[:, 0] == 0)]
        keys += [np.arange(len(left)) * len(right) + right_index for right_index in np.flatnonzero(right[:, 0] == 0)]
        ordered = np.sort(np.concatenate(keys))
        return np.stack(np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], max(len(right), 1)), axis=1)

    def join(self, left: Integers, right: Integers, scores: Integers, children_left: int) -> tuple[Integers, Integers]:
        """The rows and scores with one more child. A score above the limit means no entry."""
        self.finder.check_memory(len(left), 3 * (left.shape[1] + right.shape[1]))
        child = (left[:, :1] >> CHILD_SHIFT) + (left[:, :1] > 0)
        rows = _sort_items(np.hstack([left, np.where(right > 0, right | child << CHILD_SHIFT, 0)]))
        joined = np.flatnonzero(rows[:, 0] >> CHILD_SHIFT)
        chunks = [joined[start : start + _CHUNK_ROWS] for start in range(0, len(joined), _CHUNK_ROWS)]
        scores = scores.copy()
        outcomes = self.finder.context.map(lambda chunk: self._find_ancestors(rows[chunk], scores[chunk]), chunks)
        parents = []
        for chunk, (found, added) in zip(chunks, outcomes, strict=True):
            scores[chunk] += np.where(added == INFINITE_COST, INFINITE_COST, 0) if children_left else added
            parents.append(found)
            self.finder.report_progress()
        if children_left:
            return rows, scores
        rows = np.pad(rows, [(0, 0), (0, max([0, *(found.shape[1] - rows.shape[1] for found in parents)]))])
        rows[joined] = 0
        for chunk, found in zip(chunks, parents, strict=True):
            rows[chunk, : found.shape[1]] = found
        return _sort_items(rows), scores

    def root_costs(self, rows: Integers) -> Integers:
        costs = (rows >> COST_SHIFT & 3) + np.abs(((rows & LABEL_MASK) >> LENGTH_SHIFT) - self.width)
        return np.where(rows > 0, costs, INFINITE_COST).min(axis=1)

    def _find_ancestors(self, rows: Integers, scores: Integers) -> tuple[Integers, Integers]:
        added, columns = np.empty(len(rows), np.int64), 16
        while True:
            found = np.zeros((len(rows), columns), np.int64)
            needed = list_ancestors(rows, self.limit - scores, self.width, found, added)
            if needed <= columns:
                return found[:, :needed].copy(), added
            columns = needed


def _sort_items(rows: Integers) -> Integers:
    """Items in falling order, so that equal entries are equal rows, and the last child comes first."""
    return -np.sort(-rows, axis=1)[:, : np.count_nonzero(rows, axis=1).max(initial=1)]


def _last_child_items(rows: Integers, scores: Integers) -> tuple[Integers, Integers, Integers]:
    """The row, label and whole cost of each item from the last child, in order of cost."""
    owners, columns = np.nonzero((rows > 0) & (rows >> CHILD_SHIFT == rows[:, :1] >> CHILD_SHIFT))
    items = rows[owners, columns]
    costs = scores[owners] + (items >> COST_SHIFT & 3)
    order = np.argsort(costs, kind="stable")
    return owners[order], (items[order] & LABEL_MASK)[None], costs[order]
