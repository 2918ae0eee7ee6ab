"""How well the model predicts held-out sequences, as a run stores it in its details."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

_KEY = "held_out"


@dataclass(frozen=True)
class Step:
    """One model, of a series in which each has the terms of the one before."""

    model: str
    explained: float  # the share of the scores' variance; against a control, of the deviance
    pearson: float | None  # for scores
    auroc: float | None  # against a control


@dataclass(frozen=True)
class Account:
    sequences: int  # that were held out
    steps: list[Step]
    log10_pvalue: float  # of the full model's skill
    terms: list[str]  # the optional ones that it has
    # Points to plot: a sample of the sequences; against a control, the share of targets in each band of predictions.
    predicted: list[float]
    measured: list[float]

    @property
    def has_scores(self) -> bool:
        return self.steps[-1].auroc is None

    def to_details(self) -> dict[str, Any]:
        return {_KEY: asdict(self)}

    @classmethod
    def from_details(cls, details: Mapping[str, Any]) -> "Account | None":
        """None for a run of any other algorithm, or one that did not finish."""
        if not (stored := details.get(_KEY)):
            return None
        return cls(**{**stored, "steps": [Step(**step) for step in stored["steps"]]})
