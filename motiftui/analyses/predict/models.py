"""The two kinds of model that score sequences."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.affinity.model.binding import BindingModel
from motiftui.algorithms.affinity.model.mutagenesis import predict_changes
from motiftui.analyses.predict.kernels import UNKNOWN_BITS, raise_best_scores
from motiftui.model.gaps import expand_gap
from motiftui.model.matrices import log_odds, reverse_complement
from motiftui.model.motif import Anchor, Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.anchors import find_best_sites, holds_in


@dataclass(frozen=True)
class AffinityModel:
    model: BindingModel

    def score(self, sequences: SequenceSet, context: Context) -> NDArray[np.float64]:
        """NaN for a sequence with no known letter."""
        scores = self.model.predict(sequences, context)
        if sum(sequences.shape.letter_counts) < len(sequences.codes):
            is_filled = sequences.lengths > 0
            lowest = np.minimum.reduceat(sequences.codes, sequences.offsets[:-1][is_filled])
            scores[np.flatnonzero(is_filled)[lowest == sequences.alphabet.unknown]] = np.nan
        return np.where(sequences.lengths > 0, scores, np.nan)

    def score_changes(self, sequences: SequenceSet, context: Context) -> NDArray[np.float32]:
        return predict_changes(self.model, sequences, context)


@dataclass(frozen=True)
class MotifModel:
    """A mixture: log2 of the sum over motifs of (its share of the run's sites) * 2 ** (its best site's bits)."""

    motifs: list[Motif]

    def score(self, sequences: SequenceSet, context: Context) -> NDArray[np.float64]:
        """NaN for a sequence in which no motif fits."""
        scores = self._mix(_score_best_sites(motif, sequences, context) for motif in self.motifs)
        return np.where(np.isfinite(scores), scores, np.nan)

    def score_changes(self, sequences: SequenceSet, context: Context) -> NDArray[np.float32]:
        """Zero at an unknown letter, and in a sequence that has no score."""
        scores = self._mix(context.map(lambda motif: _score_mutants(motif, sequences), self.motifs))
        places = np.flatnonzero(sequences.codes < sequences.alphabet.unknown)
        places = places[np.isfinite(scores[places, sequences.codes[places]])]
        changes = np.zeros(scores.shape, np.float32)
        changes[places] = scores[places] - scores[places, sequences.codes[places], None]
        return changes

    def _mix(self, scores: Iterable[NDArray[np.float64]]) -> NDArray[np.float64]:
        counts = np.array([max(motif.site_count, 1) for motif in self.motifs])
        shares = np.log2(counts / counts.sum())
        return reduce(np.logaddexp2, (each + share for each, share in zip(scores, shares, strict=True)))


def _score_best_sites(motif: Motif, sequences: SequenceSet, context: Context) -> NDArray[np.float64]:
    weights, both_strands = log_odds(motif.matrix, motif.background), motif.uses_both_strands(sequences.alphabet)
    return find_best_sites([motif], [weights], sequences, both_strands, context).scores[0].astype(float)


def _score_mutants(motif: Motif, sequences: SequenceSet) -> NDArray[np.float64]:
    tied = holds_in(motif.anchor, sequences)
    if not (motif.anchor and tied.any()):
        return _score_mutants_at(Anchor(), motif, sequences)
    scores = _score_mutants_at(motif.anchor, motif, sequences)
    if not tied.all():
        free = sequences.subset(np.flatnonzero(~tied))
        scores[np.repeat(~tied, sequences.lengths)] = _score_mutants_at(Anchor(), motif, free)
    return scores


def _score_mutants_at(anchor: Anchor, motif: Motif, sequences: SequenceSet) -> NDArray[np.float64]:
    matrices = list(expand_gap(log_odds(motif.matrix, motif.background), motif.gap))
    if anchor == Anchor() and motif.uses_both_strands(sequences.alphabet):
        matrices += [reverse_complement(each) for each in matrices]
    before, after = (-1 if side is None else side for side in (anchor.before, anchor.after))
    best = np.full((len(sequences.codes), sequences.alphabet.size), -np.inf)
    for weights in matrices:
        padded = np.pad(weights, ((0, 0), (0, 1)), constant_values=UNKNOWN_BITS)
        raise_best_scores(sequences.codes, sequences.offsets, padded, before, after, best)
    return np.where(best > UNKNOWN_BITS / 2, best, -np.inf)
