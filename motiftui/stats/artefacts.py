"""Matrices whose shape alone makes them suspect."""

import numpy as np
from numpy.typing import NDArray

from motiftui.model.matrices import ProbabilityMatrix, column_entropies

REPEAT = "simple repeat"
LONG_REPEAT = "part of a long repeat"
SHARED_DOMAIN = "shared domain"
COMPOSITION = "composition bias"

_MAX_PERIOD = 4
_MIN_COPIES = 3
_MIN_COLUMNS = 5
_PERIODIC_SHARE = 0.92  # a GC box, GGGGCGGGG, stays below this
_CORE_COLUMNS, _CORE_SHARE = 4, 0.75  # a binding site has a few columns with this share of the most bits possible
_SKEWED_SHARE = 0.8  # of a motif's bits, that its mean column explains
_WIDE, _WIDE_SKEWED_SHARE = 16, 0.4


def shape_flag(matrix: NDArray[np.float64]) -> str | None:
    return shape_flags(matrix[None])[0]


def shape_flags(matrices: NDArray[np.float64]) -> list[str | None]:
    """For probabilities of shape (motifs, width, letters): REPEAT, COMPOSITION or None.

    A repeat's informative columns follow a short period. A composition bias has most of its information in its mean
    column, and no core of well-conserved columns.
    """
    _, width, letters = matrices.shape
    uniform = np.full(letters, 1 / letters)
    bits = column_entropies(ProbabilityMatrix(matrices), uniform)
    informative = bits > bits.max(axis=1, keepdims=True) / 3
    in_span = np.maximum.accumulate(informative, axis=1) & np.maximum.accumulate(informative[:, ::-1], axis=1)[:, ::-1]
    span, majority_letters = in_span.sum(axis=1), (matrices > 0.5) & in_span[..., None]
    repeat = np.zeros(len(matrices), bool)
    for period in range(1, min(_MAX_PERIOD, width) + 1):
        periodic = sum(majority_letters[:, phase::period].sum(axis=1).max(axis=1) for phase in range(period))
        repeat |= (periodic > _PERIODIC_SHARE * span) & (span >= max(_MIN_COPIES * period, _MIN_COLUMNS))
    share = _WIDE_SKEWED_SHARE if width >= _WIDE and letters == 4 else _SKEWED_SHARE
    skewed = width * column_entropies(matrices.mean(axis=1), uniform) > share * bits.sum(axis=1)
    skewed &= np.sort(bits, axis=1)[:, -_CORE_COLUMNS:].mean(axis=1) < _CORE_SHARE * np.log2(letters)
    skewed &= span >= _MIN_COLUMNS
    flags = np.full(len(matrices), None)
    flags[skewed] = COMPOSITION
    flags[repeat] = REPEAT
    return list(flags)
