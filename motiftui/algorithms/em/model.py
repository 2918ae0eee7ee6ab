"""One site in each sequence: the E and M steps, under the user's constraints."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.em.mixture import Mixture, expected_counts, first_maxima, make_palindromic
from motiftui.algorithms.common.em.ratios import Floats, WindowRatios
from motiftui.algorithms.em.kernels import expect_pairs
from motiftui.algorithms.em.spec import Parameters
from motiftui.model.matrices import CountMatrix, ProbabilityMatrix, to_probabilities
from motiftui.runtime.context import Context
from motiftui.stats.priors import Prior

_MIN_PROBABILITY = 1e-6  # the chance of a letter that a fixed column rules out, so that every sequence has a best site
_TOLERANCE = 2e-3


@dataclass(frozen=True, eq=False)
class Estimates:
    matrix: ProbabilityMatrix  # the columns of both blocks, without the gap
    background: Floats  # the letters outside the sites
    gaps: Floats  # the chance of each length of gap
    log_likelihood: float = -np.inf  # of the estimates before these, relative to the set's own background


class OopsModel:
    def __init__(self, windows: WindowRatios, parameters: Parameters) -> None:
        self.windows, self.blocks, self.palindrome = windows, parameters.blocks, parameters.palindrome
        alphabet = windows.sequences.alphabet
        self.gaps = np.array(parameters.gaps, np.int64)
        self.prior = Prior(alphabet, windows.background)
        allowed = np.array([[letter in group for letter in alphabet.letters] for group in parameters.allowed(alphabet)])
        self.allowed = allowed & allowed[::-1, ::-1] if self.palindrome else allowed
        self.used = self.allowed.any(axis=1)
        self._letter_counts = self._average_strands(np.array(windows.sequences.shape.letter_counts, float))
        self._mixture = Mixture(windows, self.prior, "oops")
        self._place_totals = np.array([windows.place_totals(sum(self.blocks) + gap) for gap in parameters.gaps])

    def start(self, counts: CountMatrix) -> Estimates:
        background = self.windows.background
        return Estimates(
            self._estimate_matrix(counts, background), background, np.ones(len(self.gaps)) / max(len(self.gaps), 1)
        )

    def steps(self, estimates: Estimates, iterations: int, context: Context | None = None) -> Iterator[Estimates]:
        """Each iteration of Lawrence and Reilly (1990), with the gap of Cardon and Stormo (1992), to convergence."""
        for _ in range(iterations):
            counts, gap_counts, likelihood = self._expect(estimates, context)
            likelihood += float(self._letter_counts @ np.log(estimates.background / self.windows.background))
            outside = np.maximum(self._letter_counts - self._average_strands(counts[self.used].sum(axis=0)), 0) + 1
            background, gaps = outside / outside.sum(), (gap_counts + 0.5) / (gap_counts + 0.5).sum()
            before, estimates = (
                estimates,
                Estimates(self._estimate_matrix(counts, background), background, gaps, likelihood),
            )
            yield estimates
            moves = np.append(estimates.matrix - before.matrix, gaps - before.gaps)
            if np.abs(moves).max() < _TOLERANCE:
                return

    def apply_constraints(self, counts: Floats, background: Floats) -> ProbabilityMatrix:
        """The nearest matrix that keeps the constraints."""
        if self.palindrome:
            counts = make_palindromic(counts)
        permitted = np.where(self.allowed, counts + 1e-12, 0.0)
        permitted[~self.used] = background
        return to_probabilities(CountMatrix(permitted))

    def best_sites(self, estimates: Estimates) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The likeliest place in each sequence that has room, and the gap there."""
        windows, ratios = self.windows, self._block_ratios(estimates)
        best, gaps = np.zeros((len(windows.max_widths), 2)), np.zeros((len(windows.max_widths), 2), np.uint8)
        if len(self.blocks) == 1:
            best[:, : len(ratios[0])] = ratios[0].T
        for gap, gap_probability in zip(self.gaps.tolist(), estimates.gaps, strict=True):
            priors = np.where(windows.max_widths >= sum(self.blocks) + gap, gap_probability, 0.0)
            for strand in range(len(ratios[0])):
                pairs = (
                    priors * ratios[strand, strand] * np.roll(ratios[1 - strand, strand], -self.blocks[strand] - gap)
                )
                better = pairs > best[:, strand]
                best[better, strand], gaps[better, strand] = pairs[better], gap
        places = first_maxima(best.ravel(), 2 * windows.sequences.offsets)
        places = places[best.ravel()[places] > 0]
        return places, gaps.ravel()[places].astype(np.int64)

    def _expect(self, estimates: Estimates, context: Context | None) -> tuple[CountMatrix, Floats, float]:
        windows, sequences = self.windows, self.windows.sequences
        if len(self.blocks) == 1:
            expectation = self._mixture.expect(self._rescale_matrix(estimates), len(sequences), context)
            return expectation.counts, estimates.gaps, expectation.log_likelihood
        ratios = self._block_ratios(estimates)
        posteriors, gap_counts = np.zeros_like(ratios), np.zeros(len(self.gaps))
        layout = (
            windows.max_widths,
            sequences.offsets,
            np.array(self.blocks),
            self.gaps,
            estimates.gaps,
            self._place_totals,
        )
        likelihood = expect_pairs(ratios, *layout, posteriors, gap_counts)
        min_posterior = min(self._mixture.min_posterior, 0.1 * len(sequences) / len(sequences.codes))
        counts = []
        for block, width in zip(posteriors, self.blocks, strict=True):
            likely = np.flatnonzero(block > min_posterior)
            strands, starts = np.divmod(likely, block.shape[1])
            counts.append(expected_counts(sequences, 2 * starts + strands, block.ravel()[likely], width))
        return CountMatrix(np.concatenate(counts)), gap_counts, likelihood

    def _block_ratios(self, estimates: Estimates) -> Floats:
        """Indexed by block, strand and window."""
        matrix, strands = self._rescale_matrix(estimates), self.windows.strand_count
        blocks = [matrix[: self.blocks[0]], matrix[self.blocks[0] :]][: len(self.blocks)]
        return np.array([self.windows.ratios(block).T[:strands] for block in blocks])

    def _rescale_matrix(self, estimates: Estimates) -> Floats:
        """A matrix whose ratios to the set's fixed background are those to the estimated one."""
        return estimates.matrix * (self.windows.background / estimates.background)

    def _estimate_matrix(self, counts: CountMatrix, background: Floats) -> ProbabilityMatrix:
        return ProbabilityMatrix(
            np.maximum(self.apply_constraints(self.prior.matrix(counts), background), _MIN_PROBABILITY)
        )

    def _average_strands(self, counts: Floats) -> Floats:
        return (counts + counts[::-1]) / 2 if self.windows.both_strands or self.palindrome else counts
