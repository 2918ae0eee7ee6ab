"""Tuning a matrix's weights so that targets outrank controls, also where neither has a good site.

The objective is the number of targets times a smooth AUROC, the mean over target-control pairs of
sigmoid((target's best score - control's) / softness), less a normal prior's penalty for moving the weights.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.discover.discriminative.contrast import Contrast
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.model.gaps import Gap, insert_spacer
from motiftui.model.matrices import ProbabilityMatrix, WeightMatrix

Floats = NDArray[np.float64]

_SCORES = np.arange(-60, 60, 0.4)  # bits; the bins in which pairs are counted
_CURVATURE_SITES = 3000  # of each set


def raise_auroc(
    contrast: Contrast, matrix: ProbabilityMatrix, gap: Gap | None, background: Floats, prior_precision: float
) -> ProbabilityMatrix:
    """By gradient ascent, with steps scaled by the covariance of the letters of the sites that are in contention."""
    start = np.log((gap.blocks(matrix) if gap else matrix) / background)
    weights, softness = start.copy(), SETTINGS.auroc_softness
    slopes = 1 / (4 * softness * np.cosh((_SCORES[:, None] - _SCORES) * np.log(2) / (2 * softness)) ** 2)
    # Other scanners know only a gap's commonest length. Where most sites have it, the weights are made to suit that.
    form = Gap(gap.start, gap.commonest, (1.0,)) if gap and max(gap.probabilities) > 0.5 else gap
    for _ in range(SETTINGS.auroc_steps):
        bits = WeightMatrix(insert_spacer(weights / np.log(2), gap, 0.0))
        sites, bins, shares = [], [], []
        for sequences, sequence_weights in (
            (contrast.targets, contrast.target_weights),
            (contrast.controls, contrast.control_weights),
        ):
            scores, chosen, letters = contrast.read_best_sites(bits, form, sequences, _SCORES[0])
            sites.append(letters)
            bins.append(np.searchsorted(_SCORES[:-1], scores[chosen]))
            shares.append(sequence_weights[chosen] / sequence_weights.sum(dtype=np.float64))
        gradient, curvature = prior_precision * (start - weights), prior_precision * np.eye(weights.size)
        for own, other, sign in ((0, 1, 1), (1, 0, -1)):
            rivals = slopes @ np.bincount(bins[other], shares[other], len(_SCORES))
            pulls = contrast.target_weights.sum() * shares[own] * rivals[bins[own]]
            gradient += sign * count_letters(sites[own], len(background), pulls)
            curvature += _weigh_covariance(sites[own], pulls, len(background)) / (2 * softness)
        weights += np.linalg.solve(curvature, gradient.ravel()).reshape(weights.shape)
    unnormalised = np.exp(weights) * background
    return insert_spacer(unnormalised / unnormalised.sum(axis=1, keepdims=True), gap, background)


def _weigh_covariance(sites: NDArray[np.uint8], weights: Floats, letters: int) -> NDArray[np.float32]:
    """The weighted sum of squares of the sites' centred one-hot rows, estimated from evenly spread ones."""
    stride = len(sites) // _CURVATURE_SITES + 1
    rows = np.eye(letters, dtype=np.float32)[sites[::stride]].reshape(-1, sites.shape[1] * letters)
    sampled = (stride * weights[::stride]).astype(np.float32)
    rows -= sampled @ rows / max(sampled.sum(), 1e-9)
    return (rows.T * sampled) @ rows
