"""A reversible model of codon substitution, fitted to the alignment by maximum likelihood."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from motiftui.algorithms.cosmo.alignment import MISSING, STOP
from motiftui.model.sets.tree import Tree

Floats = NDArray[np.float64]

_FITTED_CELLS = 30_000  # columns times nodes, beyond which the fit takes evenly spaced columns
_FEWEST_FITTED = 200
_MOST_ITERATIONS = 60
_DIFFERENCE_STEP = 1e-5


class Rates(NamedTuple):
    kappa: float  # transitions against transversions
    omega: float  # changes of amino acid against silent ones
    usage_exponent: float  # how far usage acts through the new codon (1) or through the old one (0)
    lengths: Floats  # of the branches, in substitutions for each codon

    @classmethod
    def from_point(cls, point: Floats) -> "Rates":
        return cls(np.exp(point[0]), np.exp(point[1]), point[2], np.exp(point[3:]))


class CodonModel:
    """A codon i becomes j, one letter away, at a rate of usage[j]^f / usage[i]^(1 - f), f being the usage exponent.

    The rate is multiplied by kappa for a transition, and by omega for a change of amino acid.
    """

    def __init__(self, tree: Tree, codons: NDArray[np.uint8], translation: NDArray[np.str_]) -> None:
        self.tree = tree
        self.sense = np.flatnonzero(translation[:MISSING] != STOP)
        self.synonymous = translation[:, None] == translation[self.sense]  # [codon, state]
        self.synonymous[MISSING] = True
        counts = np.bincount(codons.ravel(), minlength=MISSING + 1)[self.sense] / len(codons)
        self.usage = (counts + 0.5) / (counts + 0.5).sum()
        changes = (self.sense[:, None, None] ^ self.sense[:, None]) >> np.array([4, 2, 0]) & 3
        self._neighbours = np.count_nonzero(changes, axis=2) == 1
        self._transitions = changes.sum(axis=2) == 2
        kept = max(_FITTED_CELLS // len(tree), _FEWEST_FITTED)
        columns = codons[:, :: math.ceil(codons.shape[1] / kept)]
        self._leaves = (columns[..., None] == self.sense) | (columns[..., None] == MISSING)

    def fit(self, report_progress: Callable[[float], None]) -> Rates:
        """The tree's own lengths, whose unit is unknown, give only the starting point."""
        lengths = np.array(self.tree.lengths[:-1])
        start = np.array([0.7, -1.5, 0.5, *np.log(0.05 + 0.2 * lengths / lengths.mean())])
        bounds = [(-2, 4), (-9, 2), (0, 1), *[(-9, 3)] * len(lengths)]
        iterations = iter(range(_MOST_ITERATIONS + 1))
        best = minimize(
            self.negative_log_likelihood,
            start,
            jac=True,
            method="L-BFGS-B",
            bounds=bounds,
            callback=lambda _: report_progress(next(iterations) / _MOST_ITERATIONS),
            options={"maxiter": _MOST_ITERATIONS, "ftol": 1e-6},
        )
        return Rates.from_point(best.x)

    def transitions(self, rates: Rates) -> tuple[Floats, Floats]:
        """The rate matrix Q, shape (states, states), and each branch's exp(Q t), shape (branches, states, states)."""
        roots = np.sqrt(self.usage)
        symmetric = self._neighbours * np.outer(self.usage, self.usage) ** (rates.usage_exponent - 0.5)
        symmetric *= np.where(self._transitions, rates.kappa, 1) * np.where(self.synonymous[self.sense], 1, rates.omega)
        symmetric /= roots @ symmetric @ roots
        np.fill_diagonal(symmetric, -symmetric @ roots / roots)
        values, vectors = np.linalg.eigh(symmetric)
        probabilities = vectors * np.exp(rates.lengths[:, None, None] * values) @ vectors.T
        return symmetric * roots / roots[:, None], np.maximum(probabilities * roots / roots[:, None], 1e-14)

    def prune(self, leaves: NDArray[np.bool_], probabilities: Floats) -> tuple[Floats, Floats, float]:
        """Felsenstein's pruning, from the states that each record allows in each column.

        `leaves` has shape (records, columns, states). Gives each node's scaled partial likelihoods and the same at the
        top of its branch, both of shape (nodes, columns, states), and the log-likelihood.
        """
        below = np.ones((len(self.tree), *leaves.shape[1:]))
        above, total = np.ones_like(below), 0.0
        for node, (record, parent) in enumerate(zip(self.tree.records, self.tree.parents, strict=True)):
            if record >= 0:
                below[node] = leaves[record]
            if parent >= 0:
                above[node] = below[node] @ probabilities[node].T
                below[parent] *= above[node]
                scales = below[parent].sum(axis=1, keepdims=True)
                below[parent] /= scales
                total += np.log(scales).sum()
        return below, above, total + np.log(below[-1] @ self.usage).sum()

    def negative_log_likelihood(self, point: Floats) -> tuple[float, Floats]:
        """With its gradient. The point is log kappa, log omega, the usage exponent, then the log branch lengths."""
        rates = Rates.from_point(point)
        matrix, probabilities = self.transitions(rates)
        below, above, log_likelihood = self.prune(self._leaves, probabilities)
        gradients = np.empty_like(probabilities)  # of the log-likelihood, in each branch's transition probabilities
        below[-1] *= self.usage / (below[-1] @ self.usage)[:, None]  # from here on, `below` turns into posteriors
        for node in reversed(range(len(probabilities))):
            outside = below[self.tree.parents[node]] / above[node]
            gradients[node] = outside.T @ below[node]
            below[node] *= outside @ probabilities[node]
        perturbed = [
            self.transitions(Rates.from_point(point + _DIFFERENCE_STEP * np.eye(1, len(point), index)[0]))[1]
            for index in range(3)
        ]
        shared = [np.vdot(gradients, each - probabilities) / _DIFFERENCE_STEP for each in perturbed]
        branches = rates.lengths * (gradients * (matrix @ probabilities)).sum(axis=(1, 2))
        return -log_likelihood, -np.array([*shared, *branches])
