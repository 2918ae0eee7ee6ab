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
from motiftui.model.tree import Tree

Floats = NDArray[np.float64]

_TIE = 1e-9


class Model(Protocol):
    """What a mutation is, and how ancestors are written as rows."""

    limit: int
    finder: PairFinder
    lengths: range
    nothing: Integers

    def leaves(self, labels: Integers) -> Integers: ...
    def close(
        self, left: Integers, left_scores: Integers, right: Integers, right_scores: Integers, any_one: bool
    ) -> Integers: ...
    def join(self, left: Integers, right: Integers, scores: Integers, to_come: int) -> tuple[Integers, Integers]: ...
    def root_costs(self, rows: Integers) -> Integers: ...


@dataclass(frozen=True, eq=False)
class Table:
    """Entries in order of score."""

    rows: Integers
    scores: Integers
    spans: Floats  # as a share of the tree, up to the node
    branches: Integers  # the node's children that have a word: 0, 1, or 2 for more
    ways: Floats  # two columns: the choices of words, and those that are their own reverse complement
    link_counts: Integers
    links: Integers  # a pair of entries in `parts`; at a leaf, a word or -1
    parts: tuple["Table", ...] = ()
    record: int = -1

    def __len__(self) -> int:
        return len(self.scores)

    def take(self, chosen: Integers) -> "Table":
        links = self.links[ranges(offsets_of(self.link_counts)[chosen], self.link_counts[chosen])]
        columns = "rows", "scores", "spans", "branches", "ways", "link_counts"
        return replace(self, links=links, **{name: getattr(self, name)[chosen] for name in columns})


class Programme:
    def __init__(self, tree: Tree, words: list[Words], model: Model, least_spans: list[float] | None) -> None:
        self.tree, self.words, self.model = tree, words, model
        self.losses = least_spans is not None
        self.least_spans = np.array(least_spans or [0.0] * (model.limit + 1)) - _TIE
        self.shares = np.array(tree.lengths) / sum(tree.lengths)

    def solutions(self) -> Iterator[Table]:
        """For each node that is the last common ancestor of solutions, their entries, with their final scores."""
        tables: list[Table] = []
        inside: list[float] = []  # the share of the tree under each node
        for node, children in enumerate(self.tree.children):
            self.model.finder.fraction = 0.8 * node / len(self.tree)
            inside.append(0.0)
            table = self._empty() if children else self._leaf(self.tree.records[node])
            for done, child in enumerate(children, 1):
                inside[node] += inside[child] + self.shares[child]
                below = tables[child]
                below = replace(below, spans=below.spans + self.shares[child] * (below.branches > 0))
                table = self._joined(table, below, len(children) - done, 1 - inside[node])
            is_root = node == len(self.tree) - 1
            tables.append(table if self.losses or is_root else self._reaching_outside(table, node))
            self.model.finder.tick(len(table))
            if children and (self.losses or is_root):
                scores = table.scores + self.model.root_costs(table.rows)
                enough = table.spans >= self.least_spans.take(scores, mode="clip")
                chosen = np.flatnonzero((table.branches == 2) & (scores <= self.model.limit) & enough)
                yield replace(table, scores=scores).take(chosen)

    def _empty(self) -> Table:
        zero = np.zeros(1, np.int64)
        return Table(self.model.nothing, zero, np.zeros(1), zero, np.ones((1, 2)), zero + 1, zero[:, None] - 1)

    def _leaf(self, record: int) -> Table:
        words = self.words[record]
        links = np.arange(-self.losses, len(words))
        rows = np.vstack([self.model.nothing[: int(self.losses)], self.model.leaves(words.labels)])
        ways = np.ones((len(links), 2))
        ways[int(self.losses) :, 1] = words.opposite == np.arange(len(words))
        zeros = np.zeros(len(links), np.int64)
        return Table(
            rows, zeros, np.zeros(len(links)), zeros + (links >= 0), ways, zeros + 1, links[:, None], record=record
        )

    def _joined(self, left: Table, right: Table, to_come: int, outside: float) -> Table:
        """The sibling bound keeps only close pairs; the span bound, only those that the rest of the tree can save."""
        model = self.model
        pairs = model.close(left.rows, left.scores, right.rows, right.scores, False)
        model.finder.check(len(pairs), left.rows.shape[1] + right.rows.shape[1])
        ones, others = pairs.T
        rows, scores = model.join(
            left.rows[ones], right.rows[others], left.scores[ones] + right.scores[others], to_come
        )
        spans = left.spans[ones] + right.spans[others]
        branches = np.minimum(left.branches[ones] + (right.branches[others] > 0), 2)
        easiest = np.minimum.accumulate(self.least_spans[::-1])[::-1]
        alive = (scores <= model.limit) & (spans + outside >= easiest.take(scores, mode="clip"))
        alive = np.flatnonzero(alive | (branches == 0))
        keys = np.column_stack([rows[alive], 3 * scores[alive] + branches[alive]])
        order = np.lexsort(keys.T)
        keys, alive = keys[order], alive[order]
        is_first = np.diff(keys, axis=0, prepend=-1).any(axis=1)
        entries, firsts = np.cumsum(is_first) - 1, alive[is_first]
        widest = np.maximum.reduceat(spans[alive], np.flatnonzero(is_first))
        kept = spans[alive] >= widest[entries] - _TIE
        links, counts = pairs[alive[kept]], np.bincount(entries[kept], minlength=len(firsts))
        ways = np.minimum(left.ways[links[:, 0]] * right.ways[links[:, 1]], 1e100)
        ways = np.add.reduceat(ways, offsets_of(counts)[:-1])
        return Table(rows[firsts], scores[firsts], widest, branches[firsts], ways, counts, links, (left, right))

    def _reaching_outside(self, table: Table, node: int) -> Table:
        """The parent bound: an entry must be close to some word of the farthest species outside its subtree."""
        distances, inside = self.tree.distances(node), {-1, *self.tree.below[node]}
        outside = [(distances[leaf], record) for leaf, record in enumerate(self.tree.records) if record not in inside]
        witness = self._leaf(max(outside)[1])
        pairs = self.model.close(table.rows, table.scores, witness.rows, witness.scores, True)
        return table.take(np.flatnonzero(np.bincount(pairs[:, 0])))


def trace(table: Table, entries: Integers, ranks: Integers, most: int, words: NDArray[np.int32]) -> None:
    """Write each species' word in the choice of that rank within each entry. Ranks must be below `most`."""
    unseen = [(table, entries, ranks)]
    while unseen:
        table, entries, ranks = unseen.pop()
        if table.record >= 0:
            words[:, table.record] = table.links[entries, 0]
        elif table.parts:
            left, right = (
                np.minimum(part.ways[table.links[:, side], 0], most).astype(np.int64)
                for side, part in enumerate(table.parts)
            )
            before = offsets_of(np.minimum(left * right, most))
            ranks = ranks + before[offsets_of(table.link_counts)[entries]]
            links = np.searchsorted(before, ranks, side="right") - 1
            halves = np.divmod(ranks - before[links], right[links])
            unseen += zip(table.parts, table.links[links].T, halves, strict=True)
