"""Newton's method (Fisher scoring) on the objective of contrast.py, over every weight of the matrix.

The parameters are one vector: the weights in nats, row by row; then the log odds of a site that scores nothing; then
the log of the share of targets without a site.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.seeds import Weights
from motiftui.algorithms.discover.discriminative.contrast import Candidate, Contrast
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.model.gaps import Gap, insert_spacer
from motiftui.model.matrices import ProbabilityMatrix, WeightMatrix
from motiftui.model.sequences import SequenceSet

_INTERCEPT, _LOG_NO_SITE = -2, -1  # indices in the parameters
_BLOCK = 4096  # sites whose features are in memory at once
_MAX_EXPONENT = 40  # against overflow


def optimize_weights(
    contrast: Contrast, candidate: Candidate, background: NDArray[np.float64], prior_precision: float
) -> ProbabilityMatrix:
    """The matrix whose log odds against `background` best tell the sets apart, under a normal prior at its own."""
    gap, model = candidate.gap, candidate.site_model
    matrix = gap.blocks(candidate.matrix) if gap else candidate.matrix
    total = contrast.target_weights.sum()
    control_weights = contrast.control_weights * total / contrast.control_weights.sum()
    sets = (1, contrast.targets, contrast.target_weights), (0, contrast.controls, control_weights)
    prior_mean = model.slope * np.log(matrix / background).ravel()
    precision = np.full(matrix.size, prior_precision)
    weights = model.slope * np.log(matrix / contrast.background).ravel()
    parameters = np.append(weights, [-model.slope * model.midpoint * np.log(2), np.log(model.no_site_share)])
    for _ in range(SETTINGS.newton_steps):
        gradient = np.append(precision * (prior_mean - parameters[:_INTERCEPT]), [0, 0])
        information = np.diag([*precision, 1, 1])
        for label, sequences, sequence_weights in sets:
            set_gradient, set_information = _differentiate(
                contrast, sequences, sequence_weights, label, parameters, gap
            )
            gradient += set_gradient
            information += set_information
        step = np.linalg.solve(information, gradient)
        parameters += step / max(1, np.abs(step).max())
        parameters[_LOG_NO_SITE] = np.clip(parameters[_LOG_NO_SITE], np.log(SETTINGS.min_no_site_share), 0)
        if np.abs(step[:_INTERCEPT]).max() < SETTINGS.converged_step:
            break
    unnormalised = np.exp(parameters[:_INTERCEPT].reshape(matrix.shape) / min(model.slope, 1)) * background
    return insert_spacer(unnormalised / unnormalised.sum(axis=1, keepdims=True), gap, background)


def _differentiate(
    contrast: Contrast,
    sequences: SequenceSet,
    sequence_weights: Weights,
    label: int,
    parameters: NDArray[np.float64],
    gap: Gap | None,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The gradient and Fisher information of the log likelihood that these sequences have this label (1: target).

    As in logistic regression, they are the sums of (label - p) x and of p (1 - p) x x', for p = r / (1 + r) and x the
    gradient of log r. Their shapes are (parameters,) and (parameters, parameters).
    """
    letters, size = sequences.alphabet.size, len(parameters)
    weights = parameters[:_INTERCEPT].reshape(-1, letters)
    no_site_share = np.exp(parameters[_LOG_NO_SITE])
    min_score = np.log(SETTINGS.min_site_probability * no_site_share) - parameters[_INTERCEPT]
    bits = WeightMatrix(insert_spacer(weights / np.log(2), gap, 0.0))
    scores, chosen, sites = contrast.read_best_sites(bits, gap, sequences, min_score / np.log(2))
    odds = np.exp(np.minimum(scores.astype(np.float64) * np.log(2) + parameters[_INTERCEPT], _MAX_EXPONENT))
    p_site = odds / (odds + no_site_share)
    p_target = (odds + no_site_share) / (1 + odds + no_site_share)
    residuals = (label - p_target) * sequence_weights
    deviations = np.sqrt(p_target * (1 - p_target) * sequence_weights)
    gradient, information = np.zeros(size), np.zeros((size, size))
    for first in range(0, len(chosen), _BLOCK):
        block, rows = chosen[first : first + _BLOCK], sites[first : first + _BLOCK]
        features = np.zeros((len(block), size), np.float32)
        np.put_along_axis(features, rows + letters * np.arange(len(weights)), p_site[block, None], axis=1)
        features[:, _INTERCEPT] = p_site[block]
        features[:, _LOG_NO_SITE] = 1 - p_site[block]
        gradient += residuals[block].astype(np.float32) @ features
        features *= deviations[block, None].astype(np.float32)
        information += features.T @ features
    # The sequences without a likely site were left out above, but they matter most to this parameter.
    gradient[_LOG_NO_SITE] = residuals @ (1 - p_site)
    information[_LOG_NO_SITE, _LOG_NO_SITE] = ((deviations * (1 - p_site)) ** 2).sum()
    return gradient, information
