"""Splitting a chimera: two motifs that one matrix has merged.

Where two motifs share a few letters, their average tells targets from controls better than either, so refinement
drifts to it. Its sites then form a mixture of two components, which conserve different letters in several columns.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.discriminative.contrast import Candidate, Contrast, site_letters
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.sites import make_sites
from motiftui.scanning.masks import mask_sites


def split_chimera(contrast: Contrast, candidate: Candidate) -> tuple[Contrast, ProbabilityMatrix] | None:
    """For a chimera, the sets with the rarer motif's sites masked, and the commoner motif; otherwise None."""
    targets, width = contrast.targets, len(candidate.matrix)
    found = contrast.scan([candidate.matrix], targets)
    chosen = np.flatnonzero(candidate.site_model.site_probabilities(found.scores[0]) > 0.5)
    if len(chosen) < 2 * SETTINGS.min_component_sites:
        return None
    letters = site_letters(targets, found, 0, chosen, width, 0)
    stride = len(letters) // SETTINGS.mixture_sites + 1
    sizes, components = _fit_mixture(letters[::stride], targets.alphabet.size)
    conserved_in_both = components.max(axis=2).min(axis=0) > SETTINGS.conserved_probability
    conflicts = conserved_in_both & (components[0].argmax(axis=1) != components[1].argmax(axis=1))
    if conflicts.sum() < SETTINGS.min_conflicts or sizes.min() < SETTINGS.min_component_sites:
        return None
    minor, major = components[np.argsort(sizes)]
    log_ratios = np.log(minor / major)[np.arange(width), letters].sum(axis=1)
    with_minor = chosen[log_ratios > 0]
    starts = found.starts[0, with_minor]
    return replace(contrast, targets=mask_sites(targets, make_sites(with_minor, starts, starts + width))), major


def _fit_mixture(letters: NDArray[np.uint8], alphabet_size: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The sizes (2,) and matrices (2, width, letters) of a mixture of two, by EM.

    It starts from the sign of each site's first principal component, found by power iteration.
    """
    one_hot = np.eye(alphabet_size)[letters].reshape(len(letters), -1)
    centred = one_hot - one_hot.mean(axis=0)
    projections = centred[:, centred.var(axis=0).argmax()]
    for _ in range(SETTINGS.mixture_steps):
        projections = centred @ (projections @ centred) / len(one_hot)
    responsibilities = np.array([projections > 0, projections <= 0], float)
    for _ in range(SETTINGS.mixture_steps):
        sizes = responsibilities.sum(axis=1) + 1
        components = (responsibilities @ one_hot + 1 / alphabet_size) / sizes[:, None]
        log_joints = np.log(components) @ one_hot.T + np.log(sizes)[:, None]
        responsibilities = np.exp(log_joints - np.logaddexp.reduce(log_joints))
    return sizes, components.reshape(2, -1, alphabet_size)
