"""Matrices whose shape alone makes them suspect."""

import numpy as np
from numpy.typing import NDArray

from motiftui.model.matrices import column_entropies

REPEAT = "simple repeat"
LONG_REPEAT = "part of a long repeat"
COMPOSITION = "composition bias"

_LONGEST_UNIT = 4
_FEWEST_COPIES = 3
_FEWEST_COLUMNS = 5
_PERIODIC_SHARE = 0.92  # a GC box, GGGGCGGGG, stays below this
_CORE_COLUMNS, _CORE_SHARE = 4, 0.75  # a binding site has a few columns with this share of the most bits possible
_SKEWED_SHARE = 0.8  # of a motif's bits, that its mean column explains
_WIDE, _WIDE_SKEWED_SHARE = 16, 0.4


def shape_flags(matrices: NDArray[np.float64]) -> list[str | None]:
    """For a stack of matrices of one width: a repeat of a short unit, skewed letters with no core, or neither."""
    _, width, letters = matrices.shape
    even = np.full(letters, 1 / letters)
    bits = column_entropies(matrices, even)
    firm = bits > bits.max(axis=1, keepdims=True) / 3
    inner = np.maximum.accumulate(firm, axis=1) & np.maximum.accumulate(firm[:, ::-1], axis=1)[:, ::-1]
    span, votes = inner.sum(axis=1), (matrices > 0.5) & inner[..., None]
    repeat = np.zeros(len(matrices), bool)
    for unit in range(1, min(_LONGEST_UNIT, width) + 1):
        periodic = sum(votes[:, phase::unit].sum(axis=1).max(axis=1) for phase in range(unit))
        repeat |= (periodic > _PERIODIC_SHARE * span) & (span >= max(_FEWEST_COPIES * unit, _FEWEST_COLUMNS))
    share = _WIDE_SKEWED_SHARE if width >= _WIDE and letters == 4 else _SKEWED_SHARE
    skewed = width * column_entropies(matrices.mean(axis=1), even) > share * bits.sum(axis=1)
    skewed &= np.sort(bits, axis=1)[:, -_CORE_COLUMNS:].mean(axis=1) < _CORE_SHARE * np.log2(letters)
    skewed &= span >= _FEWEST_COLUMNS
    return [REPEAT if first else COMPOSITION if second else None for first, second in zip(repeat, skewed, strict=True)]
