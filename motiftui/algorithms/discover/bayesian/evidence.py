"""A motif's evidence against the background, in nats: minus the logarithm of its E-value."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.discover.bayesian.priors import Priors
from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.algorithms.discover.bayesian.variational import Fit, estimate_evidence, estimate_null_bias
from motiftui.algorithms.discover.pieces import cut_into_pieces
from motiftui.stats.nulls.shuffle import shuffle_sequences


class BackgroundTest:
    """The Bayes factor, less what the motif also earns in shuffles that keep the local counts of letter pairs."""

    def __init__(self, priors: Priors, coding: bool, rng: np.random.Generator) -> None:
        self._priors, self._rng = priors, rng
        sequences, seed = priors.sequences, int(rng.integers(2**32))
        if coding:
            shuffled = shuffle_sequences(sequences, seed, period=3)
        else:
            shuffled = shuffle_sequences(cut_into_pieces(sequences, SETTINGS.shuffled_length), seed)
        self._shuffle_priors = Priors(replace(sequences, codes=shuffled.codes), priors.both_strands, priors.widths)

    def weigh(self, fit: Fit) -> float:
        evidence = fit.evidence
        if SETTINGS.sampled_evidences[0] < evidence < SETTINGS.sampled_evidences[1]:
            evidence = estimate_evidence(self._priors, fit.posterior, self._rng)
        return evidence - estimate_null_bias(self._priors, self._shuffle_priors, fit.posterior)
