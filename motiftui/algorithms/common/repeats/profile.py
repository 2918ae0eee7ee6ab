"""A repeat's profile, which is made from a few aligned copies and then finds the rest, however diverged."""

from dataclasses import dataclass

import numpy as np

from motiftui.algorithms.common.columns import count_letters, read_windows
from motiftui.algorithms.common.repeats.columns import FLANK, measure_agreement
from motiftui.algorithms.common.repeats.copies import find_copies, find_distinct_loci
from motiftui.model.matrices import ProbabilityMatrix, column_entropies, log_odds, to_probabilities
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, locate_sites
from motiftui.runtime.context import Context
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.windows import find_windows
from motiftui.stats.significance import is_significant

_REACH = 150  # Chosen: letters on each side of a site, so an Alu's length in all
_CORE = 32  # Chosen: letters around a site that are not compared, as they may be the rest of a wide motif
_MIN_COPY_SHARE = 0.25  # Chosen: of a motif's sites, for a repeat to be masked
_SURE_SHARE = 0.6  # Chosen: for the motif to be masked with it
_MAX_SITE_BITS = 28  # Chosen: hardly a factor's motif is so specific
_MAX_SITES = 100  # Budget
_TILE = 44  # Chosen: the profile is searched for in pieces, too wide for a lone binding site to match
TILE_BITS = 18  # Chosen: chance gives one match in 2 ** 18 or fewer
_MIN_TILE_BITS = 30  # Chosen: the relative entropy of a piece that is part of the repeat
MIN_FAMILY = 4  # Chosen: copies, for a repeat to be masked where it explains no motif
# Chosen: a very wide motif that is barely significant is more often a few diverged copies than a binding site
_SUSPECT_WIDTH, _SUSPECT_LOG10_EVALUE = 25, -6


@dataclass(frozen=True)
class Repeat:
    profile: ProbabilityMatrix
    share: float  # of the sites that led to it, that lie in a copy
    sites: Sites  # those, at distinct loci, in the set that it was traced in

    def mask(self, sequences: SequenceSet, context: Context) -> SequenceSet:
        """With every match to a piece of the profile unknown, on either strand, and half a piece on each side."""
        starts = [np.empty(0, np.int64)]
        uniform = np.full(4, 0.25)
        for first in range(0, len(self.profile) - _TILE + 1, _TILE // 3):
            tile = ProbabilityMatrix(self.profile[first : first + _TILE])
            if column_entropies(tile, uniform).sum() >= _MIN_TILE_BITS:
                starts.append(find_windows(log_odds(tile, uniform), TILE_BITS, sequences, True, context).start)
        return mask_sites(sequences, locate_sites(sequences, np.unique(np.concatenate(starts)), _TILE), _TILE // 2)

    @property
    def holds_most_sites(self) -> bool:
        return self.share >= _SURE_SHARE

    def explains(self, motif: Motif) -> bool:
        """Whether the motif that led to it is a piece of it, and not a true motif that the repeat happens to hold."""
        return self.holds_most_sites or motif.relative_entropy >= _MAX_SITE_BITS


def trace_repeat(intact: SequenceSet, sites: Sites, width: int, log10_evalue: float | None = None) -> Repeat | None:
    """The repeat that a motif's sites lie in, if their flanks are alike as those of copies are.

    They may align in pairs, which allows for indels and for a repeat that holds only some sites. Or all together may
    agree by column, which shows shorter and more diverged copies. They are read from `intact`, where nothing is masked.
    """
    sites = sites[np.random.default_rng(0).permutation(len(sites))[:_MAX_SITES]]
    reverse = sites["strand"] < 0
    starts = np.where(reverse, sites["end"] - width, sites["start"])  # a gap's length varies, so by the first block
    rows = read_windows(intact, sites["sequence"], starts - _REACH, reverse, width + 2 * _REACH)
    is_distinct = find_distinct_loci(rows)
    rows, sites = rows[is_distinct], sites[is_distinct]
    is_copy = find_copies(rows, _REACH - max(_CORE - width, 0) // 2)
    near = rows[:, _REACH - FLANK : FLANK - _REACH]
    # Flanks also align in pairs where another common motif lies nearby, but then at a different distance in each pair.
    if is_copy.sum() < max(_MIN_COPY_SHARE * len(rows), 2) or not measure_agreement(near[is_copy]).is_substantial:
        is_barely_significant = is_significant(log10_evalue) and (log10_evalue or 0) > _SUSPECT_LOG10_EVALUE
        is_suspect = width >= _SUSPECT_WIDTH and is_barely_significant
        if not measure_agreement(near).shows_repeat(is_suspect):
            return None
        is_copy[:] = True
    counts = count_letters(rows[is_copy], 4)
    return Repeat(to_probabilities(counts, 0.3 + 0.01 * is_copy.sum()), float(is_copy.mean()), sites[is_copy])
