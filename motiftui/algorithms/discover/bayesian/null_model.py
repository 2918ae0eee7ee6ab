"""What a set looks like where there is no motif."""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.bayesian.null_kernels import (
    Alternatives,
    Chain,
    count_contexts,
    sum_log_probabilities,
    weigh_alternatives,
)
from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.model.sequences import SequenceSet

Floats = NDArray[np.float64]


class LocalNullModel:
    """A Markov chain, adjusted to the composition nearby and to any that changes along all the sequences alike.

    A window may also be a tandem repeat, or have letter frequencies of its own.
    """

    def __init__(self, sequences: SequenceSet) -> None:
        self.sequences = sequences
        frequencies = sequences.frequencies()
        codes, offsets, base = sequences.codes, sequences.offsets, sequences.alphabet.size + 1
        order = min(SETTINGS.max_markov_order, int(math.log(SETTINGS.max_contexts, base)))
        zone_count = int(np.clip(sequences.shape.mean_length // SETTINGS.zone_length, 1, SETTINGS.max_zones))
        words, zones = np.zeros((base**order, base), np.int64), np.zeros((zone_count, base), np.int64)
        count_contexts(codes, offsets, order, words, zones)
        context_ratios = _fit_chain(words, order, frequencies) / frequencies
        zone_ratios = _fit_zones(zones[:, :-1], frequencies) / frequencies
        radius = SETTINGS.composition_radius
        self.log_sums = np.zeros(len(codes) + 1)  # of the letters' probabilities, up to each index of `codes`
        chain = Chain(order, context_ratios, zone_ratios, radius * frequencies, radius)
        sum_log_probabilities(codes, offsets, chain, np.zeros(base), self.log_sums)
        self._probabilities = np.exp(np.diff(self.log_sums).astype(np.float32))
        self._alternatives = Alternatives(
            max_period=SETTINGS.max_tandem_period,
            tandem_weight=SETTINGS.tandem_weight / SETTINGS.max_tandem_period,
            fidelity=SETTINGS.tandem_fidelity,
            skewed_weight=SETTINGS.skewed_weight,
            alphas=SETTINGS.skewed_pseudocounts * frequencies,
        )

    def weigh_alternatives(self, starts: NDArray[np.int64], width: int) -> Floats:
        """For windows of known letters, P(window | the whole model) / P(window | the chain), which is at least 1."""
        seen, factors = np.empty(self.sequences.alphabet.size), np.empty(len(starts))
        weigh_alternatives(self.sequences.codes, self._probabilities, starts, width, self._alternatives, seen, factors)
        return factors


def _fit_chain(words: NDArray[np.int64], max_order: int, frequencies: Floats) -> Floats:
    """P(letter | context) at the order that BIC picks; shape (contexts, letters). Each order is shrunk to the last."""
    base = words.shape[1]
    table, best, best_score = frequencies[None], frequencies[None], -np.inf
    for order in range(max_order + 1):
        counts = words.reshape(-1, base**order, base).sum(axis=0)[:, :-1]
        smoothed = counts + SETTINGS.context_pseudocounts * np.tile(table, (len(counts) // len(table), 1))
        table = smoothed / smoothed.sum(axis=1, keepdims=True)
        score = _score_by_bic(counts, table, (base - 1) ** order)
        if score > best_score:
            best, best_score = table, score
    return np.tile(best, (len(words) // len(best), 1))


def _fit_zones(counts: NDArray[np.int64], frequencies: Floats) -> Floats:
    """Each zone's letter frequencies if BIC prefers them, and otherwise the set's; shape (zones, letters)."""
    smoothed = counts + SETTINGS.context_pseudocounts * frequencies
    own, shared = smoothed / smoothed.sum(axis=1, keepdims=True), np.tile(frequencies, (len(counts), 1))
    return own if _score_by_bic(counts, own, len(counts)) > _score_by_bic(counts, shared, 1) else shared


def _score_by_bic(counts: NDArray[np.int64], probabilities: Floats, free_rows: int) -> float:
    parameters = free_rows * (counts.shape[1] - 1)
    return float((counts * np.log(probabilities)).sum() - parameters * np.log(counts.sum() + 1) / 2)
