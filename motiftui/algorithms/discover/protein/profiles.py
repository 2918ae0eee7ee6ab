"""Growing a matrix from a few sites: its width, its sites, and its Bayes factor.

A pattern holds a short motif well. A family's conserved block is wider and less strict, and takes a matrix.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters, find_best_segment
from motiftui.algorithms.discover.mixtures.columns import ColumnPrior, Floats
from motiftui.algorithms.discover.protein.motifs import Finding, choose_span, make_motif
from motiftui.algorithms.discover.protein.patterns.pattern import Pattern, shift
from motiftui.algorithms.discover.protein.patterns.search import MIN_GROUPS
from motiftui.algorithms.discover.protein.regions import cut_around
from motiftui.model.alphabet import PROTEIN
from motiftui.model.known_runs import WindowCounter
from motiftui.model.matrices import WeightMatrix, score_words
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.windows import drop_overlaps, find_windows

_STEPS = 8
_FLANK = 15  # columns on each side into which a matrix may grow in one step
_UNKNOWN_PENALTY = 1.5  # nats that a column loses for each site without a known letter there
_FURTHER_SITE = 0.2  # the prior that a sequence has one more, where it may
_CLEAR_ODDS = 4
_MAX_SITE_ODDS = 4  # prior, that a group has a site


class Profile(NamedTuple):
    places: NDArray[np.int64]  # of its sites, as indices of `codes`; in one sequence of each group
    width: int
    log10_evalue: float


class ProfileSearch:
    """The sequences must be in the order of their `groups`. With `repeats`, a sequence may hold several sites."""

    def __init__(
        self, sequences: SequenceSet, prior: ColumnPrior, widths: range, context: Context, repeats: bool = False
    ) -> None:
        self._repeats = repeats
        assert sequences.groups is not None
        self._sequences, self._groups = sequences, sequences.groups
        self._prior, self._widths, self._context = prior, widths, context
        self._windows = WindowCounter(sequences)

    def grow(self, places: NDArray[np.int64], width: int) -> Profile | None:
        """By turns the best columns for the sites, and the best sites for the columns. None if too few are left."""
        profile = None
        for _ in range(_STEPS):
            moved, width = self._choose_columns(places, width)
            places = self._choose_sites(moved, width) if len(moved) else moved
            if len(places) < 2:
                return None
            if profile and profile.width == width and np.array_equal(profile.places, places):
                break
            profile = Profile(places, width, 0.0)
        if len(np.unique(self._groups_at(places))) < MIN_GROUPS:
            return None
        return Profile(places, width, self._log10_evalue(places, width))

    def describe(self, profile: Profile, pattern: Pattern = (), letters: int | None = None) -> Finding | None:
        """The motif of the sites, without empty flanks; None if no site has room for an allowed width.

        Its rule also admits any window that is clearly likelier to be a site than not, among the `letters` to be
        scanned: a second site in one sequence, or a homologue's.
        """
        flank = max(self._widths[0] - profile.width, 0)
        windows = self._cut(profile.places, -flank, profile.width + 2 * flank)
        columns = choose_span(windows, shift(pattern, flank), self._prior, self._widths)
        whole = (windows[:, columns] < PROTEIN.unknown).all(axis=1)
        places = profile.places[whole] - flank + columns.start
        if not len(places):
            return None
        motif = make_motif(
            windows[whole, columns], shift(pattern, flank - columns.start), self._prior, profile.log10_evalue
        )
        assert motif.rule
        likely = math.log2(_CLEAR_ODDS * (letters or len(self._sequences.codes)) / len(places))
        motif = replace(motif, rule=replace(motif.rule, threshold=min(motif.rule.threshold, likely)))
        share = len(np.unique(self._groups_at(places))) / len(np.unique(self._groups))
        return Finding(motif, places, share, is_pattern=bool(pattern))

    def flank_evidence(self, profile: Profile, length: int) -> float:
        """Nats by which so many columns beside the sites are conserved, on the better side."""
        sides = (self._cut(profile.places, start, length) for start in (-length, profile.width))
        return max(self._column_evidence(windows).sum() - self._composition_evidence(windows) for windows in sides)

    def _choose_columns(self, places: NDArray[np.int64], width: int) -> tuple[NDArray[np.int64], int]:
        """The allowed run of columns with the most evidence, as the sites that are whole there and its width."""
        flank = max(_FLANK, self._widths[0] - width)
        windows = self._cut(places, -flank, width + 2 * flank)
        gains = self._column_evidence(windows) - _UNKNOWN_PENALTY * (windows == PROTEIN.unknown).sum(axis=0)
        columns = find_best_segment(gains, self._widths)
        whole = (windows[:, columns] < PROTEIN.unknown).all(axis=1)
        return places[whole] + columns.start - flank, columns.stop - columns.start

    def _choose_sites(self, places: NDArray[np.int64], width: int) -> NDArray[np.int64]:
        """Each group's best window, if it is likelier a site than not. A site is scored without its own counts."""
        prior, windows = self._prior, self._cut(places, 0, width)
        counts, room = count_letters(windows, PROTEIN.size), self._count_places(width)
        site_odds = min(len(places) / max(int(np.count_nonzero(room)) - len(places), 1), _MAX_SITE_ODDS)
        thresholds = np.log2(np.maximum(room, 1) / site_odds)
        weights = WeightMatrix(np.log2(prior.posterior_mean(counts, prior.frequencies) / prior.frequencies))
        found = find_windows(weights, max(thresholds[room > 0].min(), 1), self._sequences, False, self._context)
        starts, scores = found.start, found.score.copy()
        own = np.isin(starts, places)
        left_out = np.log2(prior.leave_one_out(counts, prior.frequencies) / prior.frequencies)
        scores[own] = score_words(left_out, self._cut(starts[own], 0, width))
        groups = self._groups_at(starts)
        order = np.lexsort((-scores, groups))
        best = order[np.diff(groups[order], prepend=-1) != 0]
        likely = scores >= thresholds[groups]
        if not self._repeats:
            return starts[best[likely[best]]]
        owners = found.sequence_indices(self._sequences)
        return drop_overlaps(found._replace(score=scores).take(likely & np.isin(owners, owners[best]))).start

    def _log10_evalue(self, places: NDArray[np.int64], width: int) -> float:
        """The reciprocal of one term of the Bayes factor: that of this width, these groups and these places.

        The whole sum has a mean of 1 under the null, so by Markov's inequality it reaches 1 / E with a chance below E.
        """
        windows, room = self._cut(places, 0, width), self._count_places(width)
        groups, holders = int(np.count_nonzero(room)), len(np.unique(self._groups_at(places)))
        log_choices = math.lgamma(groups + 2) - math.lgamma(holders + 1) - math.lgamma(groups - holders + 1)
        if self._repeats:
            log_choices -= holders * math.log(1 - _FURTHER_SITE) + (len(places) - holders) * math.log(_FURTHER_SITE)
        log_choices += np.log(room[self._groups_at(places)]).sum() + math.log(len(self._widths))
        evidence = self._column_evidence(windows).sum() - self._composition_evidence(windows) - log_choices
        return float(-evidence / math.log(10))

    def _column_evidence(self, windows: NDArray[np.uint8]) -> Floats:
        return self._prior.evidence(count_letters(windows, PROTEIN.size), self._prior.frequencies)

    def _composition_evidence(self, windows: NDArray[np.uint8]) -> float:
        """What a bias that needs no order of letters explains: one that all the windows share, or one in each."""
        each = count_letters(windows.T, PROTEIN.size)
        evidence = self._prior.evidence(np.vstack([each.sum(axis=0), each]), self._prior.frequencies)
        return float(max(evidence[0], (np.logaddexp(evidence[1:], 0) - math.log(2)).sum(), 0))

    def _count_places(self, width: int) -> Floats:
        """The windows of known letters in each group."""
        return np.bincount(self._groups, self._windows.count(width)).astype(np.float64)

    def _cut(self, places: NDArray[np.int64], offset: int, width: int) -> NDArray[np.uint8]:
        return cut_around(self._sequences, places, offset, width)

    def _groups_at(self, places: NDArray[np.int64]) -> NDArray[np.int32]:
        return self._groups[self._sequences.find_owners(places)]
