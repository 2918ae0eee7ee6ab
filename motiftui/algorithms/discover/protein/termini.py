"""Motifs at a fixed distance from a protein's end, such as the ligands of PDZ domains."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.discover.mixtures.columns import ColumnPrior
from motiftui.algorithms.discover.protein.motifs import choose_span, make_motif
from motiftui.algorithms.discover.protein.patterns.index import PatternIndex
from motiftui.algorithms.discover.protein.patterns.pattern import match_rows, shift
from motiftui.algorithms.discover.protein.patterns.search import PatternSearch, Tested
from motiftui.algorithms.discover.protein.regions import as_set
from motiftui.algorithms.discover.protein.scores import score_anchored, shuffle_windows
from motiftui.model.alphabet import PROTEIN
from motiftui.model.motif import Anchor, Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import cut_windows

_SEARCHED, _COMPOSITION = 8, 20  # letters that a pattern may use; and those whose shuffle is its null


class Terminus:
    """One end of each sequence, as aligned windows. The sequences must be in the order of their `groups`."""

    def __init__(self, sequences: SequenceSet, control: SequenceSet | None, is_carboxyl: bool, prior: ColumnPrior):
        self._is_carboxyl, self._prior = is_carboxyl, prior
        self._columns = range(_COMPOSITION - _SEARCHED, _COMPOSITION) if is_carboxyl else range(_SEARCHED)
        self._targets = self._cut(sequences)
        self._control = self._cut(control) if control else None

    def find_best(self, max_width: int, share: float) -> Tested | None:
        targets = PatternIndex(self._targets, self._prior.frequencies, self._columns)
        control = PatternIndex(self._control, self._prior.frequencies, self._columns) if self._control else None
        return next(iter(PatternSearch(targets, control, max_width, share).find_best()), None)

    def describe(self, found: Tested, widths: range, rng: np.random.Generator) -> Motif | None:
        """None if no match has known letters all along an allowed width."""
        assert self._targets.groups is not None
        windows = self._targets.codes.reshape(-1, _COMPOSITION)
        matches, first = match_rows(found.pattern, windows), self._columns.start
        span = choose_span(windows[matches][:, self._columns], shift(found.pattern, -first), self._prior, widths)
        span = slice(first + span.start, first + span.stop)
        matches &= (windows[:, span] < PROTEIN.unknown).all(axis=1)
        rows = np.unique(self._targets.groups, return_index=True)[1]
        if not matches.any() or span.stop - span.start not in widths:
            return None
        anchor = Anchor(after=_COMPOSITION - span.stop) if self._is_carboxyl else Anchor(before=span.start)
        motif = make_motif(
            windows[matches, span], shift(found.pattern, -span.start), self._prior, found.log10_evalue, anchor
        )
        details = {**motif.details, "lies at": "C terminus" if self._is_carboxyl else "N terminus"}
        controls = (
            self._control.codes.reshape(-1, _COMPOSITION) if self._control else shuffle_windows(windows[rows], [], rng)
        )
        return score_anchored(
            replace(motif, details=details), windows[rows, span], matches[rows], controls[:, span], self._prior
        )

    def _cut(self, sequences: SequenceSet) -> SequenceSet:
        starts = sequences.lengths - _COMPOSITION if self._is_carboxyl else np.zeros(len(sequences), np.int64)
        windows = cut_windows(sequences, np.arange(len(sequences)), starts, _COMPOSITION)
        if not self._is_carboxyl:  # nearly every protein starts with it
            windows[windows[:, 0] == PROTEIN.letters.index("M"), 0] = PROTEIN.unknown
        return as_set(windows, sequences.groups)
