"""Matrices laid out for the sieve's kernels, any number of them for one pass over the letters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.simd.byte_shuffle import STRIDE
from motiftui.model.matrices import WeightMatrix
from motiftui.model.sequences import offsets_of
from motiftui.scanning.matrices.sieve_kernels import BLOCK, windows_above

_LOSS_UNITS = 250  # in the greatest loss that matters; sums saturate at 255
_FIRST_ROOM = 1 << 18  # for windows; the search is repeated if there are more


class Passed(NamedTuple):
    """Parallel arrays, in order of start, then of matrix, with the given strand first."""

    starts: NDArray[np.int64]
    matrices: NDArray[np.int64]  # indices of those given
    strands: NDArray[np.int8]
    scores: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Sieve:
    indices: NDArray[np.int64]  # of the matrices that have a word that reaches their threshold
    widest: int
    arrays: tuple[NDArray[np.generic], ...]  # as `windows_above` takes them

    @classmethod
    def of(cls, weights: Sequence[WeightMatrix], thresholds: Sequence[float], both_strands: Sequence[bool]) -> "Sieve":
        max_losses = np.array([each.max(axis=1).sum() for each in weights]) - thresholds
        indices = np.flatnonzero(max_losses >= 0).tolist()
        if not indices:
            return cls(np.empty(0, np.int64), 0, ())
        stranded = [stack_strands(weights[index], both_strands[index]) for index in indices]
        built = [
            build_sieve_tables(each, max_losses[index], both_strands[index])
            for each, index in zip(stranded, indices, strict=True)
        ]
        sizes = np.array([(len(each), len(shifts)) for each, (_, shifts) in zip(stranded, built, strict=True)])
        arrays = (
            np.concatenate(stranded),
            *map(np.concatenate, zip(*built, strict=True)),
            np.column_stack([offsets_of(column) for column in sizes.T]),
            np.where(np.isfinite(max_losses[indices]), _LOSS_UNITS, 255).astype(np.uint8),
            np.maximum(thresholds, -1e300)[indices],  # a window with an unknown letter never passes
        )
        return cls(np.array(indices), int(sizes[:, 0].max()), arrays)

    def search(self, codes: NDArray[np.uint8], tie_margin: float | None = None) -> Passed:
        """The windows of fewer than 2^31 letters that pass, whatever sequences those are.

        With a `tie_margin`, one that passes on both strands comes once: on the given strand, unless the other is
        better by more than that.
        """
        keys, scores, count = np.empty(0, np.int64), np.empty(0), 0
        room = min(_FIRST_ROOM, 2 * len(codes) * len(self.indices))
        while len(keys) < room:
            keys, scores = np.empty(room, np.int64), np.empty(room)
            margin = -1.0 if tie_margin is None else tie_margin
            room = count = windows_above(codes, *self.arrays, margin, *allocate_buffers(self.widest), keys, scores)
        order = np.argsort(keys[:count]) if len(self.indices) > 1 else np.arange(count)
        keys = keys[order]
        return Passed(keys >> 32, self.indices[(keys & 0xFFFFFFFF) >> 1], strand_signs(keys & 1), scores[order])


def stack_strands(weights: WeightMatrix, both_strands: bool) -> NDArray[np.float64]:
    """Shape (width, letters + 1, 2). The unknown letter, and a strand that is not searched, score minus infinity."""
    stranded = np.full((len(weights), weights.shape[1] + 1, 2), -np.inf)
    stranded[:, :-1, 0] = weights
    if both_strands:
        stranded[:, :-1, 1] = weights[::-1, ::-1]
    return stranded


def build_sieve_tables(
    stranded: NDArray[np.float64], max_loss: float, both_strands: bool
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The tables, which tell losses apart up to `max_loss` bits, and the column that each row starts at.

    Four letters are looked up in pairs.
    """
    strands = 2 if both_strands else 1
    weights = stranded[:, :-1, :strands].transpose(0, 2, 1)
    losses = weights.max(axis=2, keepdims=True) - weights
    width, _, letters = losses.shape
    shifts = np.arange(width)
    if letters == 4:
        shifts = np.minimum(shifts[::2], width - 2) if width > 1 else shifts[:0]  # one column has no pair
        firsts, seconds = losses[shifts], losses[shifts + 1]
        if width % 2:
            firsts[-1:] = 0  # the last pair overlaps the one before
        losses = (firsts[..., None] + seconds[..., None, :]).reshape(len(shifts), strands, 16)
    tables = np.full((len(shifts), 2, 256), 255, np.uint8)
    units = losses * (_LOSS_UNITS / max(max_loss, 1e-3))
    tables[:, :strands, : losses.shape[2]] = np.minimum(units, 255)
    return tables, shifts


def strand_signs(reverse: NDArray[np.int64]) -> NDArray[np.int8]:
    return (1 - 2 * reverse).astype(np.int8)


def allocate_buffers(width: int) -> NDArray[np.uint8]:
    """Scratch space for symbols and for losses."""
    return np.zeros((2, BLOCK + width + STRIDE), np.uint8)
