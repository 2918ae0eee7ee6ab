"""Scoring alleles with an affinity run's model."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.affinity.model.binding import BindingModel
from motiftui.analyses.variants.alleles import Alleles
from motiftui.analyses.variants.models import Effects, MatrixModel
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

_MAX_FLANK = 1000


class AffinityAlleleModel:
    """An allele's score is the model's prediction for a sequence of the fitted length, with the change at its centre.

    Every variant gets one row, under the motif that comes nearest to having a site over the change.
    """

    def __init__(self, model: BindingModel, matrices: MatrixModel, motif_count: int) -> None:
        self._model, self._matrices, self._motif_count = model, matrices, motif_count
        self.flank = max(min(model.length // 2, _MAX_FLANK), matrices.flank)

    def score(self, alleles: Alleles) -> Effects:
        count = len(alleles.variants)
        variants, motifs = np.divmod(np.arange(count * self._motif_count), self._motif_count)
        sites = self._matrices.score_sites(alleles, variants, motifs).reshape(count, self._motif_count)
        rarest = np.nan_to_num(sites["log10_pvalue"]).min(axis=2).argmin(axis=1)
        effects = sites[np.arange(count), rarest]
        fits = np.isfinite(effects["score"]).all(axis=1)
        effects["score"] = self._predict(alleles.sequences)
        return effects[fits]

    def _predict(self, sequences: SequenceSet) -> NDArray[np.float64]:
        """A VCF has no strand, so a model that tells strands apart reads the one that it scores higher."""
        strands = [self._model.predict(sequences, Context(), by_position=False).reshape(-1, 2)]
        if self._model.oriented or not self._model.modes.both_strands:
            reverse = sequences.other_strand()
            strands.append(self._model.predict(reverse, Context(), by_position=False)[::-1].reshape(-1, 2))
        scores = np.array(strands)
        return scores[scores.max(axis=2).argmax(axis=0), np.arange(scores.shape[1])]
