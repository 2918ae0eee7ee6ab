"""The last step for a large set: Newton's method on the contrast itself, over every weight of the matrix."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.contrast import FAINTEST_SITE, Candidate, Contrast, letters_at
from motiftui.model.motif import Matrix
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.best_sites import best_sites

_STEPS = 8
_STIFFNESS = 30.0  # the prior's precision for the log of a sure letter; a rare letter's is less sure
_BLOCK = 4096


def polished(contrast: Contrast, candidate: Candidate, background: NDArray[np.float64]) -> Matrix:
    """The matrix whose log odds against `background` best tell the sets apart, near the letters of its sites."""
    matrix, curve = candidate.matrix, candidate.curve
    centre = curve.slope * np.log(matrix / background).ravel()
    precision = _STIFFNESS * np.sqrt(0.01 + matrix.ravel())
    # The weights in nats, then the log odds of a site that scores nothing, then the log of the share without a site.
    values = curve.slope * np.log(matrix / contrast.background).ravel()
    values = np.append(values, [-curve.slope * curve.midpoint * np.log(2), np.log(curve.bare)])
    for _ in range(_STEPS):
        gradient, information = np.append(precision * (centre - values[:-2]), [0, 0]), np.diag([*precision, 1, 1])
        for label, sequences in ((1, contrast.targets), (0, contrast.controls[candidate.hardest])):
            slope, curvature = _derivatives(contrast, sequences, label, values)
            gradient += slope * len(contrast.targets) / len(sequences)
            information += curvature * len(contrast.targets) / len(sequences)
        step = np.linalg.solve(information, gradient)
        values += step / max(1, np.abs(step).max())
        values[-1] = np.clip(values[-1], np.log(0.01), 0)
    matrix = np.exp(values[:-2].reshape(matrix.shape) / curve.slope) * background
    return matrix / matrix.sum(axis=1, keepdims=True)


def _derivatives(
    contrast: Contrast, sequences: SequenceSet, label: int, values: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The gradient and Fisher information of the log likelihood that these sequences have this label."""
    letters = sequences.alphabet.size
    weights, bare = values[:-2].reshape(-1, letters), np.exp(values[-1])
    found = best_sites([weights], sequences, contrast.both_strands, contrast.context)
    odds = np.exp(np.minimum(found.scores[0].astype(np.float64) + values[-2], 40))
    site = odds / (odds + bare)
    target = (odds + bare) / (1 + odds + bare)
    error, spread = label - target, np.sqrt(target * (1 - target))
    gradient, information = np.zeros(len(values)), np.zeros((len(values), len(values)))
    chosen = np.flatnonzero(site > FAINTEST_SITE)
    for block in np.array_split(chosen, len(chosen) // _BLOCK + 1):
        rows = letters_at(sequences, found, 0, block, len(weights), 0)
        features = np.zeros((len(block), len(values)), np.float32)
        np.put_along_axis(features, rows + letters * np.arange(len(weights)), site[block, None], axis=1)
        features[:, -2], features[:, -1] = site[block], 1 - site[block]
        gradient += error[block].astype(np.float32) @ features
        features *= spread[block, None].astype(np.float32)
        information += features.T @ features
    gradient[-1], information[-1, -1] = error @ (1 - site), ((spread * (1 - site)) ** 2).sum()
    return gradient, information
