"""From binding modes to ordinary motifs, with matrices, sites and scores."""

from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.affinity.details import MotifDetails
from motiftui.algorithms.affinity.fitting.examples import Examples, Split
from motiftui.algorithms.affinity.fitting.selection import Fit
from motiftui.algorithms.affinity.fitting.training import Training
from motiftui.algorithms.affinity.model.composition import TERMS
from motiftui.algorithms.affinity.model.modes import KNOTS, LETTERS, POSITIONS, WIDTH, Doubles
from motiftui.algorithms.common.columns import find_best_segment
from motiftui.algorithms.common.profile import with_sites
from motiftui.algorithms.common.scoring.score import summarise_test
from motiftui.model.consensus import spell_consensus
from motiftui.model.matrices import (
    CountMatrix,
    ProbabilityMatrix,
    column_entropies,
    log_odds,
    reverse_complement,
    to_probabilities,
)
from motiftui.model.motif import Motif, Rule, Score
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.matrices.best_sites import best_sites
from motiftui.scanning.scan import find_sites
from motiftui.stats.artefacts import shape_flag
from motiftui.stats.enrichment import apply_thresholds, optimize_thresholds

_MIN_WIDTH = 5
_FLANK_SHARE, _FLANK_BITS = 0.12, 0.2  # a flank has under this share of the best column's bits, or these
_MIN_BITS = 2.5  # a mode with a fainter logo stays in the model, but is no motif
_MIN_BOUND = 5
_LOGO_SHARE, _LOGO_SEQUENCES = 0.02, 200  # of a scored set, the most that a logo is drawn from is the larger of these
_TARGET_SHARE = 0.2  # of scored sequences, which are a motif's targets in its Score
_ROUNDING = 0.005  # bits, in `best_sites`


class _Profile(NamedTuple):
    matrix: ProbabilityMatrix
    threshold: float
    site_count: int
    effect: float


def build_motifs(training: Training, split: Split, sequences: SequenceSet, context: Context) -> list[Motif]:
    """Scores are of the test sequences, by the matrices that were fitted without them."""
    both_strands = training.final.modes.both_strands
    background = sequences.frequencies(both_strands)
    profiles = _profile_modes(training.final, sequences, background, context)
    blind = _profile_modes(training.selection.fit, sequences, background, context)
    motifs = []
    for profile, other, log10_evalue in zip(profiles, blind, training.selection.log10_evalues, strict=True):
        motif = Motif(
            spell_consensus(profile.matrix, sequences.alphabet, profile.site_count),
            sequences.alphabet,
            profile.matrix,
            background,
            log10_evalue=log10_evalue,
            rule=Rule("matrix", profile.threshold, "best", both_strands),
            score=_score_profile(other, background, both_strands, split.test, context),
            details=MotifDetails(effect=profile.effect).to_json(),
        )
        motifs.append(with_sites(motif, find_sites(motif, sequences, context)))
    return [motif for motif in compress(motifs, training.final.modes.are_specific) if _is_legible(motif)]


def _is_legible(motif: Motif) -> bool:
    return max(motif.relative_entropy, column_entropies(motif.matrix, np.full(4, 0.25)).sum()) > _MIN_BITS


