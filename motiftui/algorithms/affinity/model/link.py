"""From the model's sum of terms to the scale of the measurements, and the loss by which it is fitted."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit

from motiftui.algorithms.affinity.model.modes import Doubles

NOISE = 0.6  # the deviation of a typical residual, as a share of the measurements'
HUBER = 2.0  # in those deviations: a larger residual pulls no harder
_SKEWED = 1.0
_OUTLIERS = 0.001  # the share at each end that does not set the scale


class Loss(NamedTuple):
    """Of each sequence, in nats, with its derivatives by the sum of terms. The curvature is Gauss and Newton's."""

    values: Doubles
    slopes: Doubles
    curvatures: Doubles


@dataclass(frozen=True)
class Link:
    """For a sum of terms s, the prediction is `floor + height * f(s)`.

    odds: targets against controls. f(s) = s, the log-odds of a target, and the loss is logistic.
    linear: measurements that are about symmetric. f(s) = s.
    saturating: intensities and counts. f(s) = 1 / (1 + exp(-s)), and residuals are those of square roots.
    Residuals r, in units of `deviation`, have the pseudo-Huber loss HUBER^2 (sqrt(1 + (r / HUBER)^2) - 1).
    """

    kind: Literal["odds", "linear", "saturating"]
    floor: float = 0.0
    height: float = 1.0
    deviation: float = 1.0

    @classmethod
    def for_scores(cls, scores: Doubles) -> "Link":
        typical = np.clip(scores, *np.quantile(scores, [_OUTLIERS, 1 - _OUTLIERS], method="nearest"))
        if not np.ptp(typical):
            typical = scores
        mean, deviation = float(typical.mean()), float(typical.std())
        if np.mean(((typical - mean) / deviation) ** 3) < _SKEWED:
            return cls("linear", mean, NOISE * deviation)
        lowest, highest = float(typical.min()), float(typical.max())
        floor = 0.0 if 0 <= lowest <= 2 * deviation else lowest
        height = min(float(scores.max()) - floor, 2 * (highest - floor))
        return cls("saturating", floor, height, NOISE * float(np.sqrt((typical - floor) / height).std()))

    @property
    def unit(self) -> str:
        """Of predictions. Empty where it is that of the measurements."""
        return "bits" if self.kind == "odds" else ""

    def predict(self, sums: Doubles) -> Doubles:
        return self.floor + self.height * (expit(sums) if self.kind == "saturating" else sums)

    def standardise(self, measured: Doubles) -> Doubles:
        """As `measure_loss` takes them. A target is measured as 1, and a control as 0."""
        if self.kind == "odds":
            return measured
        scaled = (measured - self.floor) / self.height
        return scaled if self.kind == "linear" else np.sqrt(scaled.clip(0)) / self.deviation

    def measure_loss(self, sums: Doubles, observed: Doubles) -> Loss:
        if self.kind == "linear":
            return _measure_huber(sums - observed, 1.0)
        shares = 1 / (1 + np.exp(-sums.clip(-60, 60)))
        if self.kind == "odds":
            losses = np.maximum(sums, 0) - np.log(np.maximum(shares, 1 - shares)) - observed * sums
            return Loss(losses, shares - observed, shares * (1 - shares))
        roots = np.sqrt(shares) / self.deviation
        return _measure_huber(roots - observed, roots * (1 - shares) / 2)


def _measure_huber(residuals: Doubles, rates: Doubles | float) -> Loss:
    """`rates` are the residuals' derivatives by the sums."""
    roots = np.sqrt(1 + (residuals / HUBER) ** 2)
    damped = rates / roots
    return Loss(HUBER**2 * (roots - 1), damped * residuals, damped * rates)
