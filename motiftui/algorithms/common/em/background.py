"""The background that the matrix methods measure a motif against."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.options import background_order
from motiftui.model.background import Background
from motiftui.model.sequences import SequenceSet
from motiftui.stats.nulls.background import context_log_ratios, estimate_background
from motiftui.stats.nulls.tracts import Tracts, fit_tracts


@dataclass(frozen=True, eq=False)
class NullModel:
    """A Markov chain, with the set's biased tracts and tandem repeats if it has any."""

    chain: Background
    tracts: Tracts | None = None

    @property
    def frequencies(self) -> NDArray[np.float64]:
        return self.chain.frequencies

    def log_ratios(self, sequences: SequenceSet) -> NDArray[np.float32] | None:
        """For each letter of `codes`, ln(P(letter | those before it) / P(letter)); None where all would be 0."""
        if not self.chain.order and not self.tracts:
            return None
        ratios = context_log_ratios(sequences, self.chain)
        if self.tracts:
            ratios += self.tracts.log_ratios(sequences.codes, sequences.offsets)
        return ratios

    def details(self) -> dict[str, int | bool]:
        return {"Markov order": self.chain.order, "local composition modelled": self.tracts is not None}


def fit_background(sequences: SequenceSet, markov_order: int | None, symmetric: bool) -> NullModel:
    """An order that the user gave means that chain alone.

    A symmetric background is the same on both strands, as a search of both or for palindromes needs.
    """
    chain = estimate_background(sequences, background_order(markov_order, sequences.shape), symmetric)
    return NullModel(chain, fit_tracts(sequences, chain) if markov_order is None else None)
