"""The probability of letters and windows where there is no motif."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.model.sequences import SequenceSet
from motiftui.stats.background import context_log_ratios, estimate_background

Floats = NDArray[np.float64]

_EXPONENT_LIMITS = (-30, 80)  # within a float32


class NullModel:
    """A Markov chain adjusted to the local composition, in which a window may also be a tandem repeat or skewed."""

    def __init__(self, sequences: SequenceSet, both_strands: bool) -> None:
        self.sequences = sequences
        self.frequencies = sequences.frequencies(both_strands)
        self._positions = np.arange(len(sequences.codes))
        self._sequence_starts = np.repeat(sequences.offsets[:-1], sequences.lengths)
        self._sequence_ends = np.repeat(sequences.offsets[1:], sequences.lengths)
        self.log_probabilities = np.log(np.append(self.frequencies, 1))[sequences.codes]  # of each letter of `codes`
        if sequences.alphabet.nucleic:
            self.log_probabilities += self._markov_log_ratios(both_strands)
            self.log_probabilities += self._composition_log_ratios()
        self._sums = _prefix_sums([self.log_probabilities, *self._tandem_log_ratios()])

    def window_log_probabilities(self, width: int) -> NDArray[np.float32]:
        """log(P(chain) + sum of weight * P(alternative)) of the window at each start; shape (letters - width + 1,)."""
        count = max(len(self._positions) - width + 1, 0)
        chain, *tandems = ((row[width:] - row[:count]).astype(np.float32) for row in self._sums)
        alternatives = [(SETTINGS.tandem_weight / len(tandems), log_ratios) for log_ratios in tandems]
        if self.sequences.alphabet.nucleic:
            alternatives.append((SETTINGS.skewed_weight, self._skewed_log_probabilities(width, count) - chain))
        odds = sum(weight * np.exp(np.clip(log_ratios, *_EXPONENT_LIMITS)) for weight, log_ratios in alternatives)
        return chain + np.log1p(odds)

    def _markov_log_ratios(self, both_strands: bool) -> NDArray[np.float32]:
        """log P(letter | the letters before it) / P(letter), at the order that BIC picks."""
        sequences, size = self.sequences, self.sequences.alphabet.size
        background = estimate_background(sequences, SETTINGS.max_markov_order, both_strands)
        by_order = [context_log_ratios(sequences, background.truncated(order)) for order in range(background.order + 1)]
        strands = 2 if both_strands else 1
        penalty_per_context = (size - 1) / strands * np.log(len(sequences.codes)) / 2
        scores = [log_ratios.sum() - penalty_per_context * size**order for order, log_ratios in enumerate(by_order)]
        return by_order[np.argmax(scores)]

    def _composition_log_ratios(self) -> Floats:
        """log of each letter's frequency among its neighbours, itself left out, over its frequency in the set."""
        radius, frequencies = SETTINGS.composition_radius, self.frequencies[:, None]
        one_hot = self.sequences.codes == np.arange(len(frequencies))[:, None]
        after = self._letter_sums.take(np.minimum(self._positions + radius + 1, self._sequence_ends), axis=1)
        before = self._letter_sums.take(np.maximum(self._positions - radius, self._sequence_starts), axis=1)
        counts = after - before - one_hot + radius * frequencies
        return (one_hot * np.log(counts / counts.sum(axis=0) / frequencies)).sum(axis=0)

    def _tandem_log_ratios(self) -> list[Floats]:
        """For each period, log(1 - f + f [the letter copies the one a period before it] / P(letter)), at fidelity f."""
        codes, fidelity = self.sequences.codes, SETTINGS.tandem_fidelity
        copy_ratios = fidelity * np.exp(-self.log_probabilities)
        by_period = []
        for period in range(1, SETTINGS.max_tandem_period + 1):
            is_copy = (np.roll(codes, period) == codes) & (self._positions - period >= self._sequence_starts)
            by_period.append(np.log(1 - fidelity + np.where(is_copy, copy_ratios, 0)))
        return by_period

    def _skewed_log_probabilities(self, width: int, count: int) -> NDArray[np.float32]:
        """Of each window under a Dirichlet-multinomial, which suits a run of purines or of C and G."""
        alphas = SETTINGS.skewed_pseudocounts * np.append(self.frequencies, 1)  # the last is their sum
        log_rising_factorials = _prefix_sums(list(np.log(alphas[:, None] + np.arange(width)))).astype(np.float32)
        log_probabilities = np.full(count, -log_rising_factorials[-1, width])
        for table, sums in zip(log_rising_factorials[:-1], self._letter_sums, strict=True):
            log_probabilities += table[sums[width:] - sums[:count]]
        return log_probabilities

    @cached_property
    def _letter_sums(self) -> NDArray[np.int32]:
        one_hot = [self.sequences.codes == letter for letter in range(len(self.frequencies))]
        return _prefix_sums(one_hot).astype(np.int32)


def _prefix_sums(rows: list[NDArray[Any]]) -> Floats:
    """Each row's cumulative sum, from zero; shape (rows, length + 1)."""
    return np.pad(np.cumsum(rows, axis=1, dtype=np.float64), ((0, 0), (1, 0)))
