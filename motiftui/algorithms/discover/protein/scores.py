"""The threshold and the common score of a motif that has a fixed place, from the aligned windows at that place."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.common.scoring.score import summarise_test
from motiftui.algorithms.discover.mixtures.columns import ColumnPrior
from motiftui.algorithms.discover.mixtures.threshold import choose_threshold
from motiftui.algorithms.discover.protein.motifs import Windows, fit_matrix, score_windows
from motiftui.model.alphabet import PROTEIN
from motiftui.model.motif import Motif
from motiftui.stats.enrichment import ThresholdTest, optimize_thresholds
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.stats.tails import log10_fisher_tail

_WANTED_SHUFFLES = 2000


def shuffle_windows(windows: Windows, fixed: list[int], rng: np.random.Generator) -> Windows:
    """Enough shuffles of each for a test. The `fixed` columns, and unknown letters, stay where they are."""
    shuffles = np.tile(windows, (-(-_WANTED_SHUFFLES // len(windows)), 1))
    stays = shuffles == PROTEIN.unknown
    stays[:, fixed] = True
    order = np.argsort(rng.random(shuffles.shape) + stays, axis=1)
    shuffles[~stays] = np.take_along_axis(shuffles, order, axis=1)[~np.sort(stays, axis=1)]
    return shuffles


def score_anchored(
    motif: Motif, targets: Windows, is_site: NDArray[np.bool_], controls: Windows, prior: ColumnPrior
) -> Motif:
    """With the common score, taken at the motif's own place, from the windows there of independent sequences.

    Each half of the sequences is scored by the matrix and threshold of the other. As for any cross-validated motif,
    the p-value is given only where the motif is significant, and never below the E-value.
    """
    assert motif.log10_evalue is not None
    controls = np.tile(controls, (2, 1)) if len(controls) == 1 else controls
    halves = np.arange(len(targets)) % 2
    hits, thresholds, aurocs = np.zeros(2, np.int64), [], []
    for half in range(2):
        fitted = is_site & (halves != half)
        matrix = fit_matrix(targets[fitted], prior)
        scores, control_scores = (score_windows(each, matrix, prior.frequencies) for each in (targets, controls))
        left_out = prior.leave_one_out(count_letters(targets[fitted], PROTEIN.size), prior.frequencies)
        scores[fitted] = score_windows(targets[fitted], left_out, prior.frequencies)
        thresholds.append(
            choose_threshold(scores[halves != half], is_site[halves != half], control_scores[1 - half :: 2])
        )
        tested = [each.astype(np.float32) for each in (scores[halves == half], control_scores[half::2])]
        hits += [np.count_nonzero(each >= np.float32(thresholds[-1])) for each in tested]
        # Low scores tie, or the sites of other motifs, which this one's never resemble, would count against it.
        floor = np.median(tested[1])
        aurocs.append(optimize_thresholds(*(np.maximum(each, floor)[None] for each in tested)).auroc[0])
    log10_pvalue = float(log10_fisher_tail(hits[0], len(targets), hits[1], len(controls)))
    test = ThresholdTest(
        np.mean(thresholds, keepdims=True), hits[:1], hits[1:], np.array([log10_pvalue]), np.mean(aurocs, keepdims=True)
    )
    valid_pvalue = max(log10_pvalue, motif.log10_evalue) if motif.log10_evalue < LOG10_SIGNIFICANT else None
    score = replace(summarise_test(test, len(targets), len(controls)), log10_pvalue=valid_pvalue)
    return replace(motif, score=score)
