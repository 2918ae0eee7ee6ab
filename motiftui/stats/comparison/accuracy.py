"""How well predicted sites match known ones, by the measures of Tompa et al. 2005. Strands are not compared."""

import math
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motiftui.model.errors import InputError
from motiftui.model.sites import Sites, site_spans
from motiftui.model.spans import make_disjoint

MEASURES = {
    "recall": "Recall",
    "precision": "Precision",
    "specificity": "Specificity",
    "correlation": "Matthews' correlation",
    "performance": "Performance coefficient",
    "site_recall": "Site recall",
    "site_precision": "Site precision",
}

Positions = NDArray[np.int64]


@dataclass(frozen=True)
class Accuracy:
    """Counts, which add up over sets (`sum(each, Accuracy())`), and measures, which are None where undefined."""

    tp: int = 0  # letters in both a predicted and a true site
    fp: int = 0
    fn: int = 0
    tn: int = 0
    site_tp: int = 0  # true sites that are found
    site_fp: int = 0  # predicted sites that find none
    site_fn: int = 0

    def __add__(self, other: "Accuracy") -> "Accuracy":
        return Accuracy(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def recall(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def precision(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def specificity(self) -> float | None:
        return _ratio(self.tn, self.tn + self.fp)

    @property
    def correlation(self) -> float | None:
        margins = (self.tp + self.fn) * (self.tn + self.fp) * (self.tp + self.fp) * (self.tn + self.fn)
        return _ratio(self.tp * self.tn - self.fn * self.fp, math.sqrt(margins))

    @property
    def performance(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fp + self.fn)

    @property
    def site_recall(self) -> float | None:
        return _ratio(self.site_tp, self.site_tp + self.site_fn)

    @property
    def site_precision(self) -> float | None:
        return _ratio(self.site_tp, self.site_tp + self.site_fp)

    def measures(self) -> dict[str, float | None]:
        """By their labels, for people to read."""
        return {label: getattr(self, name) for name, label in MEASURES.items()}


def evaluate(predicted: Sites, truth: Sites, lengths: ArrayLike) -> Accuracy:
    """`lengths` are those of the set's sequences. A letter counts once, however many sites cover it."""
    sizes = np.asarray(lengths, np.int64)
    _check_inside(predicted, sizes, "predicted")
    _check_inside(truth, sizes, "known")
    predicted_letters, true_letters, union_letters = (
        _count_covered(predicted),
        _count_covered(truth),
        _count_covered(np.concatenate([predicted, truth])),
    )
    correct, found = match_sites(predicted, truth)
    return Accuracy(
        tp=predicted_letters + true_letters - union_letters,
        fp=union_letters - true_letters,
        fn=union_letters - predicted_letters,
        tn=int(sizes.sum()) - union_letters,
        site_tp=int(found.sum()),
        site_fp=int((~correct).sum()),
        site_fn=int((~found).sum()),
    )


def match_sites(predicted: Sites, truth: Sites) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which predicted sites are correct, and which true ones are found.

    A pair matches where the predicted site covers at least a quarter of the true one.
    """
    correct, found = np.zeros(len(predicted), bool), np.zeros(len(truth), bool)
    starts, ends = site_spans(predicted)
    true_starts, true_ends = site_spans(truth)
    quarter = (true_ends - true_starts + 3) // 4
    widths = ends - starts
    # Among predicted sites of one width, those that match a true site have their starts in one range.
    for width in np.unique(widths):
        group = np.flatnonzero(widths == width)
        group = group[np.argsort(starts[group], kind="stable")]
        first = np.searchsorted(starts[group], true_starts + quarter - width)
        last = np.searchsorted(starts[group], true_ends - quarter, side="right")
        matched = (first < last) & (quarter <= width)
        found |= matched
        opened, closed = (np.bincount(edge[matched], minlength=len(group) + 1) for edge in (first, last))
        correct[group] = np.cumsum(opened - closed)[:-1] > 0
    return correct, found


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _check_inside(sites: Sites, lengths: Positions, kind: str) -> None:
    if ((sites["sequence"] < 0) | (sites["sequence"] >= len(lengths))).any():
        raise InputError(f"A {kind} site is in a sequence that the set does not have.")
    if ((sites["start"] < 0) | (sites["start"] >= sites["end"]) | (sites["end"] > lengths[sites["sequence"]])).any():
        raise InputError(f"A {kind} site is empty or runs past the end of its sequence.")


def _count_covered(sites: Sites) -> int:
    """The letters in at least one site."""
    starts, ends = make_disjoint(*site_spans(sites))
    return int((ends - starts).sum())
