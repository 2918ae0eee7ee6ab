"""Noticing that sites keep to one strand, as they do in transcripts that were spelt as DNA."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.discriminative.contrast import Contrast
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.model.matrices import log_odds, reverse_complement
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.matrices.best_sites import best_sites
from motiftui.stats.tails import log10_binomial_tails


def keeps_to_one_strand(motif: Motif, contrast: Contrast) -> bool:
    """Whether the sites favour one strand beyond chance, and the other has few more than the controls have."""
    in_targets, in_controls = (_count_strands(motif, each, contrast) for each in (contrast.targets, contrast.controls))
    if log10_binomial_tails(in_targets.max(), in_targets.sum(), 0.5) > SETTINGS.strand_log10_pvalue:
        return False
    excess = in_targets / len(contrast.targets) - in_controls / len(contrast.controls)
    major = in_targets.argmax()
    return bool(excess[1 - major] < SETTINGS.max_other_strand * excess[major])


def _count_strands(motif: Motif, sequences: SequenceSet, contrast: Contrast) -> NDArray[np.int64]:
    """The sequences whose best site is clearly on the given strand, and on the other. A palindrome's is on neither."""
    assert motif.rule is not None
    weights, gap = log_odds(motif.matrix, motif.background), motif.gap
    gaps = [gap, gap.reversed(motif.width) if gap else None]
    scores = best_sites([weights, reverse_complement(weights)], sequences, False, contrast.context, gaps=gaps).scores
    return ((scores >= motif.rule.threshold) & (scores > scores[::-1] + SETTINGS.strand_margin_bits)).sum(axis=1)
