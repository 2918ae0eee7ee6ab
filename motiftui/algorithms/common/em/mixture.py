"""Expectation maximisation of a profile against the background, under the oops, zoops and anr models."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.em.kernels import ANR, OOPS, ZOOPS, expect_sites, tally
from motiftui.algorithms.common.em.ratios import Floats, WindowRatios
from motiftui.kernels.simd.products import STEP
from motiftui.model.matrices import reverse_complement
from motiftui.model.motif import Matrix
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites, make_sites
from motiftui.runtime.context import Context
from motiftui.stats.priors import Prior

_MODELS = {"oops": OOPS, "zoops": ZOOPS, "anr": ANR}
_SHARD_LETTERS = 1 << 17


@dataclass(frozen=True, eq=False)
class Expectation:
    """The places that may hold a site, in order. A place is twice an index into the codes, plus one if reversed."""

    places: NDArray[np.int64]
    ratios: Floats  # of the likelihoods under the profile and under the background
    shares: Floats  # the chance that the place holds a site
    counts: Floats  # the expected letters of the sites, one row for each position
    log_likelihood: float  # of the sequences, relative to the background alone


@dataclass(frozen=True, eq=False)
class Fit:
    matrix: Matrix
    sites: float  # the expected number
    expectation: Expectation  # the one that the matrix was estimated from


@dataclass(frozen=True, eq=False)
class Mixture:
    """`Mixture(WindowRatios(sequences, both), prior, "zoops").fit(matrix, sites)` refines a profile."""

    windows: WindowRatios
    prior: Prior
    model: str
    constrain: Callable[[Floats], Floats] | None = None  # applied to the counts before each new matrix
    anchor: float = 0.0  # how firmly, from 0 to 1, the number of sites is held at its starting value
    floor: float = 1e-3  # places with a smaller chance of a site are left out of the counts

    def fit(self, matrix: Matrix, sites: float, iterations: int = 50, context: Context | None = None) -> Fit:
        *_, last = self.steps(matrix, sites, iterations, context)
        return last

    def steps(
        self, matrix: Matrix, sites: float, iterations: int, context: Context | None = None, tolerance: float = 2e-3
    ) -> Iterator[Fit]:
        """Each iteration's fit, until no probability moves by `tolerance`."""
        held = self.anchor * sites
        for _ in range(iterations):
            expectation = self.expect(matrix, sites, context)
            counts = self.constrain(expectation.counts) if self.constrain else expectation.counts
            matrix, before = self.prior.matrix(counts), matrix
            sites = max(held + (1 - self.anchor) * float(expectation.counts[0].sum()), 1.0)
            yield Fit(matrix, sites, expectation)
            if np.abs(matrix - before).max() < tolerance:
                return

    def expect(self, matrix: Matrix, sites: float, context: Context | None = None) -> Expectation:
        """The E step, given the number of sites expected. With a context, a large set is shared among threads."""
        windows, sequences, width = self.windows, self.windows.sequences, len(matrix)
        table, weights, choices = windows.table(matrix), windows.weights(width), windows.choices(width)
        if self.model == "anr":
            rate = min(sites / max(choices.sum(), 1), 1 / width)
        else:
            rate = 1.0 if self.model == "oops" else min(sites / max(int(np.count_nonzero(choices)), 1), 0.999)

        def expect_shard(bounds: tuple[int, int]) -> Expectation:
            first, last = bounds
            offsets = sequences.offsets[first : last + 1]
            room, longest = 2 * int(offsets[-1] - offsets[0]), sequences.shape.longest
            places, ratios, shares = np.empty(room, np.int64), np.empty(room), np.empty(room)
            scratch = np.empty(2 * (longest + STEP)), np.empty(longest // STEP + 1)
            found, likelihood = expect_sites(
                windows.words, windows.word_length, table, weights, offsets, choices[first:last],
                width, _MODELS[self.model], rate, self.floor, *scratch, places, ratios, shares,
            )  # fmt: skip
            places, ratios, shares = places[:found].copy(), ratios[:found].copy(), shares[:found].copy()
            return Expectation(places, ratios, shares, place_counts(sequences, places, shares, width), likelihood)

        if len(sequences.codes) <= _SHARD_LETTERS:
            return expect_shard((0, len(sequences)))
        cuts = np.searchsorted(sequences.offsets, np.arange(0, len(sequences.codes), _SHARD_LETTERS))
        shards = pairwise(sorted({*cuts.tolist(), len(sequences)}))
        parts = list((context.map if context else map)(expect_shard, shards))
        return Expectation(
            np.concatenate([part.places for part in parts]),
            np.concatenate([part.ratios for part in parts]),
            np.concatenate([part.shares for part in parts]),
            np.sum([part.counts for part in parts], axis=0),
            sum(part.log_likelihood for part in parts),
        )


def place_counts(sequences: SequenceSet, places: NDArray[np.int64], shares: Floats, width: int) -> Floats:
    """The letters at these places, each weighted by its share, as the motif reads them."""
    counts = np.zeros((2, width, sequences.alphabet.size))
    tally(sequences.codes, places, shares, counts)
    return counts[0] + counts[1, ::-1, ::-1]


def place_sites(sequences: SequenceSet, places: NDArray[np.int64], width: int) -> Sites:
    owners = place_owners(sequences, places)
    starts = (places >> 1) - sequences.offsets[owners]
    return make_sites(owners, starts, starts + width, 1 - 2 * (places & 1))


def place_owners(sequences: SequenceSet, places: NDArray[np.int64]) -> NDArray[np.int64]:
    """The index of each place's sequence."""
    return np.searchsorted(sequences.offsets, places >> 1, "right") - 1


def best_in_each(sequences: SequenceSet, expectation: Expectation) -> NDArray[np.int64]:
    """Indices into the expectation: the best place of each sequence that has one, the best of all first."""
    best = first_maxima(expectation.ratios, np.searchsorted(expectation.places, 2 * sequences.offsets))
    return best[np.argsort(-expectation.ratios[best], kind="stable")]


def first_maxima(values: Floats, bounds: NDArray[np.int64]) -> NDArray[np.int64]:
    """The index of the largest value in each stretch between bounds that is not empty."""
    lengths = bounds[1:] - bounds[:-1]
    firsts = bounds[:-1][lengths > 0]
    tops = np.flatnonzero(values == np.maximum.reduceat(values, firsts).repeat(lengths[lengths > 0]))
    return tops[np.searchsorted(tops, firsts)]


def palindromic(counts: Floats) -> Floats:
    return (counts + reverse_complement(counts)) / 2
