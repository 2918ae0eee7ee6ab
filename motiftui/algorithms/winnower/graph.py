"""The graph whose vertices are windows and whose edges join similar windows of different sequences."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.algorithms.winnower.kernels import find_clique, link, winnow
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.runtime.context import Context

Indices = NDArray[np.int64]

_STRIDE = 8  # vertices to a task; a multiple of 8, so that no two tasks share a byte of `alive`
_CLIQUE_STEPS = 2_000_000


class Graph:
    """A word is one vertex however often its sequence repeats it."""

    def __init__(self, windows: WordWindows, mismatches: int, quorum: int, context: Context) -> None:
        self._windows, self._context, self._limit = windows, context, 2 * mismatches
        self._max_missing = len(windows.sequences) - quorum
        spellings = windows.words.view(f"S{windows.width}").ravel()
        distinct = [
            start + np.sort(np.unique(spellings[start:end], return_index=True)[1])
            for start, end in zip(windows.offsets[:-1], windows.offsets[1:], strict=True)
        ]
        self._parts = offsets_of(np.array([-(-len(rows) // 64) for rows in distinct]))
        # The row of `windows.words` for each vertex, or -1 for the padding at the end of a part.
        self._rows = np.concatenate([np.pad(rows, (0, -len(rows) % 64), constant_values=-1) for rows in distinct])
        self._columns = np.ascontiguousarray(windows.words[self._rows].T)
        self._alive = np.packbits(self._rows >= 0, bitorder="little").view(np.uint64)
        self._edges = np.zeros((len(self._rows), len(self._alive)), np.uint64)
        self.edge_count = 0

    def vertices(self) -> Indices:
        """Those left."""
        return np.flatnonzero(np.unpackbits(self._alive.view(np.uint8), bitorder="little"))

    def mask_removed(self) -> SequenceSet:
        """The sequences, with every letter masked that no vertex left covers."""
        windows, sequences = self._windows, self._windows.sequences
        starts = windows.starts[self._rows[self.vertices()] // windows.strand_count]
        covered = (starts[:, None] + np.arange(windows.width)).ravel()
        codes = np.full_like(sequences.codes, sequences.alphabet.unknown)
        codes[covered] = sequences.codes[covered]
        return sequences.with_codes(codes)

    def add_edges(self) -> Iterator[float]:
        """Make the edges, yielding the share done."""
        sequence_of = np.repeat(np.arange(len(self._parts) - 1), np.diff(self._parts)).tolist()

        def link_block(block: int) -> int:
            return link(self._columns, self._parts, sequence_of[block], block, self._limit, self._alive, self._edges)

        ends = 0
        for done, made in enumerate(self._context.map(link_block, range(len(sequence_of))), 1):
            ends += made
            yield done / len(sequence_of)
        self.edge_count = ends // 2

    def winnow(self, level: int) -> Iterator[tuple[int, float]]:
        """Remove what is not extendable at this level until all is, yielding the round and the share of it done."""

        def winnow_stride(first: int) -> int:
            return winnow(self._edges, self._alive, self._parts, self._max_missing, level, first, first + _STRIDE)

        number, before, after = 0, None, (2 * self.edge_count, len(self.vertices()))
        while after != before:
            number, before, ends = number + 1, after, 0
            strides = np.unique(self.vertices() // _STRIDE * _STRIDE).tolist()
            for done, left in enumerate(self._context.map(winnow_stride, strides), 1):
                ends += left
                yield number, done / len(strides)
            after = ends, len(self.vertices())
        self.edge_count = after[0] // 2

    def find_cliques(self, report_progress: Callable[[], None]) -> list[Indices] | None:
        """Cliques of quorum size or more that cover every vertex that is in one; other vertices are removed.

        None if the graph is still too dense to search, and then some vertices that are in no clique stay.
        """
        cliques, steps = [], _CLIQUE_STEPS
        covered = np.zeros(len(self._rows), bool)
        members = np.empty(len(self._parts) - 1, np.int64)
        for vertex in self.vertices().tolist():
            if covered[vertex]:
                continue
            steps = find_clique(self._edges, self._alive, self._parts, self._max_missing, vertex, steps, members)
            if steps <= 0:
                return None
            clique = np.sort(np.append(members[members >= 0], vertex))
            if len(clique) >= len(members) - self._max_missing:
                cliques.append(clique)
                covered[clique] = True
            else:
                self._alive.view(np.uint8)[vertex >> 3] ^= 1 << (vertex & 7)
            report_progress()
        return cliques
