"""A mixture of matrices over aligned windows, fitted by EM, as MixMHCp does (Bassani-Sternberg and Gfeller 2016)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.mixtures.columns import ColumnPrior, Floats
from motiftui.algorithms.discover.mixtures.kernels import count_by_component, weigh_components

_QUICK_STEPS, _EXACT_STEPS = 25, 3  # with plain pseudocounts, and then with the column prior, which costs far more
# A membership below this share of a window's best is dropped. Otherwise two motifs that differ in one column would
# leak into each other, and regroup by their peptides' composition.
_NEGLIGIBLE = 0.15
_CONVERGED = 1e-3  # the mean change in a membership


@dataclass(frozen=True)
class Mixture:
    memberships: Floats  # shape (windows, components); each row sums to 1
    matrices: Floats  # shape (components, width, letters)
    evidence: float  # a lower bound on the log Bayes factor against the background, in nats

    @property
    def labels(self) -> NDArray[np.int64]:
        return self.memberships.argmax(axis=1)


def fit_mixture(
    windows: NDArray[np.uint8], memberships: Floats, background: Floats, prior: ColumnPrior, flat: bool = False
) -> Mixture:
    """From starting memberships. With `flat`, the first component stays the background, for windows with no motif.

    Windows have shape (n, width), and the background (width, letters). An unknown letter counts for no component.
    """
    width, size = background.shape
    fitted = slice(int(flat), None)
    matrices = np.tile(background, (memberships.shape[1], 1, 1))
    backgrounds = matrices[fitted].reshape(-1, size).copy()

    def expect(memberships: Floats) -> Floats:
        odds = np.ones((width, size + 1, len(matrices)))
        odds[:, :size] = (matrices / background).transpose(1, 2, 0)
        updated = np.empty(memberships.shape)
        weigh_components(windows, odds, memberships.sum(axis=0) + 0.5, updated)
        updated[updated < _NEGLIGIBLE * updated.max(axis=1, keepdims=True)] = 0
        return updated / updated.sum(axis=1, keepdims=True)

    for _ in range(_QUICK_STEPS):
        counts = _count(windows, memberships, size)[fitted] + size * background
        matrices[fitted] = counts / counts.sum(axis=2, keepdims=True)
        previous, memberships = memberships, expect(memberships)
        if np.abs(memberships - previous).sum() < _CONVERGED * len(windows):
            break
    for _ in range(_EXACT_STEPS):
        counts = _count(windows, memberships, size)[fitted].reshape(-1, size)
        matrices[fitted] = prior.posterior_mean(counts, backgrounds).reshape(-1, width, size)
        memberships = expect(memberships)
    counts = _count(windows, memberships, size)[fitted].reshape(-1, size)
    evidence = prior.evidence(counts, backgrounds).sum() + _membership_evidence(memberships)
    return Mixture(memberships, matrices, float(evidence))


def _count(windows: NDArray[np.uint8], memberships: Floats, size: int) -> Floats:
    """Shape (components, width, letters)."""
    counts = np.zeros((windows.shape[1], size + 1, memberships.shape[1]))
    count_by_component(windows, np.ascontiguousarray(memberships), counts)
    return counts[:, :size].transpose(2, 0, 1)


def _membership_evidence(memberships: Floats) -> float:
    """log P(the components' sizes), under a uniform Dirichlet, plus the memberships' entropy (variational Bayes)."""
    count, components = memberships.shape
    log_sizes = sum(math.lgamma(size + 1) for size in memberships.sum(axis=0))
    entropy = -(memberships * np.log(np.maximum(memberships, 1e-300))).sum()
    return float(math.lgamma(components) - math.lgamma(count + components) + log_sizes + entropy)
