"""Whether targets hold better sites than the controls in their own stratum do.

This is the exact conditional test of a common odds ratio in several 2 x 2 tables (Birch 1964), whose tail comes from
the double saddlepoint approximation with Skovgaard's continuity correction (Davison 1988). With one stratum it is
Fisher's test.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.stats.enrichment import ladder_ranks

_LEVELS = 2048  # between a motif's highest and lowest best scores; the last holds sequences with no window


class ScoreLevels(NamedTuple):
    """Best scores, rounded so that they can be counted without sorting."""

    levels: NDArray[np.uint16]  # shape (motifs, sequences); 0 is the best
    floors: NDArray[np.float32]  # shape (motifs, levels): the lowest score at each


class StratifiedTest(NamedTuple):
    """Each array has shape (motifs,)."""

    threshold: NDArray[np.float64]
    hits: NDArray[np.float64]
    control_hits: NDArray[np.float64]
    fold: NDArray[np.float64]  # Mantel and Haenszel's risk ratio. No control hit counts as half of one.
    log10_pvalue: NDArray[np.float64]
    auroc: NDArray[np.float64]  # with each stratum's targets and controls weighted to equal totals


def round_scores(scores: NDArray[np.float32]) -> ScoreLevels:
    rounded = ScoreLevels(np.empty(scores.shape, np.uint16), np.full((len(scores), _LEVELS), np.inf, np.float32))
    lowest = scores.min(axis=1)
    if np.isinf(lowest).any():
        lowest = scores.min(axis=1, where=np.isfinite(scores), initial=np.inf)
    _round_scores(scores, scores.max(axis=1), lowest, *rounded)
    return rounded


class Strata:
    """Some columns of a table of scores, each a target or a control, and in a stratum."""

    def __init__(self, columns: NDArray[np.int64], is_target: NDArray[np.bool_], strata: NDArray[np.int64]) -> None:
        self._columns = columns.astype(np.uint32)
        self._cells = (2 * strata + is_target).astype(np.uint8)
        # Shape (strata, 2): the controls, then the targets.
        self._sizes = np.bincount(self._cells, minlength=2 * strata.max() + 2).reshape(-1, 2).astype(np.float64)
        self._weights = (self._sizes[:, ::-1] / self._sizes.sum(axis=1, keepdims=True)).ravel()
        self._ranks = ladder_ranks(len(columns))

    def optimize_thresholds(self, scores: ScoreLevels) -> StratifiedTest:
        """As `enrichment.optimize_thresholds`: the best of a ladder that ignores the labels, times its rungs."""
        results = np.zeros((len(scores.levels), len(StratifiedTest._fields)))
        scratch = (
            np.empty((_LEVELS, 3)),
            np.empty(_LEVELS, np.uint8),
            np.empty((len(self._ranks) + 1, self._sizes.size)),
        )
        _test_motifs(*scores, self._columns, self._cells, self._sizes, self._weights, self._ranks, *scratch, results)
        return StratifiedTest(*results.T)


@kernel
def _round_scores(
    scores: NDArray[np.float32],
    highest: NDArray[np.float32],
    lowest: NDArray[np.float32],
    levels: NDArray[np.uint16],
    floors: NDArray[np.float32],
) -> None:
    for motif in range(len(scores)):
        row, rounded, floor = scores[motif], levels[motif], floors[motif]
        scale = np.float32((_LEVELS - 2) / max(highest[motif] - lowest[motif], 1e-3))
        for column in range(len(row)):
            level = (highest[motif] - row[column]) * scale
            rounded[column] = np.uint16(level) if level < _LEVELS - 1 else _LEVELS - 1
        for column in range(len(row)):
            floor[rounded[column]] = min(floor[rounded[column]], row[column])


@kernel
def _test_motifs(
    levels: NDArray[np.uint16],
    floors: NDArray[np.float32],
    columns: NDArray[np.uint32],
    cells: NDArray[np.uint8],
    sizes: NDArray[np.float64],
    weights: NDArray[np.float64],
    ranks: NDArray[np.int64],
    by_level: NDArray[np.float64],
    rung_of: NDArray[np.uint8],
    hits: NDArray[np.float64],
    results: NDArray[np.float64],
) -> None:
    """Scratch: `by_level` has each level's weight of controls, of targets and its count; `hits` is rungs by cells."""
    for motif in range(len(levels)):
        row, result = levels[motif], results[motif]
        by_level.fill(0.0)
        hits.fill(0.0)
        for index in range(len(columns)):
            level, cell = row[columns[index]], cells[index]
            by_level[level, cell & 1] += weights[cell]
            by_level[level, 2] += 1
        rungs = rank = 0
        admitted = targets_above = controls_above = wins = 0.0
        for level in range(_LEVELS):
            wins += by_level[level, 0] * (targets_above + by_level[level, 1] / 2)
            controls_above += by_level[level, 0]
            targets_above += by_level[level, 1]
            admitted += by_level[level, 2]
            rung_of[level] = rungs
            if level < _LEVELS - 1 and rank < len(ranks) and admitted >= ranks[rank]:
                rungs += 1
                while rank < len(ranks) and admitted >= ranks[rank]:
                    rank += 1
        result[5] = wins / (targets_above * controls_above) if targets_above else 0.5
        for index in range(len(columns)):
            hits[rung_of[row[columns[index]]], cells[index]] += 1
        best, least = -1, np.inf
        for rung in range(rungs):
            for cell in range(hits.shape[1] if rung else 0):
                hits[rung, cell] += hits[rung - 1, cell]
            tail = log10_stratified_tail(hits[rung], sizes)
            if tail < least:
                best, least = rung, tail
        if best < 0:
            continue
        for level in range(_LEVELS):
            if rung_of[level] == best and by_level[level, 2]:
                result[0] = floors[motif, level]
        weighted_targets = weighted_controls = 0.0
        for cell in range(0, hits.shape[1], 2):
            result[1] += hits[best, cell + 1]
            result[2] += hits[best, cell]
            weighted_targets += hits[best, cell + 1] * weights[cell + 1]
            weighted_controls += hits[best, cell] * weights[cell]
        result[3] = weighted_targets / max(weighted_controls, 0.5 * sizes[:, 1].sum() / len(columns))
        if not targets_above:  # no stratum holds both targets and controls
            result[3] = 1.0
        result[4] = min(least + math.log10(rungs), 0.0)


