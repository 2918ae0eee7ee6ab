"""Coefficients for fixed features, and the test of one more feature."""

import math

import numpy as np
from scipy.special import log_ndtr

from motiftui.algorithms.affinity.fitting.examples import Examples
from motiftui.algorithms.affinity.model.composition import describe_composition
from motiftui.algorithms.affinity.model.modes import Doubles, Modes

_RIDGE = 10.0  # the prior precision of the coefficient of a standardised feature
_MIN_DEVIATION = 0.005  # a feature that barely varies in training must not weigh on sequences in which it does
_CONSTANT = 1e-12
_STEPS, _HALVINGS, _CLOSE_NATS = 30, 12, 0.02


def list_features(examples: Examples, modes: Modes, oriented: bool) -> Doubles:
    """Composition, then each mode's occupancy. The first is a constant."""
    return np.hstack(
        [
            describe_composition(examples.counts, modes.both_strands, oriented),
            np.log1p(modes.sum_affinities(examples.text)),
        ]
    )


def _standardise(features: Doubles) -> Doubles:
    """The matrix S for which `features @ S` has, after its constant, columns of mean 0 and deviation 1.

    Features that do not vary are left out.
    """
    means = features.mean(axis=0)
    variances = np.einsum("ij,ij->j", features, features) / len(features) - means**2
    deviations = np.sqrt(np.maximum(variances, _MIN_DEVIATION**2))
    scaling = np.diag(1 / deviations)
    scaling[0] = -means / deviations
    scaling[0, 0] = 1
    return scaling[:, [0, *np.flatnonzero(variances > _CONSTANT)]]


def fit_coefficients(
    examples: Examples, features: Doubles, start: Doubles | None = None, base: Doubles | float = 0.0
) -> Doubles:
    """For sums of `base + features @ coefficients`, by Gauss-Newton steps. `start` may lack the last features."""
    scaling = _standardise(features)
    scaled = features @ scaling
    values: Doubles = np.zeros(scaling.shape[1])
    precisions = np.array([1e-6, *[_RIDGE] * (len(values) - 1)])
    if start is not None:
        values[:] = np.linalg.lstsq(scaling, np.pad(start, (0, len(scaling) - len(start))))[0]
    loss = examples.measure_loss(base + scaled @ values)
    for _ in range(_STEPS):
        total = loss.values.sum() + precisions @ values**2 / 2
        gradient = scaled.T @ loss.slopes + precisions * values
        step = np.linalg.solve((scaled.T * loss.curvatures) @ scaled + np.diag(precisions), gradient)
        if step @ gradient < _CLOSE_NATS:
            break
        for _ in range(_HALVINGS):
            loss = examples.measure_loss(base + scaled @ (values - step))
            if loss.values.sum() + precisions @ (values - step) ** 2 / 2 < total:
                break
            step /= 2
        values = values - step
    return scaling @ values


def build_basis(features: Doubles, curvatures: Doubles) -> Doubles:
    """Columns Q that span the features, with Q' diag(curvatures) Q the identity."""
    scaled = features @ _standardise(features)
    sizes, directions = np.linalg.eigh((scaled.T * curvatures) @ scaled)
    kept = sizes > 1e-8 * sizes.max()
    return scaled @ (directions[:, kept] / np.sqrt(sizes[kept]))


def assess_features(examples: Examples, features: Doubles, sums: Doubles, candidates: Doubles) -> Doubles:
    """Rao's score test that each candidate, with a positive coefficient, adds to the features; log10 p-values.

    With each candidate x made orthogonal to the features, and residuals r, z = sum(r x) / sqrt(V). V is the larger of
    the sandwich variance over groups, the sum of (a group's sum of r x)^2, and the variance under equal residuals,
    which guards against their skew.
    """
    loss = examples.measure_loss(sums)
    basis = build_basis(features, loss.curvatures)
    remainders = candidates - basis @ (basis.T @ (loss.curvatures[:, None] * candidates))
    groups = np.unique(examples.groups, return_inverse=True)[1]
    shares = np.array([np.bincount(groups, -loss.slopes * column) for column in remainders.T])
    dispersion = (loss.slopes**2).sum() / loss.curvatures.sum()
    variances = np.maximum((shares**2).sum(axis=1), dispersion * loss.curvatures @ remainders**2)
    return log_ndtr(-shares.sum(axis=1) / np.sqrt(variances + 1e-9)) / math.log(10)
