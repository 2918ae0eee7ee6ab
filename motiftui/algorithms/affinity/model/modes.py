"""Binding modes: matrices of energies whose affinity is summed over all windows and strands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.algorithms.affinity.model.kernels import BINS, Floats
from motiftui.algorithms.affinity.model.text import SPELLINGS, Text
from motiftui.kernels.memory import allocate_aligned
from motiftui.kernels.simd.occupancy import LANES, PIECES, STRIDE, WORDS

Doubles = NDArray[np.float64]

MAX_MODES = LANES // 2
WIDTH = STRIDE * PIECES + 1
KNOTS = 16  # of the piecewise linear bias along a sequence
_MIN_CONTRAST = 0.7
_MAX_LOG_AFFINITY = 50.0  # keeps a wild step of the optimiser within float32

# A mode is a row of parameters, all of them natural logarithms of factors of a window's affinity.
LETTERS = slice(0, 4 * WIDTH)  # as (WIDTH, 4)
PAIRS = slice(LETTERS.stop, LETTERS.stop + 16 * (WIDTH - 1))  # of neighbouring letters, as (WIDTH - 1, 4, 4)
POSITIONS = slice(PAIRS.stop, PAIRS.stop + 2 * KNOTS)  # as (strands, KNOTS)
OFFSET = POSITIONS.stop
PARAMETERS = OFFSET + 1


def _describe_words() -> Floats:
    """Which letters and pairs each word has; shape (WORDS, 4 * 4 + 3 * 16). An unknown letter is a quarter of each."""
    letters = np.vstack([np.eye(4), np.full(4, 0.25)])[SPELLINGS]
    pairs = letters[:, :-1, :, None] * letters[:, 1:, None, :]
    return np.hstack([letters.reshape(WORDS, -1), pairs.reshape(WORDS, -1)]).astype(np.float32)


def _index_pieces() -> NDArray[np.int64]:
    """The parameter behind each column of `_describe_words`; shape (PIECES, columns, strands)."""
    starts = STRIDE * np.arange(PIECES)[:, None]
    letters = np.arange(LETTERS.stop).reshape(WIDTH, 4)
    pairs = np.arange(PAIRS.start, PAIRS.stop).reshape(WIDTH - 1, 4, 4)
    strands = [(letters, pairs), (letters[::-1, ::-1], pairs[::-1, ::-1, ::-1].transpose(0, 2, 1))]
    pieces = [
        np.hstack([one[starts + np.arange(4)].reshape(PIECES, -1), two[starts + np.arange(3)].reshape(PIECES, -1)])
        for one, two in strands
    ]
    indices = np.stack(pieces, axis=-1)
    indices[:-1, 12:16] = PARAMETERS  # a zero: a piece's last letter is the next one's first
    return indices


def _describe_bins() -> Doubles:
    """The weight of each knot in each bin; shape (BINS + 1, KNOTS). The last bin takes their mean."""
    places = (np.arange(BINS) + 0.5) / BINS * (KNOTS - 1)
    weights = np.maximum(1 - np.abs(places[:, None] - np.arange(KNOTS)), 0)
    return np.vstack([weights, weights.mean(axis=0)])


_WORD_TERMS, _PIECE_INDICES, _BIN_TERMS = _describe_words(), _index_pieces(), _describe_bins()


@dataclass(frozen=True, eq=False)
class Modes:
    """A sequence's affinity for a mode is Z = the sum over windows and strands of exp(letters + pairs + position +
    offset), as in ProBound (Rube et al. 2022). Its occupancy ln(1 + Z) is linear in weak sites, and levels off.
    """

    values: Doubles  # shape (modes, PARAMETERS)
    both_strands: bool

    def __len__(self) -> int:
        return len(self.values)

    def with_values(self, values: Doubles) -> "Modes":
        return Modes(values, self.both_strands)

    def take(self, indices: ArrayLike) -> "Modes":
        return self.with_values(self.values[np.asarray(indices, np.int64)])

    @property
    def letters(self) -> Doubles:
        return self.values[:, LETTERS].reshape(-1, WIDTH, 4)

    @property
    def are_specific(self) -> NDArray[np.bool_]:
        """Whether each prefers some letter enough to be a motif, and not just composition."""
        return np.ptp(self.letters, axis=2).max(axis=1) > _MIN_CONTRAST

    @cached_property
    def tables(self) -> Floats:
        """As `sum_affinities` takes them, with mode m's strands in lanes m and MAX_MODES + m."""
        padded = np.zeros((PARAMETERS + 1, MAX_MODES), np.float32)
        padded[:-1, : len(self)] = self.values.T
        logs = _WORD_TERMS @ padded[_PIECE_INDICES].reshape(PIECES, -1, LANES)
        highest = logs.max(axis=1, keepdims=True)
        tables = allocate_aligned((PIECES + 1) * WORDS * LANES, np.float32).reshape(PIECES + 1, WORDS, LANES)
        np.exp(logs - highest, out=tables[:-1])
        biases = np.hstack([_BIN_TERMS @ knots for knots in padded[POSITIONS].reshape(2, KNOTS, MAX_MODES)])
        is_used = np.outer([True, self.both_strands], np.arange(MAX_MODES) < len(self)).ravel()
        logs = biases + np.tile(padded[OFFSET], 2) + highest.sum(axis=0)
        tables[-1] = 0
        tables[-1, : BINS + 1] = np.exp(np.minimum(logs, _MAX_LOG_AFFINITY)) * is_used
        return tables

    def sum_affinities(self, text: Text) -> Doubles:
        """Z; shape (sequences, modes)."""
        if not len(self):
            return np.zeros((len(text), 0))
        totals = text.sum_windows(self.tables)
        return np.add(totals[:, : len(self)], totals[:, MAX_MODES : MAX_MODES + len(self)], dtype=np.float64)

    def differentiate(self, text: Text, weights: Doubles) -> Doubles:
        """The gradient of sum(weights * Z) by `values`. That is also a count of the terms in windows weighted so."""
        lanes = np.zeros((len(text), 2, MAX_MODES), np.float32)
        lanes[:, :, : len(self)] = weights[:, None]
        sums = text.spread_windows(self.tables, lanes.reshape(-1, LANES))
        gradient = np.zeros((PARAMETERS + 1, MAX_MODES))
        terms = (_WORD_TERMS.T @ sums[:-1]).reshape(PIECES, -1, 2, MAX_MODES)
        for strand in range(2):
            gradient[_PIECE_INDICES[..., strand]] += terms[:, :, strand]
        bins = sums[-1, : BINS + 1].reshape(-1, 2, MAX_MODES).transpose(1, 0, 2)
        gradient[POSITIONS] = (_BIN_TERMS.T @ bins).reshape(-1, MAX_MODES)
        gradient[OFFSET] = bins.sum(axis=(0, 1))
        return gradient[:-1, : len(self)].T
