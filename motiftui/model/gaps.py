"""A spacer of variable length between the two blocks of a motif."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.model.matrices import WeightMatrix


@dataclass(frozen=True)
class Gap:
    """The motif's matrix is its first block, `commonest` columns of background, then its second block."""

    start: int  # the width of the first block
    shortest: int
    probabilities: tuple[float, ...]  # of each length from the shortest up; 0 for a length that is not allowed

    @classmethod
    def from_counts(cls, start: int, lengths: Sequence[int], counts: Sequence[float]) -> "Gap":
        """From how often each length was seen, or any weights in proportion to that."""
        weights = np.bincount(lengths, counts)
        seen = np.flatnonzero(weights)
        return cls(start, int(seen[0]), tuple((weights[seen[0] : seen[-1] + 1] / weights.sum()).tolist()))

    @property
    def longest(self) -> int:
        return self.shortest + len(self.probabilities) - 1

    @property
    def commonest(self) -> int:
        return self.shortest + self.probabilities.index(max(self.probabilities))

    @property
    def end(self) -> int:
        """The column of the matrix at which the second block starts."""
        return self.start + self.commonest

    @property
    def lengths(self) -> dict[int, float]:
        """Each allowed length, from the shortest up, with its probability."""
        return {length: share for length, share in enumerate(self.probabilities, self.shortest) if share > 0}

    def label(self, wildcard: str) -> str:
        """As in a PROSITE pattern: N(4-7)."""
        span = self.shortest if self.shortest == self.longest else f"{self.shortest}-{self.longest}"
        return f"{wildcard}({span})"

    def penalty(self, length: int) -> float:
        """What a length adds to a site's score: log2(P(length) / P(commonest)) bits, which is at most 0."""
        return math.log2(self.lengths[length] / max(self.probabilities))

    def reversed(self, width: int) -> "Gap":
        """In the reverse complement of a matrix of this width."""
        return replace(self, start=width - self.end)

    def blocks(self, matrix: NDArray[np.float64]) -> NDArray[np.float64]:
        """The columns of the two blocks, without those of the gap."""
        return np.concatenate([matrix[: self.start], matrix[self.end :]])

    def spell(self, letters: Sequence[str], wildcard: str) -> str:
        """A consensus such as GTCATG-N(4-7)-TTGCAC, from one symbol for each column of the matrix."""
        return "-".join(["".join(letters[: self.start]), self.label(wildcard), "".join(letters[self.end :])])


def insert_spacer(blocks: NDArray[np.float64], gap: Gap | None, column: NDArray[np.float64] | float) -> Any:
    """The two blocks with this column between them, as often as the gap's commonest length."""
    return blocks if gap is None else np.insert(blocks, [gap.start] * gap.commonest, column, axis=0)


def expand_gap(weights: WeightMatrix, gap: Gap | None) -> list[WeightMatrix]:
    """One plain matrix for each allowed length, from the shortest up; without a gap, the matrix itself.

    A site scores its two blocks plus `gap.penalty(length)`, which is added to the first column.
    """
    if gap is None:
        return [weights]
    expanded = []
    for length in gap.lengths:
        columns = np.insert(gap.blocks(weights), [gap.start] * length, 0.0, axis=0)
        columns[0] += gap.penalty(length)
        expanded.append(WeightMatrix(columns))
    return expanded
