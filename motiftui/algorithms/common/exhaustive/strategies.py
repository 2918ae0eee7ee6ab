"""The three ways to list every (l,d) motif. Each cuts the search into pieces, and does a piece on any thread."""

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
from motiftui.algorithms.common.exhaustive.text import aligned, joined_strands
from motiftui.algorithms.common.exhaustive.tuple_kernels import FIELDS, search_tuples
from motiftui.algorithms.common.exhaustive.walk_kernels import FULL, GROUP, START, walk, with_prefix
from motiftui.algorithms.common.words.windows import Words, WordWindows, is_canonical
from motiftui.kernels.simd.lanes import LANES
from motiftui.runtime.context import Context

_PIECE_SECONDS = 0.02
_FEWEST_PIECES = 16
CAPACITY = 1 << 16  # words from one piece, beyond which it is split


@dataclass(frozen=True)
class Piece:
    share: float  # of the whole search
    span: range = range(0)  # of blocks, or of first anchors
    prefix: tuple[int, ...] = ()  # that its words have
    part: int = 0  # which of so many parts of the second anchors
    parts: int = 1


class Strategy(Protocol):
    def pieces(self, wanted: int) -> Iterator[Piece]: ...

    def search(self, piece: Piece) -> tuple[Words, list[Piece]]:
        """The words found, and whatever is left of the piece because there were too many."""


class BlockSearch:
    def __init__(self, windows: WordWindows, mismatches: int, quorum: int) -> None:
        self._blocks, self._radii = Blocks(windows), range(mismatches, mismatches + 1)
        self._budget = int(np.count_nonzero(windows.counts)) - quorum

    def pieces(self, wanted: int) -> Iterator[Piece]:
        return spans(self._blocks.count, wanted)

    def search(self, piece: Piece) -> tuple[Words, list[Piece]]:
        words, rest = self._blocks.search(piece.span, self._radii, self._budget)
        return words, [Piece(len(rest) / self._blocks.count, rest)] if rest else []


class PrefixSearch:
    def __init__(self, windows: WordWindows, mismatches: int, quorum: int) -> None:
        self.text, self.mismatches, self.quorum = joined_strands(windows), mismatches, quorum
        self.width, self.size = windows.width, windows.sequences.alphabet.size
        groups = np.repeat(np.arange(len(self.text.counts)), self.text.counts)
        self.entries = groups << GROUP | self.text.starts << START | mismatches

    def pieces(self, wanted: int) -> Iterator[Piece]:
        # Every piece reads every window, which is wasted unless its prefix is short.
        return prefixes(self.size, min(self.width - 1, self.mismatches + 3), wanted)

    def search(self, piece: Piece) -> tuple[Words, list[Piece]]:
        prefix, found = np.array(piece.prefix, np.uint8), np.empty((CAPACITY, self.width), np.uint8)
        losses, slacks = np.zeros(self.width * self.size * LANES, np.uint8), np.zeros(self.width * LANES, np.uint8)
        word, frames = np.empty(self.width, np.uint8), np.empty((self.width, 3), np.int64)
        total = self.fill(piece, prefix, losses, slacks, word, frames, np.empty(self.size, np.int64), found)
        return (found[:total], []) if total != FULL else (found[:0], split(piece, self.size))

    def fill(self, piece: Piece, prefix: Words, *scratch: Any) -> int:
        entries = np.empty(len(self.entries), np.int64)
        count = with_prefix(self.text.codes, self.entries, prefix, entries)
        pool = np.empty(count * self.width + 1, np.int64)
        pool[:count] = entries[:count]
        return walk(self.text.codes, pool, 0, 0, count, self.quorum, self.mismatches, prefix, *scratch, 0, math.inf)


class TupleSearch(PrefixSearch):
    def __init__(self, windows: WordWindows, mismatches: int, quorum: int) -> None:
        super().__init__(windows, mismatches, quorum)
        codes = self.text.codes
        self._symbols = (codes[:-1] & 3) << 2 | codes[1:] & 3 if self.size <= PAIRED_LETTERS else codes

    def pieces(self, wanted: int) -> Iterator[Piece]:
        anchors = int(self.text.offsets[len(self.text.counts) - self.quorum + 1])
        parts = max(1, min(wanted // anchors, int(self.text.counts.max()))) if self.quorum > 1 else 1
        for piece in spans(anchors, wanted):
            yield from (replace(piece, share=piece.share / parts, part=part, parts=parts) for part in range(parts))

    def fill(self, piece: Piece, prefix: Words, *scratch: Any) -> int:
        # A part for each level's lists and for its banned windows, then the walk's. Little of it is ever touched.
        pool = np.empty((len(self.entries) + 1) * (2 * ANCHORS + 2 + self.width), np.int64)
        pool[: len(self.entries)] = self.entries
        lists = np.empty((ANCHORS + 1, len(self.text.counts), 2), np.int64)
        lists[0, :, 0], lists[0, :, 1] = self.text.offsets[:-1], self.text.offsets[1:]
        members = (255 * (np.arange(LANES) >> np.arange(ANCHORS)[:, None] & 1)).astype(np.uint8)
        registers = (self.width + 1) * max(self.size + 1, PAIRED_LETTERS**2 // 2)
        tables = aligned((ANCHORS + 1) * PARTS * registers * LANES, np.uint8).reshape(ANCHORS + 1, PARTS, -1)
        tables.fill(0)
        return search_tuples(
            self.text.codes, self._symbols, pool, lists, piece.span.start, piece.span.stop, piece.part, piece.parts,
            self.quorum, self.mismatches, members, tables, np.empty((ANCHORS + 1, FIELDS), np.int64), prefix, *scratch,
        )  # fmt: skip


STRATEGIES: dict[str, Callable[[WordWindows, int, int], Strategy]] = {
    "blocks": BlockSearch,
    "prefixes": PrefixSearch,
    "tuples": TupleSearch,
}


def spans(count: int, wanted: int) -> Iterator[Piece]:
    step = -(-count // wanted)
    for start in range(0, count, step):
        span = range(start, min(start + step, count))
        yield Piece(len(span) / count, span)


def prefixes(size: int, longest: int, wanted: int) -> Iterator[Piece]:
    length = min(longest, math.ceil(math.log(wanted, size)))
    return (Piece(size**-length, prefix=prefix) for prefix in product(range(size), repeat=length))


def split(piece: Piece, size: int) -> list[Piece]:
    return [replace(piece, share=piece.share / size, prefix=(*piece.prefix, letter)) for letter in range(size)]


def found_words(
    strategy: Strategy, seconds: float, both_strands: bool, context: Context
) -> Iterator[tuple[Words, float]]:
    """Each word once, in batches, each with the share of the search that it took. `seconds` is the expected cost."""
    fresh, left = strategy.pieces(max(_FEWEST_PIECES, int(seconds / _PIECE_SECONDS))), deque[Piece]()

    def pending() -> Iterator[Piece]:
        while piece := left.pop() if left else next(fresh, None):
            yield piece

    while True:
        for piece, (words, rest) in context.map(lambda piece: (piece, strategy.search(piece)), pending()):
            left.extend(rest)
            yield words[is_canonical(words)] if both_strands else words, piece.share - sum(each.share for each in rest)
        if not left:
            return
