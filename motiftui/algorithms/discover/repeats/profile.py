"""A repeat's profile, which is made from a few aligned copies and then finds the rest, however diverged."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters, find_best_segment
from motiftui.algorithms.discover.pieces import locate_sites
from motiftui.algorithms.discover.repeats.copies import find_copies, find_distinct_loci
from motiftui.algorithms.discover.shared_words import find_shared_words
from motiftui.model.consensus import spell_consensus
from motiftui.model.matrices import ProbabilityMatrix, WeightMatrix, column_entropies, log_odds, to_probabilities
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, flanked_site_codes
from motiftui.runtime.context import Context
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.scan import windows_to_sites
from motiftui.scanning.windows import drop_overlaps, find_windows

_REACH = 150  # Chosen: letters on each side of a site, so an Alu's length in all
_CORE = 32  # Chosen: letters around a site that are not compared, as they may be the rest of a wide motif
_MIN_COPY_SHARE = 0.25  # Chosen: of a motif's sites, for a repeat to be masked
_SURE_SHARE = 0.6  # Chosen: for the motif to be masked with it
_MAX_SITE_BITS = 28  # Chosen: hardly a factor's motif is so specific
_MAX_SITES = 100  # Budget
_TILE = 44  # Chosen: the profile is searched for in pieces, too wide for a lone binding site to match
_TILE_BITS = 18  # Chosen: chance gives one match in 2 ** 18 or fewer
_MIN_TILE_BITS = 30  # Chosen: the relative entropy of a piece that is part of the repeat
_ANCHOR = 12  # Chosen: the word by which a repeat is first noticed
_ANCHORS_TRIED = 3  # Budget
_MIN_MASKED = 4  # Chosen: copies, for a repeat to be masked before the search
_MIN_COPIES = 10  # Chosen: fewer are masked, but not reported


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
                starts.append(find_windows(log_odds(tile, uniform), _TILE_BITS, sequences, True, context).start)
        return mask_sites(sequences, locate_sites(sequences, np.unique(np.concatenate(starts)), _TILE), _TILE // 2)

    def explains(self, motif: Motif) -> bool:
        """Whether the motif that led to it is a piece of it, and not a true motif that the repeat happens to hold."""
        return self.share >= _SURE_SHARE or motif.relative_entropy >= _MAX_SITE_BITS

    def describe(self, sequences: SequenceSet, widths: range) -> Motif | None:
        """Its best-conserved stretch, if it has enough copies to be worth a mention."""
        if len(self.sites) < _MIN_COPIES:
            return None
        uniform = np.full(4, 0.25)
        bits = column_entropies(self.profile, uniform)
        matrix = ProbabilityMatrix(self.profile[find_best_segment(bits, widths[-1:])])
        threshold = min(_TILE_BITS, float(column_entropies(matrix, uniform).sum()))
        rule = Rule("matrix", threshold, "disjoint", sequences.alphabet.double_stranded)
        return Motif(spell_consensus(matrix, sequences.alphabet), sequences.alphabet, matrix, uniform, rule=rule)


def find_commonest_repeat(sequences: SequenceSet, context: Context) -> Repeat | None:
    """From the long words that most sequences share."""
    starts, counts = find_shared_words(sequences, _ANCHOR, True)
    starts, counts = starts[counts >= _MIN_MASKED], counts[counts >= _MIN_MASKED]
    words = sequences.codes[starts[:, None] + np.arange(_ANCHOR)][np.argsort(-counts, kind="stable")]
    for word in words[_are_complex(words)][:_ANCHORS_TRIED]:
        weights = WeightMatrix(np.eye(4)[word])
        repeat = trace_repeat(sequences, sequences, weights, _ANCHOR - 1.5, True, context)
        if repeat and repeat.share >= _SURE_SHARE and len(repeat.sites) >= _MIN_MASKED:
            return repeat
    return None


def trace_repeat(
    sequences: SequenceSet,
    intact: SequenceSet,
    weights: WeightMatrix,
    threshold: float,
    both_strands: bool,
    context: Context,
) -> Repeat | None:
    """The repeat that these sites lie in, if their flanks are alike as those of copies are.

    The flanks are read from `intact`, which is the same set with nothing masked.
    """
    windows = drop_overlaps(find_windows(weights, threshold, sequences, both_strands, context))
    sites = windows_to_sites(windows, sequences)
    sites = sites[np.random.default_rng(0).permutation(len(sites))[:_MAX_SITES]]
    rows = flanked_site_codes(intact, sites, len(weights), _REACH)
    margin = _REACH - max(_CORE - len(weights), 0) // 2
    if find_copies(rows, margin).sum() < max(_MIN_COPY_SHARE * len(rows), 2):
        return None
    is_distinct = find_distinct_loci(rows)
    rows, sites = rows[is_distinct], sites[is_distinct]
    is_copy = find_copies(rows, margin)
    if is_copy.sum() < max(_MIN_COPY_SHARE * len(rows), 2):
        return None
    counts = count_letters(rows[is_copy], 4)
    return Repeat(to_probabilities(counts, 0.3 + 0.01 * is_copy.sum()), float(is_copy.mean()), sites[is_copy])


def _are_complex(words: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Which words, of shape (words, length), are far from any tandem repeat of up to four letters."""
    changes = [(words[:, period:] != words[:, :-period]).mean(axis=1) for period in range(1, 5)]
    return np.min(changes, axis=0) > 1 / 3
