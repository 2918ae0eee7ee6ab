"""Whether targets hold better sites than controls do, from each sequence's best score."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.stats.tails import log10_fisher_tail

_THRESHOLD_RATIO = 1.2  # each threshold tried admits this many times the sequences of the one before


class ThresholdTest(NamedTuple):
    """Fisher's test of the sequences whose best score reaches a threshold. Each array has shape (motifs,)."""

    threshold: NDArray[np.float64]
    hits: NDArray[np.int64]
    control_hits: NDArray[np.int64]
    log10_pvalue: NDArray[np.float64]
    auroc: NDArray[np.float64]


def ladder_ranks(total: int) -> NDArray[np.int64]:
    """How many of the sequences each threshold admits."""
    return np.unique((_THRESHOLD_RATIO ** np.arange(np.log(total) / np.log(_THRESHOLD_RATIO))).astype(np.int64))


def optimize_thresholds(targets: NDArray[np.float32], controls: NDArray[np.float32]) -> ThresholdTest:
    """The most significant threshold of each motif, from best scores of shape (motifs, sequences).

    The thresholds tried admit geometrically growing numbers of all the sequences, whatever their labels. So Fisher's
    test is exact at each, and the least p-value is multiplied by the number tried (Bonferroni).
    The AUROC is Mann and Whitney's U over the number of target-control pairs.
    """
    count, control_count = targets.shape[1], controls.shape[1]
    total = count + control_count
    pooled = np.concatenate([targets, controls], axis=1)
    order = np.argsort(-pooled, axis=1)
    ranked = np.take_along_axis(pooled, order, axis=1)
    is_target = order < count
    # Tied sequences are admitted together: each stands at the rank of the last of them.
    ends_tie = np.ones(ranked.shape, bool)
    ends_tie[:, :-1] = ranked[:, :-1] != ranked[:, 1:]
    last_tied = np.minimum.accumulate(np.where(ends_tie, np.arange(total), total)[:, ::-1], axis=1)[:, ::-1]
    first_tied = np.maximum.accumulate(np.where(np.roll(ends_tie, 1, axis=1), np.arange(total), 0), axis=1)
    rank_sums = ((first_tied + last_tied) * is_target).sum(axis=1) / 2
    auroc = 1 - (rank_sums - count * (count - 1) / 2) / (count * control_count)

    cuts = last_tied[:, ladder_ranks(total) - 1]
    thresholds = np.take_along_axis(ranked, cuts, axis=1)
    usable = np.isfinite(thresholds)
    hits = np.where(usable, np.take_along_axis(is_target.cumsum(axis=1), cuts, axis=1), 0)
    control_hits = np.where(usable, cuts + 1 - hits, 0)
    tails = log10_fisher_tail(hits, count, control_hits, control_count)
    tried = 1 + (np.diff(cuts, axis=1) > 0).sum(axis=1)
    best = np.arange(len(pooled)), tails.argmin(axis=1)
    threshold = np.where(usable[best], thresholds[best], 0.0).astype(np.float64)
    return ThresholdTest(threshold, hits[best], control_hits[best], np.minimum(tails[best] + np.log10(tried), 0), auroc)


def apply_thresholds(
    thresholds: NDArray[np.float64],
    targets: NDArray[np.float32],
    controls: NDArray[np.float32],
    auroc: NDArray[np.float64],
) -> ThresholdTest:
    """Fisher's test at thresholds, of shape (motifs,), that were chosen on other sequences and need no correction."""
    hits = (targets >= thresholds[:, None]).sum(axis=1)
    control_hits = (controls >= thresholds[:, None]).sum(axis=1)
    tails = log10_fisher_tail(hits, targets.shape[1], control_hits, controls.shape[1])
    return ThresholdTest(thresholds, hits, control_hits, tails, auroc)


def fold_enrichment(test: ThresholdTest, targets: int, controls: int) -> NDArray[np.float64]:
    """(hits / targets) / (control hits / controls). No control hit counts as half of one, to keep the ratio finite."""
    return test.hits / targets / (np.maximum(test.control_hits, 0.5) / controls)