def _profile_modes(fit: Fit, given: SequenceSet, background: Doubles, context: Context) -> list[_Profile]:
    """A matrix counts the letters of the windows that its mode binds, each by its share of its sequence's affinity."""
    examples, modes = fit.examples, fit.modes
    if not len(modes):
        return []
    occupancies, weights = fit.features[:, TERMS:], np.zeros((len(examples), len(modes)))
    most = len(examples) if examples.link.kind == "odds" else max(int(_LOGO_SHARE * len(examples)), _LOGO_SEQUENCES)
    bound = [_find_bound(fit, index) for index in range(len(modes))]
    counted = [rows[examples.measured[rows] > 0] if examples.link.kind == "odds" else rows[:most] for rows in bound]
    for index, rows in enumerate(counted):
        weights[rows, index] = 1 / np.expm1(occupancies[rows, index]).clip(1e-12)
    terms = modes.differentiate(examples.text, weights)
    sequences, profiles = _list_sequences(examples), []
    for index, (row, rows) in enumerate(zip(terms, bound, strict=True)):
        matrix = to_probabilities(CountMatrix(row[LETTERS].reshape(WIDTH, 4)), background)
        forward, reverse = row[POSITIONS].reshape(2, KNOTS).sum(axis=1)
        if reverse > forward:
            matrix = reverse_complement(matrix)
        matrix = _trim_matrix(matrix, background, int(given.lengths.max()))
        scores = best_sites([log_odds(matrix, background)], sequences, modes.both_strands, context).scores[0]
        ranked = np.sort(scores[np.isfinite(scores)])[::-1][: len(rows)]
        threshold = float(ranked[-1]) - _ROUNDING if len(ranked) else 0.0
        profiles.append(_Profile(matrix, threshold, len(counted[index]), _measure_effect(fit, index, rows)))
    return profiles


def _trim_matrix(matrix: ProbabilityMatrix, background: Doubles, longest: int) -> ProbabilityMatrix:
    """To the run of columns with the most information beyond that of a flank."""
    bits = column_entropies(matrix, background)
    gains = bits - max(_FLANK_SHARE * bits.max(), _FLANK_BITS)
    widths = range(min(_MIN_WIDTH, longest), min(WIDTH, longest) + 1)
    return ProbabilityMatrix(matrix[find_best_segment(gains, widths)].copy())


def _find_bound(fit: Fit, index: int) -> NDArray[np.int64]:
    """The sequences of highest occupancy, as many as best set apart the residuals that are left without the mode."""
    occupancies, effect = fit.features[:, TERMS + index], fit.effects[index]
    slopes = fit.examples.measure_loss(fit.sum_without(index)).slopes
    order = np.argsort(-occupancies, kind="stable")[: max(len(slopes) // 2, _MIN_BOUND)]
    counts = np.arange(1, len(order) + 1)
    z_scores = np.sign(effect) * np.cumsum(slopes.mean() - slopes[order]) / np.sqrt(counts * (len(slopes) - counts))
    return order[: max(int(z_scores.argmax()) + 1, _MIN_BOUND)]


def _measure_effect(fit: Fit, index: int, bound: NDArray[np.int64]) -> float:
    """How far the bound sequences' mean prediction would fall if they had the other sequences' median occupancy."""
    occupancies, predict = fit.features[:, TERMS + index], fit.examples.link.predict
    change = fit.effects[index] * (occupancies[bound] - np.median(np.delete(occupancies, bound)))
    return float(np.mean(predict(fit.sums[bound]) - predict(fit.sums[bound] - change)))


def _score_profile(
    profile: _Profile, background: Doubles, both_strands: bool, test: Examples, context: Context
) -> Score:
    """Of scored sequences, the targets are the highest fifth, or for a negative effect the lowest.

    A group counts once among the targets, and once among the controls.
    """
    is_target = test.measured > 0
    if test.link.kind != "odds":
        order = np.argsort(-np.sign(profile.effect) * test.measured, kind="stable")
        is_target = np.argsort(order) < _TARGET_SHARE * len(test)
    scores = best_sites([log_odds(profile.matrix, background)], _list_sequences(test), both_strands, context).scores
    sides: list[NDArray[Any]] = [
        scores[:, side][:, np.unique(test.groups[side], return_index=True)[1]] for side in (is_target, ~is_target)
    ]
    targets, controls = sides
    result = apply_thresholds(np.array([profile.threshold]), targets, controls, optimize_thresholds(*sides).auroc)
    return replace(summarise_test(result, targets.size, controls.size), flag=shape_flag(profile.matrix))


def _list_sequences(examples: Examples) -> SequenceSet:
    whole = examples.sequences
    return whole if len(examples) == len(whole) else replace(whole, aligned=None).subset(examples.rows)