@kernel
def log10_stratified_tail(hits: NDArray[np.float64], sizes: NDArray[np.float64]) -> float:
    """The chance of as many hits on targets, given each stratum's margins.

    `sizes` has shape (strata, 2), controls then targets, and `hits` is the same flattened. Near and below the mean,
    where it decides nothing, the tail is the normal one.
    """
    observed = expected = variance = 0.0
    for stratum in range(len(sizes)):
        total, found = sizes[stratum, 0] + sizes[stratum, 1], hits[2 * stratum] + hits[2 * stratum + 1]
        share = sizes[stratum, 1] / total
        observed += hits[2 * stratum + 1]
        expected += found * share
        variance += found * (total - found) / max(total - 1, 1.0) * share * (1 - share)
    if variance <= 0:
        return 0.0
    observed -= 0.5
    if (observed - expected) ** 2 < variance or observed < expected:
        return _log10_normal_tail((observed - expected) / math.sqrt(variance))
    log_ratio, low, high = 0.0, 0.0, 60.0
    for _ in range(100):  # Newton's method, kept within a bracket
        fitted, information, _, _ = _fit_tables(hits, sizes, math.exp(log_ratio), False)
        step = (observed - fitted) / information
        if abs(step) < 1e-6:
            break
        low, high = (log_ratio, high) if step > 0 else (low, log_ratio)
        log_ratio = log_ratio + min(step, 3.0) if low < log_ratio + min(step, 3.0) < high else (low + high) / 2
    _, information, deviance, log_nuisance = _fit_tables(hits, sizes, math.exp(log_ratio), True)
    root = math.sqrt(deviance)
    wald = 2 * math.sinh(log_ratio / 2) * math.sqrt(information)
    return _log10_normal_tail(root + (math.log(wald / root) + log_nuisance / 2) / root)


@kernel
def _fit_tables(
    hits: NDArray[np.float64], sizes: NDArray[np.float64], ratio: float, finish: bool
) -> tuple[float, float, float, float]:
    """At this odds ratio: the hits expected on targets and their variance. To `finish`, also the deviance from an
    odds ratio of 1, and the log of the ratio of the strata's own information to that there."""
    fitted = information = deviance = log_nuisance = 0.0
    for stratum in range(len(sizes)):
        controls, targets = sizes[stratum, 0], sizes[stratum, 1]
        total, found = controls + targets, hits[2 * stratum] + hits[2 * stratum + 1]
        if not (controls and targets and 0 < found < total):
            fitted += hits[2 * stratum + 1]
            continue
        linear = total + (ratio - 1) * (targets + found)
        root = math.sqrt(max(linear * linear - 4 * (ratio - 1) * ratio * targets * found, 0.0))
        a = 2 * ratio * targets * found / (linear + root)
        b, c, d = max(found - a, 1e-12), max(targets - a, 1e-12), max(controls - found + a, 1e-12)
        fitted += a
        information += 1 / (1 / a + 1 / b + 1 / c + 1 / d)
        if finish:
            missed = total - found
            deviance += 2 * a * math.log(a * total / (found * targets))
            deviance += 2 * b * math.log(b * total / (found * controls))
            deviance += 2 * c * math.log(c * total / (missed * targets))
            deviance += 2 * d * math.log(d * total / (missed * controls))
            log_nuisance += math.log((a * b / found + c * d / missed) * total / (targets * controls))
    return fitted, information, deviance, log_nuisance


@kernel
def _log10_normal_tail(z: float) -> float:
    if z < 30:
        return math.log10(math.erfc(z / math.sqrt(2)) / 2)
    return (-z * z / 2 - math.log(z * math.sqrt(2 * math.pi))) / math.log(10)
