"""Exact p-values of matrix scores: the chance that a word of independent background letters scores as well.

The distribution is built column by column (Staden 1989) on weights rounded to a fine grid, and is exact for those.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.model.gaps import Gap
from motiftui.model.matrices import WeightMatrix

_BINS = 1 << 16
_LOG10_SCALE = 300  # probabilities are scaled up by 10^300, so that those of wide protein motifs do not underflow


@dataclass(frozen=True, eq=False)
class ScoreDistribution:
    weights: WeightMatrix  # as rounded to multiples of the step
    step: float
    best: float  # the highest score of the rounded weights
    rounding: float  # the most that rounding took off any word's score
    tail: NDArray[np.float64]  # scaled: entry k is the chance of a score of at least best - k * step

    def of_rounded_weights(self, pvalue: float = 1.0) -> "ScoreDistribution":
        """For scores under `self.weights`, whose p-values are then exact. Those above `pvalue` are dropped."""
        return replace(self, rounding=0.0, tail=self.tail[: self._passing(pvalue) + 1].copy())

    def log10_pvalues(self, scores: ArrayLike) -> NDArray[np.float64]:
        """Of scores under the weights as given. Rounding can only raise a p-value, by about a per cent."""
        steps = np.floor((self.best + self.rounding - np.asarray(scores, np.float64)) / self.step + 1e-6)
        return self.log10_tail(np.clip(steps, 0, len(self.tail) - 1).astype(np.int64))

    def log10_tail(self, steps: NDArray[np.int64] | slice = slice(None)) -> NDArray[np.float64]:
        """The p-values of scores that lie so many steps below the best."""
        tail = self.tail[steps]
        return np.minimum(np.log10(np.maximum(tail, 1e-320)) - _LOG10_SCALE, 0.0)

    def threshold(self, pvalue: float) -> float:
        """The lowest score whose p-value is at most `pvalue`; above every score where no word is so rare."""
        passing = self._passing(pvalue)
        if passing == len(self.tail):
            return float(self.weights.min(axis=1).sum()) - len(self.weights) * self.step
        return self.best + self.rounding - (passing - (1e-3 if self.rounding else 1)) * self.step

    def _passing(self, pvalue: float) -> int:
        return int(np.searchsorted(self.tail, pvalue * 10.0**_LOG10_SCALE * (1 + 1e-9), side="right"))


def score_distribution(
    weights: WeightMatrix, background: NDArray[np.float64], step: float = 0.0, gap: Gap | None = None
) -> ScoreDistribution:
    """For finite `weights` of shape (width, letters), and letter frequencies of shape (letters,).

    With a gap, a p-value allows for every length: it is the sum over lengths g of P(blocks + penalty(g) >= score).
    """
    if gap:
        weights = WeightMatrix(weights.copy())
        weights[gap.start : gap.end] = 0
    step = step or 2.0 ** math.ceil(math.log2(max(float(np.ptp(weights, axis=1).sum()), 1.0) / _BINS))
    units = np.round(weights / step).astype(np.int64)
    losses = units.max(axis=1, keepdims=True) - units
    probabilities = np.array([10.0**_LOG10_SCALE])
    for column in losses[np.argsort(losses.max(axis=1))].tolist():  # narrow columns first keep the array short
        convolved = np.zeros(len(probabilities) + max(column))
        for loss, frequency in zip(column, background.tolist(), strict=True):
            convolved[loss : loss + len(probabilities)] += frequency * probabilities
        probabilities = convolved
    grid = WeightMatrix(units.astype(np.float64) * step)
    rounding = float(np.maximum((weights - grid).max(axis=1), 0).sum())
    if gap:
        shifts = [int(-gap.penalty(length) / step) for length in gap.lengths]
        probabilities = np.sum([np.pad(probabilities, (shift, max(shifts) - shift)) for shift in shifts], axis=0)
    return ScoreDistribution(grid, step, float(grid.max(axis=1).sum()), rounding, np.cumsum(probabilities))


def log10_pvalues(
    weights: WeightMatrix, background: NDArray[np.float64], scores: ArrayLike, gap: Gap | None = None
) -> NDArray[np.float64]:
    return score_distribution(weights, background, gap=gap).log10_pvalues(scores)


def log10_qvalues(
    log10_pvalues: NDArray[np.floating], tests: float, counts: NDArray[np.int64] | None = None
) -> NDArray[np.float64]:
    """Benjamini-Hochberg: q(i) = the least p(j) * tests / j over ranks j >= i. Give the smallest p-values.

    `counts` has how many tests gave each, if not one.
    """
    order = np.argsort(log10_pvalues, kind="stable")
    ranks = np.arange(1, len(order) + 1) if counts is None else np.maximum(counts[order].cumsum(), 1)
    rates = log10_pvalues[order] + np.log10(max(tests, 1) / ranks)
    qvalues = np.empty(len(order))
    qvalues[order] = np.minimum(np.minimum.accumulate(rates[::-1])[::-1], 0.0)
    return qvalues
