"""The dynamic programme: a table for each node, built from its children's one at a time.

An entry stands for all choices of words below the node that have the same ancestors and the same score, and links to
the pairs of entries that it came from. With losses, each leaf also has an entry for no word, and an entry keeps only
the choices that span most.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.footprinter.labels import Integers, Words
from motiftui.algorithms.footprinter.pairs import PairFinder
from motiftui.model.sequences import offsets_of, ranges
from motiftui.model.sets.tree import Tree

Floats = NDArray[np.float64]

_TOLERANCE = 1e-9


class MutationModel(Protocol):
    """What a mutation is, and how ancestors are written as rows."""

    limit: int
    finder: PairFinder
    lengths: range
    absent_row: Integers

    def leaf_rows(self, labels: Integers) -> Integers: ...
    def find_close_pairs(
        self, left: Integers, left_scores: Integers, right: Integers, right_scores: Integers, first_only: bool
    ) -> Integers: ...
    def join(
        self, left: Integers, right: Integers, scores: Integers, children_left: int
    ) -> tuple[Integers, Integers]: ...
    def root_costs(self, rows: Integers) -> Integers: ...


@dataclass(frozen=True, eq=False)
class Table:
    """Entries in order of score."""

    rows: Integers
    scores: Integers
    spans: Floats  # as a share of the tree, up to the node
    branches: Integers  # the node's children that have a word: 0, 1, or 2 for more
    choice_counts: Floats  # two columns: the choices of words, and those that are their own reverse complement
    link_counts: Integers
    links: Integers  # a pair of entries in `parts`; at a leaf, a word or -1
    parts: tuple["Table", ...] = ()
    record: int = -1

    def __len__(self) -> int:
        return len(self.scores)

    def take(self, chosen: Integers) -> "Table":
        links = self.links[ranges(offsets_of(self.link_counts)[chosen], self.link_counts[chosen])]
        return replace(
            self,
            rows=self.rows[chosen],
            scores=self.scores[chosen],
            spans=self.spans[chosen],
            branches=self.branches[chosen],
            choice_counts=self.choice_counts[chosen],
            link_counts=self.link_counts[chosen],
            links=links,
        )


class SubstringParsimony:
    """Sankoff's algorithm over words, with the bounds of Blanchette, Schwikowski and Tompa (2002)."""

    def __init__(self, tree: Tree, words: list[Words], model: MutationModel, least_spans: list[float] | None) -> None:
        self.tree, self.words, self.model = tree, words, model
        self.losses = least_spans is not None
        self.least_spans = np.array(least_spans or [0.0] * (model.limit + 1)) - _TOLERANCE
        self.shares = np.array(tree.lengths) / sum(tree.lengths)

    def solve(self) -> Iterator[Table]:
        """For each node that is the last common ancestor of solutions, their entries, with their final scores."""
        tables: list[Table] = []
        inside: list[float] = []  # the share of the tree under each node
        for node, children in enumerate(self.tree.children):
            self.model.finder.fraction = 0.8 * node / len(self.tree)
            inside.append(0.0)
            table = self._empty_table() if children else self._leaf_table(self.tree.records[node])
            for done, child in enumerate(children, 1):
                inside[node] += inside[child] + self.shares[child]
                below = tables[child]
                below = replace(below, spans=below.spans + self.shares[child] * (below.branches > 0))
                table = self._join_tables(table, below, len(children) - done, 1 - inside[node])
            is_root = node == len(self.tree) - 1
            tables.append(table if self.losses or is_root else self._apply_parent_bound(table, node))
            self.model.finder.report_progress(len(table))
            if children and (self.losses or is_root):
                scores = table.scores + self.model.root_costs(table.rows)
                enough = table.spans >= self.least_spans.take(scores, mode="clip")
                chosen = np.flatnonzero((table.branches == 2) & (scores <= self.model.limit) & enough)
                yield replace(table, scores=scores).take(chosen)

    def _empty_table(self) -> Table:
        zero = np.zeros(1, np.int64)
        return Table(self.model.absent_row, zero, np.zeros(1), zero, np.ones((1, 2)), zero + 1, zero[:, None] - 1)

    def _leaf_table(self, record: int) -> Table:
        words = self.words[record]
        links, rows = np.arange(len(words)), self.model.leaf_rows(words.labels)
        choice_counts = np.ones((len(words), 2))
        choice_counts[:, 1] = words.reverse_complements == links
        if self.losses:  # the entry for no word comes first
            links = np.append(-1, links)
            rows = np.vstack([self.model.absent_row, rows])
            choice_counts = np.vstack([np.ones(2), choice_counts])
        zeros = np.zeros(len(links), np.int64)
        return Table(
            rows,
            zeros,
            np.zeros(len(links)),
            zeros + (links >= 0),
            choice_counts,
            zeros + 1,
            links[:, None],
            record=record,
        )

    def _join_tables(self, left: Table, right: Table, children_left: int, outside: float) -> Table:
        """The sibling bound keeps only close pairs; the span bound, only those that the rest of the tree can save."""
        model = self.model
        pairs = model.find_close_pairs(left.rows, left.scores, right.rows, right.scores, False)
        model.finder.check_memory(len(pairs), left.rows.shape[1] + right.rows.shape[1])
        left_indices, right_indices = pairs.T
        rows, scores = model.join(
            left.rows[left_indices],
            right.rows[right_indices],
            left.scores[left_indices] + right.scores[right_indices],
            children_left,
        )
        spans = left.spans[left_indices] + right.spans[right_indices]
        branches = np.minimum(left.branches[left_indices] + (right.branches[right_indices] > 0), 2)
        easiest = np.minimum.accumulate(self.least_spans[::-1])[::-1]
        alive = (scores <= model.limit) & (spans + outside >= easiest.take(scores, mode="clip"))
        alive = np.flatnonzero(alive | (branches == 0))
        keys = np.column_stack([rows[alive], 3 * scores[alive] + branches[alive]])
        order = np.lexsort(keys.T)
        keys, alive = keys[order], alive[order]
        is_first = np.diff(keys, axis=0, prepend=-1).any(axis=1)
        entries, firsts = np.cumsum(is_first) - 1, alive[is_first]
        widest = np.maximum.reduceat(spans[alive], np.flatnonzero(is_first))
        kept = spans[alive] >= widest[entries] - _TOLERANCE
        links, counts = pairs[alive[kept]], np.bincount(entries[kept], minlength=len(firsts))
        choice_counts = np.minimum(left.choice_counts[links[:, 0]] * right.choice_counts[links[:, 1]], 1e100)
        choice_counts = np.add.reduceat(choice_counts, offsets_of(counts)[:-1])
        return Table(
            rows[firsts], scores[firsts], widest, branches[firsts], choice_counts, counts, links, (left, right)
        )

    def _apply_parent_bound(self, table: Table, node: int) -> Table:
        """The parent bound: an entry must be close to some word of the farthest species outside its subtree."""
        distances, inside = self.tree.distances(node), {-1, *self.tree.below[node]}
        outside = [(distances[leaf], record) for leaf, record in enumerate(self.tree.records) if record not in inside]
        farthest_leaf = self._leaf_table(max(outside)[1])
        pairs = self.model.find_close_pairs(table.rows, table.scores, farthest_leaf.rows, farthest_leaf.scores, True)
        return table.take(np.flatnonzero(np.bincount(pairs[:, 0])))


def trace_back(table: Table, entries: Integers, ranks: Integers, most: int, words: NDArray[np.int32]) -> None:
    """Write each species' word in the choice of that rank within each entry. Ranks must be below `most`."""
    pending = [(table, entries, ranks)]
    while pending:
        table, entries, ranks = pending.pop()
        if table.record >= 0:
            words[:, table.record] = table.links[entries, 0]
        elif table.parts:
            left, right = (
                np.minimum(part.choice_counts[table.links[:, side], 0], most).astype(np.int64)
                for side, part in enumerate(table.parts)
            )
            before = offsets_of(np.minimum(left * right, most))
            ranks = ranks + before[offsets_of(table.link_counts)[entries]]
            links = np.searchsorted(before, ranks, side="right") - 1
            halves = np.divmod(ranks - before[links], right[links])
            pending += zip(table.parts, table.links[links].T, halves, strict=True)
