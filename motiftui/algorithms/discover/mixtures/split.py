"""Splitting the sites of a blend into those of its motifs.

Where two motifs share a few letters, one matrix can hold both. Its columns then depend on each other: among its
sites, the letters of one motif come together. Any real motif shows some dependence, given enough sites, so a split
needs both evidence and parts that plainly differ.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.discover.mixtures.columns import ColumnPrior, Floats
from motiftui.algorithms.discover.mixtures.model import Mixture, fit_mixture
from motiftui.model.alphabet import PROTEIN, Alphabet
from motiftui.stats.deviances import poisson_deviances

_MIN_SITES, _MIN_SHARE = 10, 0.02  # of a part
_MIN_EVIDENCE = 7.0  # nats
_DIFFERENT = 0.45  # the total variation distance between two columns
_MIN_DIFFERENT_COLUMNS, _MIN_DIFFERENT_RESIDUES = 3, 2
_LARGE_GAIN = 0.25
_SHARED_COLUMNS = 0.85  # the prior that a part has a column as the whole has it
_STARTS = 4
_MAX_FITTED = 1500  # sites, evenly spread, on which the starts are tried


def split_sites(windows: NDArray[np.uint8], alphabet: Alphabet) -> list[NDArray[np.int64]]:
    """The rows of each motif that is blended in these aligned windows, largest first; one part if there is no blend.

    Windows have shape (sites, width), come from independent sequences, and may hold flanks and unknown letters.
    """
    frequencies = count_letters(windows, alphabet.size).sum(axis=0) + 1
    prior = ColumnPrior(alphabet, frequencies / frequencies.sum(), _SHARED_COLUMNS)
    min_sites = max(_MIN_SITES, _MIN_SHARE * len(windows))
    parts, pending = [], [np.arange(len(windows))]
    while pending:
        rows = pending.pop()
        mixture = (
            _fit_two(windows[rows], min_sites / len(rows), alphabet, prior) if len(rows) >= 2 * min_sites else None
        )
        if mixture:
            pending += [rows[mixture.labels == label] for label in range(2)]
        else:
            parts.append(rows)
    return sorted(parts, key=len, reverse=True)


def are_different(first: Floats, second: Floats, gain: float, alphabet: Alphabet) -> bool:
    """Whether two aligned matrices are two motifs. `gain` is the evidence for keeping them apart, in nats a site.

    They must prefer different letters in several columns. Between proteins, one will do if the gain is large, as it is
    where many columns differ a little.
    """
    columns = int(np.count_nonzero(np.abs(first - second).sum(axis=1) / 2 >= _DIFFERENT))
    if alphabet != PROTEIN:
        return gain > 0 and columns >= _MIN_DIFFERENT_COLUMNS
    return gain > 0 and columns >= (1 if gain >= _LARGE_GAIN else _MIN_DIFFERENT_RESIDUES)


def _fit_two(windows: NDArray[np.uint8], min_share: float, alphabet: Alphabet, prior: ColumnPrior) -> Mixture | None:
    """The best mixture of two different motifs, if it has enough evidence against one with independent columns."""
    counts = count_letters(windows, len(prior.frequencies)) + prior.frequencies
    pooled = counts / counts.sum(axis=1, keepdims=True)

    def fit(rows: NDArray[np.uint8], is_member: NDArray[np.bool_]) -> Mixture:
        return fit_mixture(rows, np.column_stack([~is_member, is_member]).astype(np.float64), pooled, prior)

    def holds(rows: NDArray[np.uint8], pair: NDArray[np.int64]) -> NDArray[np.bool_]:
        return (rows[:, pair[0]] == pair[1]).all(axis=1)

    def is_split(mixture: Mixture) -> bool:
        (first, second), sizes = mixture.matrices, np.bincount(mixture.labels, minlength=2)
        is_real = mixture.evidence >= _MIN_EVIDENCE and sizes.min() >= min_share * sizes.sum()
        return bool(is_real) and are_different(first, second, mixture.evidence / sizes.sum(), alphabet)

    sample = np.ascontiguousarray(windows[:: len(windows) // _MAX_FITTED + 1])
    fits = [(fit(sample, holds(sample, pair)), pair) for pair in _find_linked_letters(sample, alphabet.size)]
    for mixture, pair in sorted(fits, key=lambda each: -each[0].evidence):
        if is_split(mixture):
            whole = mixture if len(sample) == len(windows) else fit(windows, holds(windows, pair))
            if is_split(whole):
                return whole
    return None


def _find_linked_letters(windows: NDArray[np.uint8], size: int) -> list[NDArray[np.int64]]:
    """The pairs of letters that most often come together beyond chance, as [[columns], [letters]].

    They are ranked by the Poisson deviance, and no two involve the same letter of a column.
    """
    one_hot = np.eye(size + 1, dtype=np.float32)[windows, :size].reshape(len(windows), -1)
    together = one_hot.T @ one_hot + 0.5
    expected = np.outer(together.diagonal(), together.diagonal()) / len(windows) + 0.5
    deviances = np.triu(poisson_deviances(together, expected), 1)
    pairs: list[NDArray[np.int64]] = []
    while len(pairs) < _STARTS and deviances.max() > 0:
        features = np.array(np.unravel_index(deviances.argmax(), deviances.shape))
        deviances[features] = deviances[:, features] = 0
        pairs.append(np.array(divmod(features, size)))
    return pairs
