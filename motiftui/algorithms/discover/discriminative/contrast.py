"""Fitting matrices by how well they tell targets from controls.

This is noise-contrastive estimation (Gutmann and Hyvarinen 2010) of a model with at most one site in a sequence. A
sequence whose best site scores s bits is r(s) = no_site_share + 2 ** (slope * (s - midpoint)) times as likely among
targets as among controls. The objective is the log likelihood of the labels, over that of guessing:

    targets * (mean over targets of log(2 r / (1 + r)) + mean over controls of log(2 / (1 + r)))

Sequences may have weights, which the means and the number of targets follow.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters, find_best_segment, read_windows
from motiftui.algorithms.common.seeds import Weights
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.model.gaps import Gap, expand_gap
from motiftui.model.matrices import ProbabilityMatrix, WeightMatrix, column_entropies, log_odds
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.matrices.best_sites import BestSites, best_sites

_BIN_SCORES = np.arange(*SETTINGS.score_bins)
_MAX_EXPONENT = 60  # against overflow


class SiteModel(NamedTuple):
    """The parameters of r(s)."""

    no_site_share: float
    slope: float
    midpoint: float

    def site_probabilities(self, scores: NDArray[np.floating]) -> NDArray[np.float64]:
        """The posterior probability that a target's best window, with this score, is a site."""
        odds = np.exp2(np.minimum(self.slope * (scores.astype(np.float64) - self.midpoint), _MAX_EXPONENT))
        return odds / (odds + self.no_site_share)


class Candidate(NamedTuple):
    matrix: ProbabilityMatrix
    objective: float  # nats, less the penalty for its width
    site_model: SiteModel
    next_matrix: ProbabilityMatrix  # estimated from its sites
    gap: Gap | None = None


@dataclass(frozen=True)
class Contrast:
    """Targets, and the controls to tell them from."""

    targets: SequenceSet
    controls: SequenceSet
    target_weights: Weights
    control_weights: Weights
    background: NDArray[np.float64]
    both_strands: bool
    widths: range
    context: Context

    def thin(self, stride: int) -> "Contrast":
        """With evenly spread sequences, each of which counts for those left out."""
        if stride == 1:
            return self
        targets, controls = (each.subset(np.arange(0, len(each), stride)) for each in (self.targets, self.controls))
        target_weights, control_weights = (
            stride * each[::stride] for each in (self.target_weights, self.control_weights)
        )
        return replace(
            self, targets=targets, controls=controls, target_weights=target_weights, control_weights=control_weights
        )

    def unweighted(self) -> "Contrast":
        target_weights, control_weights = np.ones_like(self.target_weights), np.ones_like(self.control_weights)
        return replace(self, target_weights=target_weights, control_weights=control_weights)

    def scan(self, matrices: list[ProbabilityMatrix], sequences: SequenceSet, gap: Gap | None = None) -> BestSites:
        weights = [log_odds(matrix, self.background) for matrix in matrices]
        return best_sites(weights, sequences, self.both_strands, self.context, gaps=[gap] * len(weights))

    def refine(self, matrices: list[ProbabilityMatrix], keep: int | None = None) -> list[Candidate]:
        """One step: the best matrices, best first, each with its site model and the matrix estimated from its sites."""
        found = self.scan(matrices, self.targets)
        objectives, models = self._fit_site_models(found.scores, self.scan(matrices, self.controls).scores)
        objectives -= SETTINGS.column_penalty * np.array([len(matrix) for matrix in matrices])
        candidates = []
        for row in np.argsort(-objectives, kind="stable")[:keep].tolist():
            next_matrix = self._estimate_matrix(len(matrices[row]), models[row], found, row)
            candidates.append(Candidate(matrices[row], float(objectives[row]), models[row], next_matrix))
        return candidates

    def evaluate(self, matrix: ProbabilityMatrix, gap: Gap | None = None) -> Candidate:
        """The matrix as a candidate that is not to be refined."""
        scores = (self.scan([matrix], each, gap).scores for each in (self.targets, self.controls))
        (objective,), (model,) = self._fit_site_models(*scores)
        columns = len(gap.blocks(matrix) if gap else matrix)
        return Candidate(matrix, float(objective) - SETTINGS.column_penalty * columns, model, matrix, gap)

    def read_best_sites(
        self, weights: WeightMatrix, gap: Gap | None, sequences: SequenceSet, min_score: float
    ) -> tuple[NDArray[np.float32], NDArray[np.int64], NDArray[np.uint8]]:
        """Each sequence's best score; which reach `min_score`; and their sites' letters, without those of a gap."""
        expanded = expand_gap(weights, gap)
        found = best_sites(expanded, sequences, self.both_strands, self.context)
        scores = found.scores.max(axis=0)
        chosen = np.flatnonzero(scores >= min_score)
        if gap is None:
            return scores, chosen, site_letters(sequences, found, 0, chosen, len(weights), 0)
        letters = np.empty((len(chosen), len(weights) - gap.commonest), np.uint8)
        rows = found.scores[:, chosen].argmax(axis=0)
        for row, length in enumerate(gap.lengths):
            sites = site_letters(sequences, found, row, chosen[rows == row], len(expanded[row]), 0)
            letters[rows == row] = np.delete(sites, slice(gap.start, gap.start + length), axis=1)
        return scores, chosen, letters

    def _fit_site_models(
        self, target_scores: NDArray[np.float32], control_scores: NDArray[np.float32]
    ) -> tuple[NDArray[np.float64], list[SiteModel]]:
        """For each row of scores, the highest objective on the grid of site models, and that model."""
        models, target_terms, control_terms = _site_model_grid()
        means = _bin_scores(target_scores, self.target_weights) @ target_terms
        means += _bin_scores(control_scores, self.control_weights) @ control_terms
        objectives = means.max(axis=1).astype(np.float64) * self.target_weights.sum()
        return objectives, [SiteModel(*model) for model in models[means.argmax(axis=1)]]

    def _estimate_matrix(self, width: int, model: SiteModel, found: BestSites, row: int) -> ProbabilityMatrix:
        """From the best sites and their flanks, weighted by probability, and trimmed to the informative columns."""
        probabilities = model.site_probabilities(found.scores[row])
        chosen = np.flatnonzero(probabilities > SETTINGS.min_site_probability)
        margin = max(SETTINGS.flank, self.widths[0] - width)
        letters = site_letters(self.targets, found, row, chosen, width, margin)
        counts = count_letters(letters, len(self.background), (probabilities * self.target_weights)[chosen])

        # Columns are judged against the letters around the sites, which may differ from the set's as a whole.
        flanks = counts[:margin].sum(axis=0) + counts[-margin:].sum(axis=0)
        flanks += SETTINGS.flank_pseudocounts * self.background
        local_background = flanks / flanks.sum()
        if self.both_strands:
            local_background = (flanks + flanks[::-1]) / (2 * flanks.sum())

        # Letters that are unknown, or beyond a sequence's end, are filled in with the local background.
        depths = counts.sum(axis=1, keepdims=True)
        sites = max(depths.max(), 2.0)
        pseudocounts = 1 + SETTINGS.pseudocounts_per_root_site * np.sqrt(sites)
        columns = (counts + (sites - depths + pseudocounts) * local_background) / (sites + pseudocounts)
        bic_penalty = (len(local_background) - 1) / 2 * np.log2(sites) / sites  # bits for each site
        gains = column_entropies(columns, local_background) - max(SETTINGS.min_column_bits, bic_penalty)
        # A matrix nearly as wide as the reads would miss every site that lies near an end.
        widest = max(int(SETTINGS.max_length_share * self.targets.shape.mean_length), width, self.widths[0])
        return columns[find_best_segment(gains, range(self.widths[0], min(widest, self.widths[-1]) + 1))]


