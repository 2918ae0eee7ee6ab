"""Where sites are expected by chance, given masking, unequal lengths, and composition that changes along a set.

If composition changes with position, the leading components of that change score each window, and windows of like
score form a stratum. A chance site is as likely at one window of its stratum as at another, so it is expected where
they lie. The components are those of a correspondence analysis of words by position.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.central import kernels
from motiftui.model.sequences import SequenceSet
from motiftui.stats.composition import count_words

_PROFILE_EDGES = np.array([1 / 32, 1 / 16, 1 / 8, 0.2, 0.3, 0.45, 0.6, 0.8])  # as shares of a typical half-length
_NOISE_MARGIN = 1.5  # beyond the largest singular value of a table of noise
_VALUE_RANGE = 60
_SAMPLED_WINDOWS = 30_000  # from which the strata's bounds are taken
_MAX_STRATA = 128
_MINOR_STRATA = 4
_MINOR_STRENGTH = 0.35  # of the first component; a weaker second is not worth the coarser strata
# A stratum has at least so many windows, and two for each sequence, so that a motif's own sites cannot fill it.
_MIN_WINDOWS = 1500


class _Strata(NamedTuple):
    values: NDArray[np.int64]
    stratum_of: NDArray[np.int64]
    densities: NDArray[np.float64]  # shape (strata, cells): each stratum's share of a cell's windows


class Expectation:
    """Of sites in each cell, which is the offsets from one of the `edges` up to the next."""

    def __init__(self, sequences: SequenceSet, edges: NDArray[np.int64]) -> None:
        self._sequences, self._edges = sequences, edges
        known = count_words(sequences, 1).sum(axis=1)
        self._masked = known < sequences.lengths
        self.uneven = bool(known.std() > 0.1 * known.mean())  # whether positions differ in who covers them
        self._values = _find_components(sequences)
        self.corrected = bool(self._values.any())
        self._stratify = cache(self._stratify_windows)

    def by_windows(self, holders: NDArray[np.int64], starts: NDArray[np.int32], width: int) -> NDArray[np.float64]:
        """If a site is as likely at any valid window of its sequence; shape (cells,)."""
        flat = _Strata(np.zeros_like(self._values), np.zeros((2, 1), np.int64), np.ones((1, len(self._edges) - 1)))
        return self._spread(holders, starts, width, flat)

    def by_composition(self, holders: NDArray[np.int64], starts: NDArray[np.int32], width: int) -> NDArray[np.float64]:
        return self._spread(holders, starts, width, self._stratify(width))

    def _spread(
        self, holders: NDArray[np.int64], starts: NDArray[np.int32], width: int, strata: _Strata
    ) -> NDArray[np.float64]:
        codes, offsets, sizes = self._sequences.codes, self._sequences.offsets, np.diff(self._edges)
        values, stratum_of, densities = strata
        before = np.cumsum(densities * sizes, axis=1) - densities * sizes
        passed, entered = np.zeros((2, *densities.shape))
        sites = self._masked, holders, starts, width
        kernels.expect_sites(
            codes, offsets, *sites, values, stratum_of, self._edges, densities, before, passed, entered
        )
        covering = passed.sum(axis=1, keepdims=True) - passed.cumsum(axis=1)
        return np.maximum((densities * (covering * sizes + entered)).sum(axis=0), 0.0)

    def _stratify_windows(self, width: int) -> _Strata:
        sequences, values = self._sequences, self._values
        windows = int(np.maximum(sequences.lengths - width + 1, 0).sum())
        count = int(np.clip(windows // max(_MIN_WINDOWS, 2 * len(sequences)), 1, _MAX_STRATA))
        minor = _MINOR_STRATA if values[1].any() and count >= _MINOR_STRATA**2 else 1
        starts = np.random.default_rng(0).integers(max(len(sequences.codes) - width, 1), size=_SAMPLED_WINDOWS)
        letters = sequences.codes.take(starts[:, None] + np.arange(width), mode="clip")
        letters = letters[letters.max(axis=1) < sequences.alphabet.unknown]
        stratum_of = np.zeros((2, _VALUE_RANGE * width + 1), np.int64)
        for component, (parts, step) in enumerate([(count // minor, minor), (minor, 1)]):
            if parts > 1 and len(letters):
                scores = values[component][letters[:, :-1], letters[:, 1:]].sum(axis=1)
                scores += values[component, -1, letters[:, 0]]
                below = np.bincount(scores, minlength=stratum_of.shape[1]).cumsum() / len(scores)
                stratum_of[component] = step * np.minimum(below * parts, parts - 1).astype(np.int64)
        counts = np.zeros((count, len(self._edges) - 1))
        kernels.count_windows(sequences.codes, sequences.offsets, width, values, stratum_of, self._edges, counts)
        return _Strata(values, stratum_of, counts / np.maximum(counts.sum(axis=0), 1))


def _find_components(sequences: SequenceSet) -> NDArray[np.int64]:
    """The `values` of the kernels, from 0 to `_VALUE_RANGE`; all 0 for a component that is no more than noise."""
    size, reach = sequences.alphabet.size, sequences.shape.longest + 1
    half = np.unique(np.ceil(_PROFILE_EDGES * max(float(np.quantile(sequences.lengths, 0.9)) / 2, 1))).astype(np.int64)
    edges = np.concatenate([[-reach - 1], -half[::-1], half, [reach + 1]])
    observed, expected = np.zeros((2, len(edges) - 1, size * size if sequences.alphabet.nucleic else size))
    own = np.empty(sum(observed.shape))
    kernels.compare_words(sequences.codes, sequences.offsets, size, edges, own, observed, expected)
    totals = observed.sum(axis=0) + 0.02 * observed.sum(axis=0).mean() + 1  # a rare word's change is mostly noise
    values = np.zeros((2, size + 1, size + 1), np.int64)
    for table, direction in zip(values, _find_directions(observed, expected), strict=False):
        log_ratios = _as_markov_chain(direction / np.sqrt(totals), totals, size)
        table[:, :size] = ((log_ratios - log_ratios.min()) * _VALUE_RANGE / np.ptp(log_ratios)).round()
    return values


def _find_directions(observed: NDArray[np.float64], expected: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """Those in which the centre differs from both flanks come first, as they can mimic a central motif."""
    cells = np.arange(len(observed))
    folding = (np.minimum(cells, cells[::-1]) == cells[: len(cells) // 2 + 1, None]).astype(np.float64)
    directions: list[NDArray[np.float64]] = []
    strongest = 0.0
    for merge in (folding, np.eye(len(cells))):
        residuals = merge @ (observed - expected) / np.sqrt(merge @ expected + 1)
        for direction in directions:
            residuals -= np.outer(residuals @ direction, direction)
        noise = sum(map(math.sqrt, residuals.shape)) + _NOISE_MARGIN
        for strength, direction in zip(*np.linalg.svd(residuals, full_matrices=False)[1:], strict=True):
            if strength > max(noise, _MINOR_STRENGTH * strongest):
                directions.append(direction)
                strongest = max(strongest, strength)
    return directions


def _as_markov_chain(changes: NDArray[np.float64], totals: NDArray[np.float64], size: int) -> NDArray[np.float64]:
    """From changes in the log frequencies of words, those in log P(letter | the one before), then in log P(letter)."""
    if len(changes) == size:
        return np.tile(changes, (size + 1, 1))
    pairs = changes.reshape(size, size)
    letters = np.average(pairs, axis=1, weights=totals.reshape(size, size))
    return np.vstack([pairs - letters[:, None], letters])
