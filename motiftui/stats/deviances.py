"""Log likelihood ratios of counts above their means, each near -ln p of the upper tail. They rank; they do not test."""

import numpy as np
from numpy.typing import NDArray


def poisson_deviances(counts: NDArray[np.number], expected: NDArray[np.floating]) -> NDArray[np.float64]:
    """k ln(k / m) - k + m for a count k above its mean m; 0 below it."""
    counts = np.maximum(counts, expected)
    return counts * np.log(counts / expected) - counts + expected


def binomial_deviances(hits: NDArray[np.number], trials: float, chances: NDArray[np.float64]) -> NDArray[np.float64]:
    """n KL(hits / n || chance), which is near -log p of the upper tail; 0 where the hits are fewer than expected."""
    chances = np.clip(chances, 1e-300, 1 - 1e-6)
    shares = np.clip(hits / trials, chances, 1 - 1e-9)
    return trials * (shares * np.log(shares / chances) + (1 - shares) * np.log((1 - shares) / (1 - chances)))