def site_letters(
    sequences: SequenceSet, found: BestSites, row: int, chosen: NDArray[np.int64], width: int, margin: int
) -> NDArray[np.uint8]:
    """The best sites of matrix `row` in the chosen sequences; shape (chosen, width + 2 margin)."""
    starts, reverse = found.starts[row, chosen], found.reverse[row, chosen]
    return read_windows(sequences, chosen, starts - margin, reverse, width + 2 * margin)


def _bin_scores(scores: NDArray[np.float32], weights: Weights) -> NDArray[np.float32]:
    """The share of the sequences in each bin; from shape (matrices, sequences) to (matrices, bins)."""
    bin_width = SETTINGS.score_bins[2]
    bins = np.clip((scores - _BIN_SCORES[0]) / bin_width + 0.5, 0, len(_BIN_SCORES) - 1).astype(np.intp)
    return np.array([np.bincount(row, weights, len(_BIN_SCORES)) for row in bins], np.float32) / weights.sum()


@cache
def _site_model_grid() -> tuple[NDArray[np.float64], NDArray[np.float32], NDArray[np.float32]]:
    """The models, of shape (models, 3); and what a target and a control add to the objective, (bins, models)."""
    site_shares = 1 / (1 + np.exp(np.linspace(*SETTINGS.no_site_logits)))
    axes = np.meshgrid(1 - site_shares[::-1], SETTINGS.slopes, np.arange(*SETTINGS.midpoints))
    models = np.stack(axes, axis=-1).reshape(-1, 3)
    no_site_shares, slopes, midpoints = models.T
    ratios = no_site_shares + np.exp2(slopes * (_BIN_SCORES[:, None] - midpoints))
    return models, np.log(2 * ratios / (1 + ratios)).astype(np.float32), np.log(2 / (1 + ratios)).astype(np.float32)
