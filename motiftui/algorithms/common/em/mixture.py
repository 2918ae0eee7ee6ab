"""Expectation maximisation of a profile against the background, under the oops, zoops and anr models."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.em.kernels import ANR, OOPS, ZOOPS, add_counts, expect_sites
from motiftui.algorithms.common.em.ratios import Floats, WindowRatios
from motiftui.kernels.simd.products import STEP
from motiftui.model.matrices import (
    AnyMatrix,
    CountMatrix,
    ProbabilityMatrix,
    reverse_complement,
)
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, locate_sites
from motiftui.runtime.context import Context
from motiftui.stats.priors import Prior

_MODELS = {"oops": OOPS, "zoops": ZOOPS, "anr": ANR}
_SHARD_LETTERS = 1 << 17


@dataclass(frozen=True, eq=False)
class Expectation:
    """The places that may hold a site, in order. A place is twice an index into the codes, plus one if reversed."""

    places: NDArray[np.int64]
    ratios: Floats  # of the likelihoods under the profile and under the background
    posteriors: Floats  # the chance that the place holds a site
    counts: CountMatrix  # the expected letters of the sites, one row for each position
    log_likelihood: float  # of the sequences, relative to the background alone


@dataclass(frozen=True, eq=False)
class Fit:
    matrix: ProbabilityMatrix
    sites: float  # the expected number
    expectation: Expectation  # the one that the matrix was estimated from


@dataclass(frozen=True, eq=False)
class Mixture:
    """`Mixture(WindowRatios(sequences, both), prior, "zoops").fit(matrix, sites)` refines a profile."""

    windows: WindowRatios
    prior: Prior
    model: str
    constrain: Callable[[CountMatrix], CountMatrix] | None = None  # applied to the counts before each new matrix
    site_count_weight: float = 0.0  # from 0 to 1: the weight of the starting number of sites (MEME's wnsites)
    min_posterior: float = 1e-3  # places with a smaller chance of a site are left out of the counts

    def fit(self, matrix: ProbabilityMatrix, sites: float, iterations: int = 50, context: Context | None = None) -> Fit:
        *_, last = self.steps(matrix, sites, iterations, context)
        return last

    def steps(
        self,
        matrix: ProbabilityMatrix,
        sites: float,
        iterations: int,
        context: Context | None = None,
        tolerance: float = 2e-3,
    ) -> Iterator[Fit]:
        """Each iteration's fit, until no probability moves by `tolerance`."""
        prior_sites = self.site_count_weight * sites
        for _ in range(iterations):
            expectation = self.expect(matrix, sites, context)
            counts = self.constrain(expectation.counts) if self.constrain else expectation.counts
            matrix, before = self.prior.matrix(counts), matrix
            sites = max(prior_sites + (1 - self.site_count_weight) * float(expectation.counts[0].sum()), 1.0)
            yield Fit(matrix, sites, expectation)
            if np.abs(matrix - before).max() < tolerance:
                return

    def expect(self, matrix: Floats, sites: float, context: Context | None = None) -> Expectation:
        """The E step, given the number of sites expected. With a context, a large set is shared among threads."""
        windows, sequences, width = self.windows, self.windows.sequences, len(matrix)
        table, weights, place_totals = windows.table(matrix), windows.weights(width), windows.place_totals(width)
        if self.model == "anr":
            rate = min(sites / max(place_totals.sum(), 1), 1 / width)
        elif self.model == "zoops":
            rate = min(sites / max(int(np.count_nonzero(place_totals)), 1), 0.999)
        else:
            rate = 1.0

        def expect_shard(bounds: tuple[int, int]) -> Expectation:
            first, last = bounds
            offsets = sequences.offsets[first : last + 1]
            capacity, longest = 2 * int(offsets[-1] - offsets[0]), sequences.shape.longest
            places, ratios, posteriors = np.empty(capacity, np.int64), np.empty(capacity), np.empty(capacity)
            scratch = np.empty(2 * (longest + STEP)), np.empty(longest // STEP + 1)
            found, likelihood = expect_sites(
                windows.words, windows.word_length, table, weights, offsets, place_totals[first:last],
                width, _MODELS[self.model], rate, self.min_posterior, *scratch, places, ratios, posteriors,
            )  # fmt: skip
            places, ratios, posteriors = places[:found].copy(), ratios[:found].copy(), posteriors[:found].copy()
            return Expectation(
                places, ratios, posteriors, expected_counts(sequences, places, posteriors, width), likelihood
            )

        if len(sequences.codes) <= _SHARD_LETTERS:
            return expect_shard((0, len(sequences)))
        map_shards = context.map if context else map
        parts = list(map_shards(expect_shard, sequences.list_blocks(_SHARD_LETTERS)))
        return Expectation(
            np.concatenate([part.places for part in parts]),
            np.concatenate([part.ratios for part in parts]),
            np.concatenate([part.posteriors for part in parts]),
            np.sum([part.counts for part in parts], axis=0),
            sum(part.log_likelihood for part in parts),
        )


def expected_counts(sequences: SequenceSet, places: NDArray[np.int64], posteriors: Floats, width: int) -> CountMatrix:
    """The letters at these places, each weighted by its posterior, as the motif reads them; (width, letters)."""
    counts = np.zeros((2, width, sequences.alphabet.size))
    add_counts(sequences.codes, places, posteriors, counts)
    return CountMatrix(counts[0] + counts[1, ::-1, ::-1])


def place_sites(sequences: SequenceSet, places: NDArray[np.int64], width: int) -> Sites:
    return locate_sites(sequences, places >> 1, width, 1 - 2 * (places & 1))


def place_sequences(sequences: SequenceSet, places: NDArray[np.int64]) -> NDArray[np.int64]:
    """The index of each place's sequence."""
    return sequences.find_owners(places >> 1)


def best_per_sequence(sequences: SequenceSet, expectation: Expectation) -> NDArray[np.int64]:
    """Indices into the expectation: the best place of each sequence that has one, the best of all first."""
    best = first_maxima(expectation.ratios, np.searchsorted(expectation.places, 2 * sequences.offsets))
    return best[np.argsort(-expectation.ratios[best], kind="stable")]


def first_maxima(values: Floats, bounds: NDArray[np.int64]) -> NDArray[np.int64]:
    """The index of the largest value in each stretch between bounds that is not empty."""
    lengths = bounds[1:] - bounds[:-1]
    firsts = bounds[:-1][lengths > 0]
    maxima = np.flatnonzero(values == np.maximum.reduceat(values, firsts).repeat(lengths[lengths > 0]))
    return maxima[np.searchsorted(maxima, firsts)]


def make_palindromic(matrix: AnyMatrix) -> AnyMatrix:
    """The mean of a matrix and its reverse complement."""
    return cast(AnyMatrix, (matrix + reverse_complement(matrix)) / 2)
