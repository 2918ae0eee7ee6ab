"""Pratt's first phase: patterns of single letters, grown one letter at a time. Only a beam of them is extended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.strand_text import StrandText
from motiftui.algorithms.pratt.kernels import count_support, extend
from motiftui.algorithms.pratt.pattern import FLEXIBILITY_BITS, Component, Floats, Integers, Pattern
from motiftui.algorithms.pratt.spec import MATCHES_PER_PATTERN, Parameters
from motiftui.model.sequences import offsets_of
from motiftui.runtime.context import Context

_CHUNK_SIZE = 500_000  # matches and extensions, in one task
_LEAST_BEAM_SHARE = 1 / 64  # of the beam, which halves at each letter
_KEPT = 8  # for each quorum and length: by information, and again by heuristic score
_FLEXIBLE_GAP_PENALTY = 2.0

# A row of extensions. The last three columns are also a step of a pattern.
PARENT, LETTER, LEAST, FLEXIBILITY = range(4)


@dataclass(frozen=True, eq=False)
class Level:
    """Patterns with the same number of letters."""

    steps: Integers  # [pattern, component, (letter, least gap, flexibility)]
    ends: NDArray[np.int32]
    offsets: Integers

    def pattern(self, child: Integers) -> Pattern:
        steps = [*self.steps[child[PARENT]].tolist(), child[LETTER:].tolist()]
        return tuple(Component(1 << letter, least, least + flexibility) for letter, least, flexibility in steps)


class BeamSearch:
    def __init__(
        self, text: StrandText, background: Floats, quorums: list[int], parameters: Parameters, context: Context
    ) -> None:
        self.text, self.background, self.quorums = text, background, quorums
        self.parameters, self.context = parameters, context
        self.max_gap, self.most_flexible = parameters.gap_limits(text.sequences.shape)
        self.exhaustive = True

    def find_candidates(self, report_progress: Callable[[int], None]) -> dict[int, list[Pattern]]:
        """For each quorum, the patterns to refine: the most informative, then those of best heuristic score."""
        size = len(self.background)
        ends = [np.flatnonzero(self.text.codes == code).astype(np.int32) for code in range(size)]
        steps = np.zeros((size, 1, 3), np.int64)
        steps[:, 0, 0] = np.arange(size)
        level = Level(steps, np.concatenate(ends), offsets_of(np.array([len(each) for each in ends])))
        ranked: dict[int, list[tuple[float, float, Pattern]]] = {quorum: [] for quorum in self.quorums}
        while len(level.steps):
            length = level.steps.shape[1]
            beam = int(self.parameters.beam * max(0.5 ** (length - 1), _LEAST_BEAM_SHARE))
            parts = []
            extensions = (self.max_gap + 1) * (self.parameters.flexibility + 1) * size
            chunks = _split_chunks(np.diff(level.offsets) + extensions)
            for part in self.context.map(partial(self._score_extensions, level, beam), chunks):
                parts.append(part)
                report_progress(length)
            children, support, heuristic, bits = map(np.concatenate, zip(*parts, strict=True))
            for quorum, index in self._select_best(support, heuristic, bits):
                ranked[quorum].append((bits[index], heuristic[index], level.pattern(children[index])))
            level = self._build_next_level(level, children[np.argsort(-heuristic, kind="stable")], beam)
        chosen = {}
        for quorum, found in ranked.items():
            informative = sorted(found, key=lambda each: (-each[0], -each[1]))[: 2 * _KEPT]
            by_heuristic = sorted(found, key=lambda each: -each[1])[: 2 * _KEPT]
            chosen[quorum] = list(dict.fromkeys(pattern for _, _, pattern in informative + by_heuristic))
        return chosen

    def _score_extensions(self, level: Level, beam: int, chunk: slice) -> tuple[Integers, Integers, Floats, Floats]:
        """The extensions that reach the lowest quorum and may be kept, with their support, heuristic score and bits."""
        text, steps, gaps = self.text, level.steps[chunk], self.max_gap + 1
        counts = np.zeros((len(steps), len(self.background), (self.parameters.flexibility + 1) * gaps), np.int32)
        count_support(
            text.codes, text.sequence_of, level.ends, level.offsets[chunk.start : chunk.stop + 1], gaps, counts
        )
        letters, least_gaps, flexibilities = steps.transpose(2, 0, 1)
        flexibility, least = np.divmod(np.arange(counts.shape[2]), gaps)
        longest_gap = np.minimum(
            self.parameters.max_width - (least_gaps + flexibilities + 1).sum(axis=1) - 1, self.max_gap
        )
        may_flex = np.count_nonzero(flexibilities, axis=1) < self.most_flexible
        allowed = (least + flexibility <= longest_gap[:, None]) & (may_flex[:, None] | (flexibility == 0))
        passing = np.flatnonzero((counts >= self.quorums[-1]) & allowed[:, None])
        parent, letter, shape = np.unravel_index(passing, counts.shape)
        support, least, flexibility = counts.ravel()[passing].astype(np.int64), least[shape], flexibility[shape]

        # The heuristic score is the binomial log-likelihood ratio of the support, less a gap penalty.
        total = len(text.sequences)
        expected = len(text.codes) / total * (self.background[letters] * (flexibilities + 1)).prod(axis=1)
        expected = np.maximum(expected[parent] * self.background[letter] * (flexibility + 1), 1e-300)
        share, null_share = support / total, -np.expm1(-expected)
        ratio = support * np.log(share / null_share) + (total - support) * (
            np.log(np.maximum(1 - share, 1e-9)) + expected
        )
        penalty = _gap_penalty(least_gaps, flexibilities).sum(axis=1)[parent] + _gap_penalty(least, flexibility)
        heuristic = np.where(share > null_share, ratio, 0) - penalty
        entropy = -self.background @ np.log2(self.background)
        bits = (steps.shape[1] + 1) * entropy - FLEXIBILITY_BITS * (flexibilities.sum(axis=1)[parent] + flexibility)
        kept = np.zeros(len(passing), bool)
        kept[_top_indices(heuristic, beam + 1)] = True
        kept[[index for _, index in self._select_best(support, heuristic, bits)]] = True
        children = np.column_stack([parent[kept] + chunk.start, letter[kept], least[kept], flexibility[kept]])
        return children, support[kept], heuristic[kept], bits[kept]

    def _select_best(self, support: Integers, heuristic: Floats, bits: Floats) -> Iterator[tuple[int, int]]:
        for quorum in self.quorums:
            enough = np.flatnonzero(support >= quorum)
            best = [enough[_top_indices(key[enough], _KEPT)] for key in (heuristic, bits + 1e-9 * heuristic)]
            yield from ((quorum, index) for index in sorted({*best[0].tolist(), *best[1].tolist()}))

    def _build_next_level(self, level: Level, children: Integers, beam: int) -> Level:
        """The first of the children, as many as the beam holds, with their matches."""
        reach = np.diff(level.offsets)[children[:beam, PARENT]] * (children[:beam, FLEXIBILITY] + 1)
        expected = np.cumsum(reach * self.background[children[:beam, LETTER]])
        most = MATCHES_PER_PATTERN * max(beam, self.parameters.beam // 4) + 4 * len(self.text.codes)
        count = int(np.searchsorted(expected, most))
        self.exhaustive &= count == len(children)
        children, reach = children[:count], reach[:count]

        def find_ends(chunk: slice) -> tuple[NDArray[np.int32], Integers]:
            found, counts = np.empty(reach[chunk].sum() + 1, np.int32), np.empty(len(reach[chunk]), np.int64)
            size = len(self.background)
            filled = extend(self.text.codes, size, level.ends, level.offsets, children[chunk], found, counts)
            return found[:filled].copy(), counts

        ends, counts = map(np.concatenate, zip(*self.context.map(find_ends, _split_chunks(reach)), strict=True))
        steps = np.concatenate([level.steps[children[:, PARENT]], children[:, None, LETTER:]], axis=1)
        return Level(steps, ends, offsets_of(counts))


def _gap_penalty(least: Integers, flexibility: Integers) -> Floats:
    return np.log1p(least) + np.where(flexibility > 0, _FLEXIBLE_GAP_PENALTY, 0.0)


def _top_indices(values: Floats, count: int) -> Integers:
    return np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))


def _split_chunks(costs: Integers) -> list[slice]:
    cuts = np.flatnonzero(np.diff(np.cumsum(costs) // _CHUNK_SIZE)) + 1
    return [slice(start, end) for start, end in pairwise([0, *cuts.tolist(), len(costs)])]
