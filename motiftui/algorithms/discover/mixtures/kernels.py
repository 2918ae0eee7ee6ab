"""The inner loops of fitting a mixture."""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel

Floats = NDArray[np.float64]


@kernel
def log_marginals(counts: Floats, alphas: Floats, marginals: Floats) -> None:
    """log P(a column's letters, in order | a Dirichlet), into `marginals[column, Dirichlet]`."""
    for dirichlet in range(len(alphas)):
        concentration = alphas[dirichlet].sum()
        for column in range(len(counts)):
            total = math.lgamma(concentration) - math.lgamma(concentration + counts[column].sum())
            for letter in range(counts.shape[1]):
                if counts[column, letter] > 0:
                    alpha = alphas[dirichlet, letter]
                    total += math.lgamma(alpha + counts[column, letter]) - math.lgamma(alpha)
            marginals[column, dirichlet] = total


@kernel
def count_by_component(windows: NDArray[np.uint8], memberships: Floats, counts: Floats) -> None:
    """Add each window's memberships, of shape (n, components), to `counts[column, its letter there]`."""
    for row in range(len(windows)):
        for column in range(windows.shape[1]):
            letter = windows[row, column]
            for component in range(memberships.shape[1]):
                counts[column, letter, component] += memberships[row, component]


@kernel
def weigh_components(windows: NDArray[np.uint8], odds: Floats, shares: Floats, memberships: Floats) -> None:
    """The E step: a window's membership is in proportion to share * product of `odds[column, letter, component]`."""
    for row in range(len(windows)):
        for component in range(len(shares)):
            memberships[row, component] = shares[component]
        for column in range(windows.shape[1]):
            letter = windows[row, column]
            for component in range(len(shares)):
                memberships[row, component] *= odds[column, letter, component]
        total = 0.0
        for component in range(len(shares)):
            total += memberships[row, component]
        for component in range(len(shares)):
            memberships[row, component] /= total
