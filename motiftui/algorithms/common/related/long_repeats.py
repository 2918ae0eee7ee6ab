"""Sites that are copies of one ancestor, such as a transposon, but too diverged to have been grouped."""

import numpy as np

from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import flanked_site_codes

FLANK = 35  # letters looked at on each side
_LONGEST_SITE = 30
_FAMILY_SHARE = 2 / 3  # of the sequences; where more have it, what they share is the subject of the search
_MIN_EXCESS = 0.04  # identity between two sites' flanks, beyond chance
_MIN_Z = 5.0
# A very wide motif that is barely significant is more often a few diverged copies than a binding site, so for it a
# little agreement in the nearest columns is enough.
_SUSPECT_WIDTH, _SUSPECT_LOG10_EVALUE, _SUSPECT_Z, _NEAR = 25, -6, 1.5, 10


def is_long_repeat(motif: Motif, sequences: SequenceSet) -> bool:
    """Whether nucleotide sites go on agreeing outside the best stretch around them that one binding site could fill."""
    sites, size = motif.sites, sequences.alphabet.size
    if not sequences.alphabet.nucleic or len(np.unique(sites["sequence"])) >= max(_FAMILY_SHARE * len(sequences), 2):
        return False
    letters = flanked_site_codes(sequences, sites, motif.width, FLANK)
    counts = np.array([(letters == code).sum(axis=0) for code in range(size)])  # shape (letters, columns)
    known = counts.sum(axis=0)
    chance = ((counts.sum(axis=1) / max(known.sum(), 1)) ** 2).sum()
    pairs = known * (known - 1) / 2
    excess = (counts * (counts - 1) / 2).sum(axis=0) - chance * pairs

    span = max(motif.width, _LONGEST_SITE)
    first = max(range(FLANK + motif.width - span, FLANK + 1), key=lambda start: excess[start : start + span].sum())
    distances = np.maximum(first - np.arange(len(pairs)), np.arange(len(pairs)) - (first + span - 1))
    outer, near = distances > 0, (distances > 0) & (distances <= _NEAR)
    variances = pairs * chance * (1 - chance)
    is_suspect = motif.width >= _SUSPECT_WIDTH and (motif.log10_evalue or 0) > _SUSPECT_LOG10_EVALUE
    if is_suspect and excess[near].sum() > _SUSPECT_Z * np.sqrt(variances[near].sum()):
        return True
    return bool(excess[outer].sum() > max(_MIN_EXCESS * pairs[outer].sum(), _MIN_Z * np.sqrt(variances[outer].sum())))
