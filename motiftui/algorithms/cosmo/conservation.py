"""The p-value of each window's parsimony score, given its amino acids (Blanchette 2003)."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.cosmo.alignment import MISSING
from motiftui.algorithms.cosmo.kernels import compute_pvalues, score_parsimony, simulate
from motiftui.algorithms.cosmo.model import CodonModel, Floats, Rates
from motiftui.model.sequences import offsets_of

Integers = NDArray[np.int64]

_BATCH = 10_000  # samples drawn at once


class ConservationTest:
    def __init__(self, model: CodonModel, rates: Rates, samples: int) -> None:
        self.model, self.samples = model, samples
        self._records = np.array(model.tree.records)
        self._tree = np.array(model.tree.parents), self._records >= 0
        branches = model.transitions(rates)[1]
        self._probabilities = np.concatenate([branches, np.broadcast_to(model.usage, branches[:1].shape)])
        # Trying a codon's likeliest descendants first keeps each draw short.
        self._likeliest = np.argsort(-branches.mean(axis=0), axis=1, kind="stable")

    def parsimony_scores(self, codons: NDArray[np.uint8]) -> Integers:
        """The parsimony score of each column of letters."""
        scores, votes = np.empty((codons.shape[1], 3), np.int64), np.zeros(len(self._records), np.int64)
        for column, row in zip(codons[self._records].T.astype(np.int64, order="C"), scores, strict=True):
            score_parsimony(*self._tree, column, votes, row)
        return scores.ravel()

    def simulate_scores(self, codons: NDArray[np.uint8], rng: np.random.Generator) -> tuple[Integers, Integers]:
        """Null histograms of the score for each distinct column of amino acids, and each column's index among those.

        `codons` has shape (records, columns). The histograms have shape (distinct columns, first letter, last letter,
        score), for every stretch of a codon that a window may cover.
        """
        model = self.model
        first_synonyms = np.append(model.sense[model.synonymous[:MISSING].argmax(axis=1)], MISSING)
        columns, column_types = np.unique(first_synonyms[codons], axis=1, return_inverse=True)
        below, above, _ = model.prune(model.synonymous[columns], self._probabilities)
        above[-1] = (below[-1] @ model.usage)[:, None]
        histograms = np.zeros((columns.shape[1], 3, 3, 3 * len(codons)), np.int64)
        for index, histogram in enumerate(histograms):
            column = below[:, index].copy(), above[:, index].copy(), columns[self._records, index] == MISSING
            for done in range(0, self.samples, _BATCH):
                uniforms = rng.random((min(_BATCH, self.samples - done), len(self._records)))
                simulate(*self._tree, model.sense, self._likeliest, self._probabilities, *column, uniforms, histogram)
        return histograms, column_types.ravel()

    def test_windows(self, codons: NDArray[np.uint8], windows: Integers, rng: np.random.Generator) -> Floats:
        """Shape (windows, 3): log10 P(null score <= observed), the observed score, and the null's mean score."""
        histograms, column_types = self.simulate_scores(codons, rng)
        cumulative_scores, log10_pvalues = offsets_of(self.parsimony_scores(codons)), np.empty(len(windows))
        compute_pvalues(histograms, column_types, cumulative_scores, self.samples, windows, log10_pvalues)
        means = histograms[:, range(3), range(3)] @ np.arange(histograms.shape[-1]) / self.samples
        expected = np.append(0, np.cumsum(means[column_types]))
        return np.column_stack([log10_pvalues, np.diff(cumulative_scores[windows]), np.diff(expected[windows])])
