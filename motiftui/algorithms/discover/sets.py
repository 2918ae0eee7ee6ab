"""The sequences that are searched: one of each group of related ones, with what has been found so far masked."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from motiftui.algorithms.common.seeds import Weights
from motiftui.algorithms.discover.pieces import cut_into_pieces
from motiftui.algorithms.discover.settings import SHARED
from motiftui.datasets.controls import build_controls, sample_indices, sample_sequences
from motiftui.datasets.groups.find import mask_shared_stretches
from motiftui.datasets.groups.sampling import representative_indices
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet, ranges
from motiftui.model.sites import Sites
from motiftui.runtime.context import Context
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.windows import find_windows
from motiftui.stats.nulls.shuffle import has_reading_frames


@dataclass(frozen=True)
class SearchSets:
    targets: SequenceSet
    intact: SequenceSet  # the same with nothing masked, not even the stretches that they share
    weights: Weights  # of each target in a fit; in a test, each counts once
    controls: SequenceSet | None  # real ones; without them, the targets are compared with a model and with shuffles
    coding: bool  # whether shuffles must keep reading frames
    before_motifs: "SearchSets | None" = None  # with only repeats masked, once a motif has been

    def mask(self, masker: Callable[[SequenceSet], SequenceSet]) -> "SearchSets":
        """For repeats."""
        masked = replace(self, targets=masker(self.targets), controls=self.controls and masker(self.controls))
        return replace(masked, before_motifs=self.before_motifs and self.before_motifs.mask(masker))

    def mask_target_sites(self, sites: Sites, margin: int = 0) -> "SearchSets":
        return replace(self, targets=mask_sites(self.targets, sites, margin), before_motifs=self.before_motifs or self)

    def mask_motif(self, motif: Motif, context: Context) -> "SearchSets":
        """With every window that reaches the motif's threshold masked, overlapping ones too."""
        weights, rule = log_odds(motif.matrix, motif.background), motif.rule
        assert rule is not None

        def mask_windows(sequences: SequenceSet) -> SequenceSet:
            windows = find_windows(weights, rule.threshold, sequences, rule.both_strands, context, gap=motif.gap)
            return sequences.mask(ranges(windows.start, windows.end - windows.start))

        targets, controls = mask_windows(self.targets), self.controls and mask_windows(self.controls)
        return replace(self, targets=targets, controls=controls, before_motifs=self.before_motifs or self)


def prepare_sets(sequences: SequenceSet, controls: SequenceSet | None, seed: int) -> SearchSets:
    """From a set with its groups."""
    assert sequences.groups is not None
    indices = representative_indices(sequences)
    indices = indices[sample_indices(sequences.lengths[indices], SHARED.max_searched_letters, seed)]
    chosen = sequences if len(indices) == len(sequences) else sequences.subset(indices)
    # A read that selection multiplied is better evidence, but its copies grow exponentially with its affinity.
    copies = np.bincount(sequences.groups)[sequences.groups[indices]]
    intact = sample_sequences(cut_long(replace(chosen, scores=1 + np.log(copies))), SHARED.max_searched_letters, seed)
    assert intact.scores is not None
    weights = (intact.scores / intact.scores.mean()).astype(np.float32)
    intact = replace(intact, scores=None, groups=np.arange(len(intact), dtype=np.int32), default_control=None)
    targets = mask_shared_stretches(intact)
    if controls is None:
        return SearchSets(targets, intact, weights, None, has_reading_frames(targets))
    letters = int(np.clip(SHARED.max_control_ratio * len(targets.codes), *SHARED.real_control_letters))
    controls = build_controls(targets, cut_long(controls), seed, max_letters=letters, composition=False)
    return SearchSets(targets, intact, weights, controls, False)


def cut_long(sequences: SequenceSet) -> SequenceSet:
    """Only a sequence's best sites count, so a long one is cut up. Empty ones are left out."""
    if sequences.shape.shortest > 0 and sequences.shape.longest <= SHARED.max_uncut_length:
        return sequences
    return cut_into_pieces(sequences, SHARED.piece_length, SHARED.max_uncut_length)
