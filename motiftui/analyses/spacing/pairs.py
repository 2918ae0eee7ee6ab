"""The test of one second motif against the sites of a first."""

import math
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from motiftui.analyses.site_pass import drop_partial_matches
from motiftui.analyses.spacing import kernels
from motiftui.analyses.spacing.result import Arrangement, Gap, Spacing
from motiftui.analyses.spacing.symmetry import SIDES, STRANDS, centre_palindrome, fold_arrangements
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet, complement
from motiftui.runtime.context import Context
from motiftui.scanning.anchors import find_tied_windows, holds_in
from motiftui.scanning.windows import TOLERANCE, Windows, cap_threshold, find_best_windows
from motiftui.stats.composition import count_words
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.stats.tails import log10_binomial_tails

_NEIGHBOURS = 6  # gaps on each side, whose counts show the local rate


class Anchors:
    """Each independent sequence's best site of the first motif."""

    def __init__(
        self, motif: Motif, sequences: SequenceSet, both_strands: bool, max_gap: int, threshold: float, context: Context
    ) -> None:
        self._given, self._sequences, self._both_strands = motif, sequences, both_strands
        self._max_gap, self._threshold = max_gap, threshold
        self._background = sequences.frequencies(both_strands)
        motif, self._palindrome = self._centre(motif)
        chosen, best = self._find_sites(motif, sequences, context, seed=1, anchored=True)
        offsets = sequences.offsets
        self._bounds = np.column_stack([offsets[chosen], best.start, best.end, offsets[chosen + 1]])
        # A site that scores the same on both strands is given to the plus strand. Flipping random rows removes that.
        self._flipped = (np.random.default_rng(1).random(len(chosen)) < 0.5) & both_strands
        self._turned = (best.strand < 0) != self._flipped
        self._flanks = lru_cache(1)(self._cut_flanks)
        self._pair_odds = _measure_pair_odds(sequences, both_strands)

    def measure(self, second: Motif, context: Context | None = None) -> Spacing:
        """A gap's p-value is the binomial tail of its count (Whitington et al. 2011), times the gaps tried.

        The second site is expected evenly over the valid places, or at the rate of the neighbouring gaps if that is
        higher, so that a broad preference for one side or strand is no fixed spacing.
        """
        same_motif = np.array_equal(second.matrix, self._given.matrix)
        second, palindrome = self._centre(second)
        symmetry = (self._palindrome, palindrome), same_motif
        flank = min(self._max_gap, self._sequences.shape.longest) + second.width
        rows = self._flanks(flank)
        as_set = SequenceSet(self._sequences.alphabet, rows.ravel(), np.arange(len(rows) + 1) * rows.shape[1], ())
        paired, best = self._find_sites(second, as_set, context, seed=2)
        starts, ends = best.start - as_set.offsets[paired], best.end - as_set.offsets[paired]
        gaps = np.where(starts > flank, starts - flank - 1, flank - ends)
        near = gaps <= self._max_gap  # only a motif with a gap of its own can lie further
        paired, starts, ends, gaps = paired[near], starts[near], ends[near], gaps[near]
        sides = ((starts > flank) != self._flipped[paired]).astype(np.int64)
        strands = ((best.strand[near] < 0) != self._flipped[paired]).astype(np.int64)

        counts = np.zeros((2 if self._both_strands else 1, 2, self._max_gap + 1))
        np.add.at(counts, (strands, sides, gaps), 1)
        counts = fold_arrangements(counts, *symmetry)
        even = np.tile(self._spread_evenly(rows, paired, second.width) / len(counts), (len(counts), 1, 1))
        even = fold_arrangements(even, *symmetry)
        expected = even * np.maximum(_measure_local_rates(counts, even), 1.0)
        log10_tried = math.log10(max(int(np.count_nonzero(even)), 1))

        def test(count: NDArray[np.float64] | int, mean: NDArray[np.float64] | float) -> NDArray[np.float64]:
            share = np.minimum(mean / max(len(paired), 1), 1)
            return np.minimum(log10_binomial_tails(count, len(paired), share) + log10_tried, 0.0)

        tails = test(counts, expected)
        for strand, side, gap in np.argwhere(tails < LOG10_SIGNIFICANT).tolist():
            # Which arrangements were folded into this one
            members = fold_arrangements(np.eye(2 * len(counts)).reshape(len(counts), 2, -1), *symmetry)[strand, side]
            here = (gaps == gap) & (members[2 * strands + sides] > 0)
            count, odds = self._review(rows[paired[here]], starts[here], ends[here], gap)
            expected[strand, side, gap] *= odds
            tails[strand, side, gap] = test(count, expected[strand, side, gap])
        return Spacing(
            len(rows), len(paired), _list_arrangements(counts), _list_gaps(counts, expected, tails), *symmetry
        )

    def _centre(self, motif: Motif) -> tuple[Motif, bool]:
        return centre_palindrome(motif) if self._both_strands else (motif, False)

    def _find_sites(
        self, motif: Motif, sequences: SequenceSet, context: Context | None, seed: int, anchored: bool = False
    ) -> tuple[NDArray[np.int64], Windows]:
        weights = log_odds(motif.matrix, self._background)
        best = find_best_windows(weights, sequences, self._both_strands, context, seed=seed, gap=motif.gap)
        is_site = best.score >= cap_threshold(self._threshold, weights) - TOLERANCE
        if anchored and motif.anchor:
            holders, windows = find_tied_windows(weights, sequences, motif.anchor, motif.gap)
            best.start[holders], best.end[holders], best.strand[holders], best.score[holders] = windows
            drop_partial_matches(motif, sequences, best.score)
            is_site = np.where(holds_in(motif.anchor, sequences), np.isfinite(best.score), is_site)
        holders = np.flatnonzero(is_site)
        return holders, best.take(holders)

    def _cut_flanks(self, flank: int) -> NDArray[np.uint8]:
        unknown = self._sequences.alphabet.unknown
        rows = np.full((len(self._bounds), 2 * flank + 1), unknown, np.uint8)
        kernels.cut_flanks(self._sequences.codes, self._bounds, self._turned, unknown, rows)
        return rows

    def _spread_evenly(self, rows: NDArray[np.uint8], paired: NDArray[np.int64], width: int) -> NDArray[np.float64]:
        """Shape (sides, gaps)."""
        steps, flank = np.zeros((2, rows.shape[1] + 1)), rows.shape[1] // 2
        kernels.spread_evenly(rows, paired, self._flipped, self._sequences.alphabet.unknown, width, steps)
        by_start, gaps = steps.cumsum(axis=1).round(9), np.arange(flank - width + 1)
        kept, flipped = by_start[:, [flank - width - gaps, flank + 1 + gaps]]
        return np.pad(kept + flipped[::-1], [(0, 0), (0, self._max_gap + 1 - len(gaps))])

    def _review(
        self, rows: NDArray[np.uint8], starts: NDArray[np.int64], ends: NDArray[np.int64], gap: int
    ) -> tuple[int, float]:
        """Of the pairs at one gap: how many are unrelated, and how much commoner than chance their junction is.

        Diverged copies of a repeat that escaped grouping line up here, and agree outside the two sites.
        """
        unknown, flank = self._sequences.alphabet.unknown, rows.shape[1] // 2
        odds = 1.0
        places = np.arange(rows.shape[1])
        if gap == 0:
            odds = max(self._measure_junction_odds(rows, starts), 1.0)
        rows[(places >= starts[:, None]) & (places < ends[:, None])] = unknown
        if self._both_strands:  # so that the second site is on the same side in all
            left = starts < flank
            rows[left] = complement(rows[left, ::-1], self._sequences.alphabet.size)
        chance = float((self._background**2).sum())
        return kernels.count_unrelated(rows, unknown, chance, np.empty(len(rows), np.int64)), odds

    def _measure_junction_odds(self, rows: NDArray[np.uint8], starts: NDArray[np.int64]) -> float:
        """At most: the highest odds of any pair of letters that the second sites' inner letters can be part of."""
        flank = rows.shape[1] // 2
        after, before = self._pair_odds.max(axis=0), self._pair_odds.max(axis=1)
        right = starts > flank
        return float(np.concatenate([after[rows[right, flank + 1]], before[rows[~right, flank - 1]]]).mean())


