"""Fitting the modes' parameters, by L-BFGS on coordinates in which the curvature is near 1."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from motiftui.algorithms.affinity.fitting.examples import Examples
from motiftui.algorithms.affinity.fitting.linear import build_basis
from motiftui.algorithms.affinity.model.modes import (
    KNOTS,
    LETTERS,
    OFFSET,
    PAIRS,
    PARAMETERS,
    POSITIONS,
    WIDTH,
    Doubles,
    Modes,
)

# Priors, in nats
_COLUMN_SLOPE, _COLUMN_BEND = 3.5, 0.3  # a smooth group lasso, which empties the columns that a motif does not need
# The cost of a unit of effect in one sequence. Without it, a weak motif blurs to soak up an assay's biases.
_SPARSITY = {"odds": 0.005, "linear": 0.05, "saturating": 0.02}
_EFFECT_BEND = 0.1
_PAIR_PRECISION = 40.0
_POSITION_PRECISION, _SMOOTHNESS = 0.5, 10.0
_EFFECT_PRECISION = 15.0  # or a large effect would make up for faint energies, which their prior favours


@dataclass(frozen=True)
class Terms:
    """Which optional terms the model has."""

    oriented: bool = False
    positions: bool = False
    pairs: bool = False


def measure_prior(values: Doubles) -> tuple[float, Doubles]:
    """The penalty on the modes' parameters, and its gradient."""
    gradient = np.zeros_like(values)
    letters = values[:, LETTERS].reshape(-1, WIDTH, 4)
    centred = letters - letters.mean(axis=2, keepdims=True)
    norms = np.sqrt(_COLUMN_BEND**2 + (centred**2).sum(axis=2, keepdims=True))
    gradient[:, LETTERS] = (_COLUMN_SLOPE * centred / norms).reshape(len(values), -1)
    gradient[:, PAIRS] = _PAIR_PRECISION * values[:, PAIRS]
    biases = values[:, POSITIONS].reshape(-1, 2, KNOTS)
    bends = np.diff(np.diff(biases), prepend=0, append=0)
    gradient[:, POSITIONS] = (_POSITION_PRECISION * biases - _SMOOTHNESS * bends).reshape(len(values), -1)
    quadratic = (gradient * values)[:, PAIRS.start :].sum() / 2
    return float(_COLUMN_SLOPE * norms.sum() + quadratic), gradient


class Objective:
    """The penalised loss of `sums` plus the modes' effects times their occupancies, near a starting point.

    Where the modes are `rivals`, each is added to the sums alone, and their losses are summed: so eight starts are
    refined in one pass. Otherwise they are fitted together, and `sums` includes them at their starting `effects`.
    The coefficients of the other `features` are free too. A point holds, scaled, the changes to the modes' free
    parameters, to their effects and to those coefficients.
    """

    def __init__(
        self, examples: Examples, features: Doubles, sums: Doubles, modes: Modes, effects: Doubles | None, terms: Terms
    ) -> None:
        self._examples, self._modes, self._rivals = examples, modes, effects is None
        loss, affinities = examples.measure_loss(sums), modes.sum_affinities(examples.text)
        self._basis, occupancies = build_basis(features, loss.curvatures), np.log1p(affinities)
        self._explained = self._basis @ (self._basis.T @ (loss.curvatures[:, None] * occupancies))
        remainders = occupancies - self._explained
        self._cost = _SPARSITY[examples.link.kind] * np.sqrt(loss.curvatures.mean())
        effect_curvatures = loss.curvatures @ remainders**2 + _EFFECT_PRECISION
        self._effect_scales = effect_curvatures**-0.5
        if effects is None:
            steps = -loss.slopes @ remainders / effect_curvatures
            self._effects, self._base = np.copysign(np.abs(steps).clip(0.1, 1), steps), sums[:, None]
        else:
            self._effects, self._base = effects, (sums - remainders @ effects)[:, None]

        # A term's curvature is about its count in the bound windows. The offset follows each change, so that it leaves
        # the mean energy of those windows as it is.
        weights = loss.curvatures[:, None] * self._effects**2 * affinities / (1 + affinities) ** 2
        counts = modes.differentiate(examples.text, weights)
        self._shares = counts / np.maximum(counts[:, OFFSET, None], 1e-12)
        self._shares[:, OFFSET] = 0
        precisions = np.full(PARAMETERS, 1.0)
        precisions[LETTERS], precisions[PAIRS], precisions[POSITIONS] = 5.0, _PAIR_PRECISION, _SMOOTHNESS
        is_free = np.ones(PARAMETERS, bool)
        is_free[PAIRS], is_free[POSITIONS] = terms.pairs, terms.positions
        self._free = np.flatnonzero(is_free)
        self._scales = ((counts * (1 - self._shares) + precisions) ** -0.5)[:, self._free]
        self._cuts = np.cumsum([self._scales.size, len(modes)])
        self.size = int(self._cuts[-1]) + self._basis.shape[1] * (len(modes) if self._rivals else 1)

    def decode(self, point: Doubles) -> tuple[Modes, Doubles, Doubles]:
        """The modes, their effects, and the coefficients of the basis."""
        free, effects, coefficients = np.split(point, self._cuts)
        change = np.zeros_like(self._modes.values)
        change[:, self._free] = free.reshape(self._scales.shape) * self._scales
        change[:, OFFSET] -= (change * self._shares).sum(axis=1)
        modes = self._modes.with_values(self._modes.values + change)
        return modes, self._effects + effects * self._effect_scales, coefficients.reshape(self._basis.shape[1], -1)

    def __call__(self, point: Doubles) -> tuple[float, Doubles]:
        modes, effects, coefficients = self.decode(point)
        affinities = modes.sum_affinities(self._examples.text)
        occupancies = np.log1p(affinities)
        remainders, costs = occupancies - self._explained, self._cost * np.sqrt(effects**2 + _EFFECT_BEND**2)
        added = remainders * effects if self._rivals else remainders @ effects[:, None]
        loss = self._examples.measure_loss(self._base + self._basis @ coefficients + added)
        penalty, gradient = measure_prior(modes.values)
        gradient += modes.differentiate(self._examples.text, (loss.slopes * effects + costs) / (1 + affinities))
        gradient -= gradient[:, OFFSET, None] * self._shares
        by_effect = (loss.slopes * remainders).sum(axis=0) + _EFFECT_PRECISION * effects
        by_effect += self._cost**2 * effects / costs * occupancies.sum(axis=0)
        parts = gradient[:, self._free] * self._scales, by_effect * self._effect_scales, self._basis.T @ loss.slopes
        total = loss.values.sum() + penalty + (occupancies @ costs).sum() + _EFFECT_PRECISION * effects @ effects / 2
        return float(total), np.concatenate([part.ravel() for part in parts])

    def minimise(self, evaluations: int) -> Modes:
        limits = {"maxfun": evaluations, "maxiter": evaluations, "ftol": 1e-6, "gtol": 0.02}
        return self.decode(minimize(self, np.zeros(self.size), jac=True, method="L-BFGS-B", options=limits).x)[0]
