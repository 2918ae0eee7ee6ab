"""The score from which a window is a site of one motif among several."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.mixtures.columns import Floats


def choose_threshold(scores: Floats, is_site: NDArray[np.bool_], control_scores: Floats) -> float:
    """The score that best tells the sites from the other windows, by the F1 score.

    The controls count as further windows, as many as the sites, since a set may hold nothing but sites.
    """
    order, sites = np.argsort(-scores, kind="stable"), np.count_nonzero(is_site)
    control_shares = np.searchsorted(np.sort(-control_scores), -scores[order], side="right") / max(
        len(control_scores), 1
    )
    admitted = np.searchsorted(-scores[order], -scores[order], side="right")
    f1 = np.cumsum(is_site[order])[admitted - 1] / (admitted + sites * control_shares + sites)
    return float(np.nan_to_num(scores[order[f1.argmax()]], neginf=0))