def _measure_pair_odds(sequences: SequenceSet, both_strands: bool) -> NDArray[np.float64]:
    """P(ab) / P(a) P(b), with pseudocounts towards 1; shape (letters, letters)."""
    size = sequences.alphabet.size
    pairs = count_words(sequences, 2, pooled=True).reshape(size, size).astype(np.float64)
    if both_strands:
        pairs = pairs + pairs[::-1, ::-1].T
    return (pairs + 50) / (np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / max(pairs.sum(), 1) + 50)


def _measure_local_rates(counts: NDArray[np.float64], even: NDArray[np.float64]) -> NDArray[np.float64]:
    """Observed over expected among each gap's neighbours, of which any that are themselves peaks are cut down."""
    padding = [(0, 0), (0, 0), (_NEIGHBOURS, _NEIGHBOURS)]
    near_counts, near_even = (
        np.delete(sliding_window_view(np.pad(each, padding, "reflect"), 2 * _NEIGHBOURS + 1, axis=2), _NEIGHBOURS, 3)
        for each in (counts, even)
    )
    typical = np.sort(near_counts, axis=3)[..., _NEIGHBOURS - 1 : _NEIGHBOURS]
    capped = np.minimum(near_counts, typical + 3 * np.sqrt(typical + 0.5))
    # With few gaps, reflection would make a gap its own neighbour.
    return capped.sum(axis=3) / (near_even.sum(axis=3) + 1) if counts.shape[2] > _NEIGHBOURS else np.ones(counts.shape)


def _list_arrangements(counts: NDArray[np.float64]) -> tuple[Arrangement, ...]:
    return tuple(
        Arrangement(SIDES[side], STRANDS[strand], tuple(counts[strand, side].astype(np.int64).tolist()))
        for side in range(2)
        for strand in range(len(counts))
    )


def _list_gaps(
    counts: NDArray[np.float64], expected: NDArray[np.float64], tails: NDArray[np.float64]
) -> tuple[Gap, ...]:
    """The best, then the others that are significant."""
    seen = np.argwhere(counts)
    order = np.lexsort((-counts[counts > 0], tails[counts > 0]))
    reported = order[: max(int((tails < LOG10_SIGNIFICANT).sum()), 1)]
    return tuple(
        Gap(
            SIDES[side],
            STRANDS[strand],
            gap,
            int(counts[strand, side, gap]),
            float(expected[strand, side, gap]),
            float(tails[strand, side, gap]),
        )
        for strand, side, gap in seen[reported].tolist()
    )
