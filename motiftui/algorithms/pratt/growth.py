"""Pratt's first phase: patterns of single letters, grown one letter at a time. Only a beam of them is extended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.strand_text import StrandText
from motiftui.algorithms.pratt.kernels import count_holders, extend
from motiftui.algorithms.pratt.pattern import FLEXIBILITY_BITS, Component, Floats, Pattern, Places
from motiftui.algorithms.pratt.spec import MATCHES_PER_PATTERN, Parameters
from motiftui.model.sequences import offsets_of
from motiftui.runtime.context import Context

_PIECE = 500_000  # matches and extensions, in one task
_NARROWEST = 1 / 64  # of the beam, which halves at each letter
_KEPT = 8  # for each quorum and length: by information, and again by promise
_FLEXIBLE_NATS = 2.0

# A row of extensions. The last three columns are also a step of a pattern.
PARENT, LETTER, LEAST, FLEXIBILITY = range(4)


@dataclass(frozen=True, eq=False)
class Level:
    """Patterns with the same number of letters."""

    steps: Places  # [pattern, component, (letter, least gap, flexibility)]
    ends: NDArray[np.int32]
    offsets: Places

    def pattern(self, child: Places) -> Pattern:
        steps = [*self.steps[child[PARENT]].tolist(), child[LETTER:].tolist()]
        return tuple(Component(1 << letter, least, least + flexibility) for letter, least, flexibility in steps)


class Growth:
    def __init__(
        self, text: StrandText, background: Floats, quorums: list[int], parameters: Parameters, context: Context
    ) -> None:
        self.text, self.background, self.quorums = text, background, quorums
        self.parameters, self.context = parameters, context
        self.max_gap, self.most_flexible = parameters.gap_limits(text.sequences.shape)
        self.exhaustive = True

    def candidates(self, tick: Callable[[int], None]) -> dict[int, list[Pattern]]:
        """For each quorum, the patterns to refine: the most informative, then the most promising."""
        size = len(self.background)
        ends = [np.flatnonzero(self.text.codes == code).astype(np.int32) for code in range(size)]
        steps = np.zeros((size, 1, 3), np.int64)
        steps[:, 0, 0] = np.arange(size)
        level = Level(steps, np.concatenate(ends), offsets_of(np.array([len(each) for each in ends])))
        ranked: dict[int, list[tuple[float, float, Pattern]]] = {quorum: [] for quorum in self.quorums}
        while len(level.steps):
            length = level.steps.shape[1]
            beam = int(self.parameters.beam * max(0.5 ** (length - 1), _NARROWEST))
            parts = []
            extensions = (self.max_gap + 1) * (self.parameters.flexibility + 1) * size
            pieces = _pieces(np.diff(level.offsets) + extensions)
            for part in self.context.map(partial(self._extensions, level, beam), pieces):
                parts.append(part)
                tick(length)
            children, holders, promise, bits = map(np.concatenate, zip(*parts, strict=True))
            for quorum, index in self._leaders(holders, promise, bits):
                ranked[quorum].append((bits[index], promise[index], level.pattern(children[index])))
            level = self._next(level, children[np.argsort(-promise, kind="stable")], beam)
        chosen = {}
        for quorum, found in ranked.items():
            informative = sorted(found, key=lambda each: (-each[0], -each[1]))[: 2 * _KEPT]
            promising = sorted(found, key=lambda each: -each[1])[: 2 * _KEPT]
            chosen[quorum] = list(dict.fromkeys(pattern for _, _, pattern in informative + promising))
        return chosen

    def _extensions(self, level: Level, beam: int, piece: slice) -> tuple[Places, Places, Floats, Floats]:
        """Those that reach the lowest quorum and may yet be kept, with their support, promise and information."""
        text, steps, gaps = self.text, level.steps[piece], self.max_gap + 1
        counts = np.zeros((len(steps), len(self.background), (self.parameters.flexibility + 1) * gaps), np.int32)
        count_holders(text.codes, text.owners, level.ends, level.offsets[piece.start : piece.stop + 1], gaps, counts)
        letters, leasts, flexes = steps.transpose(2, 0, 1)
        flexibility, least = np.divmod(np.arange(counts.shape[2]), gaps)
        room = np.minimum(self.parameters.max_width - (leasts + flexes + 1).sum(axis=1) - 1, self.max_gap)
        may_flex = np.count_nonzero(flexes, axis=1) < self.most_flexible
        allowed = (least + flexibility <= room[:, None]) & (may_flex[:, None] | (flexibility == 0))
        passing = np.flatnonzero((counts >= self.quorums[-1]) & allowed[:, None])
        parent, letter, shape = np.unravel_index(passing, counts.shape)
        holders, least, flexibility = counts.ravel()[passing].astype(np.int64), least[shape], flexibility[shape]

        # Promise is the log-likelihood ratio of the support, less a charge for gaps that breaks ties for compactness.
        total = len(text.sequences)
        expected = len(text.codes) / total * (self.background[letters] * (flexes + 1)).prod(axis=1)
        expected = np.maximum(expected[parent] * self.background[letter] * (flexibility + 1), 1e-300)
        share, chance = holders / total, -np.expm1(-expected)
        ratio = holders * np.log(share / chance) + (total - holders) * (np.log(np.maximum(1 - share, 1e-9)) + expected)
        charge = _charge(leasts, flexes).sum(axis=1)[parent] + _charge(least, flexibility)
        promise = np.where(share > chance, ratio, 0) - charge
        entropy = -self.background @ np.log2(self.background)
        bits = (steps.shape[1] + 1) * entropy - FLEXIBILITY_BITS * (flexes.sum(axis=1)[parent] + flexibility)
        kept = np.zeros(len(passing), bool)
        kept[_largest(promise, beam + 1)] = True
        kept[[index for _, index in self._leaders(holders, promise, bits)]] = True
        children = np.column_stack([parent[kept] + piece.start, letter[kept], least[kept], flexibility[kept]])
        return children, holders[kept], promise[kept], bits[kept]

    def _leaders(self, holders: Places, promise: Floats, bits: Floats) -> Iterator[tuple[int, int]]:
        for quorum in self.quorums:
            enough = np.flatnonzero(holders >= quorum)
            best = [enough[_largest(key[enough], _KEPT)] for key in (promise, bits + 1e-9 * promise)]
            yield from ((quorum, index) for index in sorted({*best[0].tolist(), *best[1].tolist()}))

    def _next(self, level: Level, children: Places, beam: int) -> Level:
        """The first of the children, as many as the beam holds, with their matches."""
        reach = np.diff(level.offsets)[children[:beam, PARENT]] * (children[:beam, FLEXIBILITY] + 1)
        expected = np.cumsum(reach * self.background[children[:beam, LETTER]])
        most = MATCHES_PER_PATTERN * max(beam, self.parameters.beam // 4) + 4 * len(self.text.codes)
        count = int(np.searchsorted(expected, most))
        self.exhaustive &= count == len(children)
        children, reach = children[:count], reach[:count]

        def ends_of(piece: slice) -> tuple[NDArray[np.int32], Places]:
            found, counts = np.empty(reach[piece].sum() + 1, np.int32), np.empty(len(reach[piece]), np.int64)
            size = len(self.background)
            filled = extend(self.text.codes, size, level.ends, level.offsets, children[piece], found, counts)
            return found[:filled].copy(), counts

        ends, counts = map(np.concatenate, zip(*self.context.map(ends_of, _pieces(reach)), strict=True))
        steps = np.concatenate([level.steps[children[:, PARENT]], children[:, None, LETTER:]], axis=1)
        return Level(steps, ends, offsets_of(counts))


def _charge(least: Places, flexibility: Places) -> Floats:
    return np.log1p(least) + _FLEXIBLE_NATS * (flexibility > 0)


def _largest(values: Floats, count: int) -> Places:
    return np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))


def _pieces(costs: Places) -> list[slice]:
    cuts = np.flatnonzero(np.diff(np.cumsum(costs) // _PIECE)) + 1
    return [slice(start, end) for start, end in pairwise([0, *cuts.tolist(), len(costs)])]
