"""What a column of aligned letters says: a Dirichlet mixture prior (Sjolander et al. 1996) against the background."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.mixtures.kernels import log_marginals
from motiftui.model.alphabet import Alphabet
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.stats.priors import Prior

Floats = NDArray[np.float64]

# The prior's weights, and its Dirichlets' pseudocounts. All are judgements, from no paper.
_BIASED_WEIGHT, _SIMILAR_WEIGHT, _CONSERVED_WEIGHT = 0.25, 0.5, 0.25  # of a column that is not background
_BIASED_PSEUDOCOUNTS = 1.0  # for each letter of the alphabet
_SIMILAR_PSEUDOCOUNTS = 9.0
_CONSERVED_PSEUDOCOUNTS, _SUBSTITUTE_PSEUDOCOUNTS = 5.0, 1.5


class ColumnPrior:
    """A column is background, or mildly biased, or holds letters that are like one letter, or conserves that letter.

    Counts have shape (columns, letters), and may be fractional. A `background` has that shape, or (letters,).
    """

    def __init__(self, alphabet: Alphabet, frequencies: Floats, background_weight: float = 0.4) -> None:
        size, substitutes = alphabet.size, Prior(alphabet, frequencies).seed_columns
        self.frequencies = frequencies
        self._alphas = np.vstack(
            [
                _BIASED_PSEUDOCOUNTS * size * frequencies,
                _SIMILAR_PSEUDOCOUNTS * substitutes,
                _CONSERVED_PSEUDOCOUNTS * np.eye(size) + _SUBSTITUTE_PSEUDOCOUNTS * substitutes,
            ]
        )
        by_letter = np.outer([_SIMILAR_WEIGHT, _CONSERVED_WEIGHT], frequencies).ravel()
        self._log_weights = np.log([background_weight, *(1 - background_weight) * np.append(_BIASED_WEIGHT, by_letter)])

    def evidence(self, counts: Floats, background: Floats) -> Floats:
        """Each column's log Bayes factor, log(sum over k of w[k] P(counts | Dirichlet k) / P(counts | background))."""
        return np.logaddexp.reduce(self._log_joints(counts, background), axis=1)

    def posterior_mean(self, counts: Floats, background: Floats) -> ProbabilityMatrix:
        """The probability of the next letter. A column that shows no preference comes out as the background."""
        weights = self._posterior_weights(counts, background)
        scaled = weights[:, 1:] / (counts.sum(axis=1, keepdims=True) + self._alphas.sum(axis=1))
        means = weights[:, :1] * background + scaled @ self._alphas + scaled.sum(axis=1, keepdims=True) * counts
        return ProbabilityMatrix(means)

    def leave_one_out(self, counts: Floats, background: Floats) -> ProbabilityMatrix:
        """For each letter that was counted, its probability given the column's other letters.

        That is the harmonic mean, under the posterior, of its probability under each part of the prior.
        """
        weights = self._posterior_weights(counts, background)
        others = np.maximum(counts - 1, 0)[:, None] + self._alphas
        totals = np.maximum(counts.sum(axis=1, keepdims=True) - 1, 0) + self._alphas.sum(axis=1)
        inverse = weights[:, :1] / background + ((weights[:, 1:] * totals)[..., None] / others).sum(axis=1)
        return ProbabilityMatrix(1 / inverse)

    def _posterior_weights(self, counts: Floats, background: Floats) -> Floats:
        log_joints = self._log_joints(counts, background)
        return np.exp(log_joints - np.logaddexp.reduce(log_joints, axis=1, keepdims=True))

    def _log_joints(self, counts: Floats, background: Floats) -> Floats:
        """Relative to the background's likelihood; shape (columns, 1 + Dirichlets), with the background first."""
        marginals = np.empty((len(counts), len(self._alphas)))
        log_marginals(np.ascontiguousarray(counts, np.float64), self._alphas, marginals)
        marginals -= (counts * np.log(background)).sum(axis=1, keepdims=True)
        return np.column_stack([np.zeros(len(counts)), marginals]) + self._log_weights
