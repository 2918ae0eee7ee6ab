"""Parting aligned peptides into those of each kinase or allele.

As in motif-x (Schwartz and Gygi 2005), the best pattern is found, its peptides are set aside, and the search repeats.
Those sets start a mixture of matrices, as MixMHCp fits, which joins the ones that are one motif and splits blends.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.discover.mixtures.columns import ColumnPrior, Floats
from motiftui.algorithms.discover.mixtures.model import Mixture, fit_mixture
from motiftui.algorithms.discover.mixtures.split import are_different, split_sites
from motiftui.algorithms.discover.protein.patterns.index import PatternIndex
from motiftui.algorithms.discover.protein.patterns.pattern import MEMBERS, match_rows
from motiftui.algorithms.discover.protein.patterns.search import MIN_GROUPS, PatternSearch, Tested
from motiftui.algorithms.discover.protein.regions import as_set
from motiftui.model.alphabet import PROTEIN
from motiftui.stats.deviances import binomial_deviances
from motiftui.stats.significance import LOG10_SIGNIFICANT

Windows = NDArray[np.uint8]

_SHARE = 0.5  # of the E-value's allowance; the rest is for motifs that slide
_MAX_PATTERNS = 24
_KEY_COLUMNS = 6  # of a component, from which its pattern is made
_MIN_PURITY = 0.4  # of a pattern's peptides, that are the component's own
_LIKENESS = MEMBERS.T / np.sqrt(MEMBERS.sum(axis=0))[:, None]  # residues are alike by the classes that they share
_ALIKE = 0.4  # the cosine between two components' preferences


class Component(NamedTuple):
    members: NDArray[np.bool_]  # for each window
    found: Tested  # its best pattern, tested on all the windows


class AlignedSearch:
    """Windows have shape (n, width), and are independent. No pattern may use a `fixed` column."""

    def __init__(self, windows: Windows, control: Windows | None, fixed: list[int], prior: ColumnPrior, max_width: int):
        self._windows, self._prior, self._max_width = windows, prior, max_width
        self._free = _hide_columns(windows, fixed)
        self._control = None if control is None else _hide_columns(control, fixed)
        self._background = self._estimate_background(control, fixed)
        self._whole = self._start_search(self._free, self._control)
        self.best = next(iter(self._whole.find_best()), None)

    def find_components(self) -> list[Component]:
        """Each has a significant pattern, whose peptides are largely its own."""
        labels = self._extract_patterns()
        if not labels.any():
            return []
        mixture = self._fit(np.eye(labels.max() + 1)[labels])
        mixture = self._join_alike(self._split_blends(self._join_alike(mixture)))
        while True:
            members = [mixture.labels == label for label in range(1, len(mixture.matrices))]
            found = [self._test_component(each) for each in members]
            weakest = max(range(len(found)), key=lambda index: found[index].log10_evalue, default=None)
            if weakest is None or found[weakest].log10_evalue < LOG10_SIGNIFICANT:
                return [Component(*each) for each in zip(members, found, strict=True)]
            mixture = self._fit(_merge_columns(mixture.memberships, 0, weakest + 1))

    def _extract_patterns(self) -> NDArray[np.int64]:
        """For each window, the number from 1 of the first pattern that it matches, or 0."""
        labels, control, best = np.zeros(len(self._free), np.int64), self._control, self.best
        for number in range(1, _MAX_PATTERNS + 1):
            if not best or best.log10_evalue >= LOG10_SIGNIFICANT:
                break
            labels[(labels == 0) & match_rows(best.pattern, self._free)] = number
            if control is not None:
                control = control[~match_rows(best.pattern, control)]
            if np.count_nonzero(labels == 0) < MIN_GROUPS:
                break
            best = next(iter(self._start_search(self._free[labels == 0], control).find_best()), None)
        return labels

    def _join_alike(self, mixture: Mixture) -> Mixture:
        """Two components with like preferences are one, unless they plainly differ and have more evidence apart."""
        while True:
            for first, second in self._list_alike(mixture):
                joined = self._fit(_merge_columns(mixture.memberships, first, second))
                gain = (mixture.evidence - joined.evidence) / (mixture.memberships[:, [first, second]].sum() + 1)
                if not are_different(mixture.matrices[first], mixture.matrices[second], gain, PROTEIN):
                    mixture = joined
                    break
            else:
                return mixture

    def _list_alike(self, mixture: Mixture) -> list[tuple[int, int]]:
        """The pairs of components that prefer the same or similar residues in the same columns, most alike first."""
        preferences = (np.maximum(mixture.matrices - self._background, 0) @ _LIKENESS).reshape(
            len(mixture.matrices), -1
        )
        preferences /= np.linalg.norm(preferences, axis=1, keepdims=True) + 1e-12
        cosines = preferences @ preferences.T
        pairs = [pair for pair in combinations(range(1, len(cosines)), 2) if cosines[pair] >= _ALIKE]
        return sorted(pairs, key=lambda pair: -cosines[pair])

    def _split_blends(self, mixture: Mixture) -> Mixture:
        labels = mixture.labels
        for label in range(1, len(mixture.matrices)):
            rows = np.flatnonzero(labels == label)
            for part in split_sites(self._windows[rows], PROTEIN)[1:]:
                labels[rows[part]] = max(labels.max() + 1, len(mixture.matrices))
        return self._fit(np.eye(labels.max() + 1)[labels]) if labels.max() >= len(mixture.matrices) else mixture

    def _test_component(self, members: NDArray[np.bool_]) -> Tested:
        """The best pattern that can be made of the class that it most prefers in each of its key columns."""
        count = int(members.sum())
        best = Tested(np.inf, (), 0, 0.0)
        if count < MIN_GROUPS:
            return best
        hits = count_letters(self._free[members], PROTEIN.size) @ MEMBERS.T
        deviances = binomial_deviances(hits, count, self._background @ MEMBERS.T)
        columns = np.sort(np.argsort(-deviances.max(axis=1), kind="stable")[:_KEY_COLUMNS]).tolist()
        positions = [(column, int(deviances[column].argmax())) for column in columns]
        patterns = [each for size in range(1, len(positions) + 1) for each in combinations(positions, size)]
        for found in sorted(
            self._whole.test([each for each in patterns if each[-1][0] - each[0][0] < self._max_width])
        ):
            if found.support >= MIN_GROUPS and members[match_rows(found.pattern, self._free)].mean() >= _MIN_PURITY:
                return found
        return best

    def _fit(self, memberships: Floats) -> Mixture:
        return fit_mixture(self._windows, memberships, self._background, self._prior, flat=True)

    def _start_search(self, windows: Windows, control: Windows | None) -> PatternSearch:
        columns, frequencies = range(windows.shape[1]), self._prior.frequencies
        control_index = (
            PatternIndex(as_set(control), frequencies, columns) if control is not None and len(control) else None
        )
        return PatternSearch(
            PatternIndex(as_set(windows), frequencies, columns), control_index, self._max_width, _SHARE, 1
        )

    def _estimate_background(self, control: Windows | None, fixed: list[int]) -> Floats:
        """Of each column, in a peptide with no motif: the control's letters there, or else the set's frequencies."""
        frequencies = self._prior.frequencies
        background = np.tile(frequencies, (self._windows.shape[1], 1))
        if control is not None:
            background = self._prior.posterior_mean(count_letters(control, PROTEIN.size), frequencies)
        background[fixed] = self._prior.posterior_mean(
            count_letters(self._windows[:, fixed], PROTEIN.size), frequencies
        )
        return background


def _hide_columns(windows: Windows, columns: list[int]) -> Windows:
    hidden = windows.copy()
    hidden[:, columns] = PROTEIN.unknown
    return hidden


def _merge_columns(memberships: Floats, kept: int, dropped: int) -> Floats:
    merged = memberships.copy()
    merged[:, kept] += merged[:, dropped]
    return np.delete(merged, dropped, axis=1)
