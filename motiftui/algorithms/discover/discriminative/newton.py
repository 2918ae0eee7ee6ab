"""Newton's method (Fisher scoring) on the objective of contrast.py, over every weight of the matrix.

The parameters are one vector: the weights in nats, row by row; then the log odds of a site that scores nothing; then
the log of the share of targets without a site.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.discriminative.contrast import Candidate, Contrast, site_letters
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.model.matrices import ProbabilityMatrix, WeightMatrix
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.best_sites import best_sites

_INTERCEPT, _LOG_NO_SITE = -2, -1  # indices in the parameters
_BLOCK = 4096  # sites whose features are in memory at once
_MAX_EXPONENT = 40  # against overflow


def optimize_weights(contrast: Contrast, candidate: Candidate, background: NDArray[np.float64]) -> ProbabilityMatrix:
    """The matrix whose log odds against `background` best tell the sets apart, under a normal prior at its own."""
    matrix, model = candidate.matrix, candidate.site_model
    prior_mean = model.slope * np.log(matrix / background).ravel()
    precision = SETTINGS.prior_precision * np.sqrt(SETTINGS.prior_precision_floor + matrix.ravel())
    weights = model.slope * np.log(matrix / contrast.background).ravel()
    parameters = np.append(weights, [-model.slope * model.midpoint * np.log(2), np.log(model.no_site_share)])
    for _ in range(SETTINGS.newton_steps):
        gradient = np.append(precision * (prior_mean - parameters[:_INTERCEPT]), [0, 0])
        information = np.diag([*precision, 1, 1])
        for label, sequences in ((1, contrast.targets), (0, contrast.controls[candidate.hardest_control])):
            set_gradient, set_information = _differentiate(contrast, sequences, label, parameters)
            gradient += set_gradient * len(contrast.targets) / len(sequences)
            information += set_information * len(contrast.targets) / len(sequences)
        step = np.linalg.solve(information, gradient)
        parameters += step / max(1, np.abs(step).max())
        parameters[_LOG_NO_SITE] = np.clip(parameters[_LOG_NO_SITE], np.log(SETTINGS.min_no_site_share), 0)
    unnormalised = np.exp(parameters[:_INTERCEPT].reshape(matrix.shape) / model.slope) * background
    return unnormalised / unnormalised.sum(axis=1, keepdims=True)


def _differentiate(
    contrast: Contrast, sequences: SequenceSet, label: int, parameters: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The gradient and Fisher information of the log likelihood that these sequences have this label (1: target).

    As in logistic regression, they are the sums of (label - p) x and of p (1 - p) x x', for p = r / (1 + r) and x the
    gradient of log r. Their shapes are (parameters,) and (parameters, parameters).
    """
    letters, size = sequences.alphabet.size, len(parameters)
    weights = WeightMatrix(parameters[:_INTERCEPT].reshape(-1, letters))
    no_site_share = np.exp(parameters[_LOG_NO_SITE])
    found = best_sites([weights], sequences, contrast.both_strands, contrast.context)
    odds = np.exp(np.minimum(found.scores[0].astype(np.float64) + parameters[_INTERCEPT], _MAX_EXPONENT))
    p_site = odds / (odds + no_site_share)
    p_target = (odds + no_site_share) / (1 + odds + no_site_share)
    residuals, deviations = label - p_target, np.sqrt(p_target * (1 - p_target))
    gradient, information = np.zeros(size), np.zeros((size, size))
    chosen = np.flatnonzero(p_site > SETTINGS.min_site_probability)
    for block in np.array_split(chosen, len(chosen) // _BLOCK + 1):
        rows = site_letters(sequences, found, 0, block, len(weights), 0)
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
