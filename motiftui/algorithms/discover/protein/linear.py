"""The rounds of the search for motifs that may lie anywhere: find the best, mask it, and repeat.

Patterns are sought in whole sequences, in their accessible parts and at their ends, and the best grow into matrices.
Each of these ways has a share of the E-value's allowance.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.mixtures.columns import ColumnPrior
from motiftui.algorithms.discover.protein.homology import FAMILY_SHARE
from motiftui.algorithms.discover.protein.motifs import choose_span, make_motif
from motiftui.algorithms.discover.protein.patterns.index import PatternIndex
from motiftui.algorithms.discover.protein.patterns.pattern import Pattern, shift, span, spell
from motiftui.algorithms.discover.protein.patterns.search import PatternSearch, Tested
from motiftui.algorithms.discover.protein.profiles import Profile, ProfileSearch
from motiftui.algorithms.discover.protein.regions import cut_around, find_accessible, find_simple_repeats, mask
from motiftui.algorithms.discover.protein.termini import Terminus
from motiftui.model.alphabet import PROTEIN
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites
from motiftui.runtime.context import Context
from motiftui.scanning.masks import mask_sites, site_positions
from motiftui.scanning.scan import find_sites
from motiftui.stats.tails import log10_fisher_tail

_SHARES = {"whole": 0.25, "accessible": 0.3, "C terminus": 0.15, "N terminus": 0.05, "matrix": 0.25}
_GROWN, _FULL_EFFORT_LETTERS = (8, 2), 100_000  # patterns that grow into matrices: in a small set, and at the least
_CONSIDERED = 150  # patterns of each kind, among which those are chosen
_DOMAIN_WIDTH, _DOMAIN_PIECE_WIDTH, _DOMAIN_FLANK, _DOMAIN_FLANK_NATS = 25, 12, 30, 10
_DOMAIN_MARGIN = 60
_REPEAT_SHARE = 0.5  # of the letters of a motif's sites


class Finding(NamedTuple):
    motif: Motif  # without sites
    places: NDArray[np.int64]  # of the sites that it was made from, in `codes`; none for a terminal motif
    share: float = 0.0  # of the groups, with one of those
    is_domain: bool = False

    @property
    def log10_evalue(self) -> float:
        return self.motif.log10_evalue or 0.0


class _Seed(NamedTuple):
    log10_evalue: float
    found: Tested
    kind: str


class LinearSearch:
    """The sequences and the control must each be in the order of their `groups`.

    Only `whole_proteins` have accessible parts and ends that are searched by themselves.
    """

    def __init__(
        self,
        sequences: SequenceSet,
        control: SequenceSet | None,
        prior: ColumnPrior,
        widths: range,
        whole_proteins: bool,
        context: Context,
    ) -> None:
        self._prior, self._widths, self._context, self._whole_proteins = prior, widths, context, whole_proteins
        given = [sequences, control] if control else [sequences]
        repeats = [find_simple_repeats(each) for each in given]
        self._unmasked, self._repeats = sequences, repeats[0]
        self._sets = [mask(each, flags) for each, flags in zip(given, repeats, strict=True)]
        self._accessible = [find_accessible(each) for each in given] if whole_proteins else []

    def find_next(self, rng: np.random.Generator) -> Finding | None:
        """The best motif in what is not masked, however weak."""
        views = {"whole": self._sets}
        if self._whole_proteins:
            views["accessible"] = [mask(each, ~flags) for each, flags in zip(self._sets, self._accessible, strict=True)]
        searched = dict(zip(views, self._context.map(self._search_patterns, views.values()), strict=True))
        seeds = sorted(
            _Seed(each.log10_evalue - math.log10(_SHARES[kind]), each, kind)
            for kind, (_, found) in searched.items()
            for each in found[:_CONSIDERED]
        )
        findings = list(self._find_terminal(rng)) if self._whole_proteins else []
        profiles = ProfileSearch(self._sets[0], self._prior, self._widths, self._context)
        for seed, places in self._choose_distinct(seeds, {kind: index for kind, (index, _) in searched.items()}):
            findings.append(self._develop(seed, places, profiles))
        return min(filter(None, findings), key=lambda finding: finding.log10_evalue, default=None)

    def mask(self, finding: Finding) -> None:
        margin = _DOMAIN_MARGIN if finding.is_domain else 0
        self._sets = [mask_sites(each, find_sites(finding.motif, each, self._context), margin) for each in self._sets]

    def mask_targets(self, sites: Sites) -> None:
        self._sets[0] = mask_sites(self._sets[0], sites)

    def is_simple_repeat(self, finding: Finding) -> bool:
        """Whether it is only the pieces of simple repeats that were too short or too broken to be masked."""
        sites = find_sites(finding.motif, self._unmasked, self._context)
        return self._repeats[site_positions(self._unmasked, sites)].mean() > _REPEAT_SHARE

    def _search_patterns(self, sets: list[SequenceSet]) -> tuple[PatternIndex, list[Tested]]:
        index, *control = (PatternIndex(each, sets[0].frequencies()) for each in sets)
        return index, PatternSearch(index, control[0] if control else None, self._widths[-1]).find_best()

    def _find_terminal(self, rng: np.random.Generator) -> Iterator[Finding]:
        control = self._sets[1] if len(self._sets) > 1 else None
        for kind in ("C terminus", "N terminus"):
            terminus = Terminus(self._sets[0], control, kind == "C terminus", self._prior)
            if found := terminus.find_best(self._widths[-1]):
                log10_evalue = found.log10_evalue - math.log10(_SHARES[kind])
                if motif := terminus.describe(found, log10_evalue, self._widths, rng):
                    yield Finding(motif, np.empty(0, np.int64))

    def _choose_distinct(
        self, seeds: list[_Seed], indices: dict[str, PatternIndex]
    ) -> Iterator[tuple[_Seed, NDArray[np.int64]]]:
        """The best patterns, with their matches, leaving out any that mostly overlap those of a better one."""
        covered = np.zeros(len(self._sets[0].codes), bool)
        wanted = max(int(_GROWN[0] * min(_FULL_EFFORT_LETTERS / max(len(covered), 1), 1)), _GROWN[1])
        for seed in seeds:
            places = indices[seed.kind].find(seed.found.pattern)
            letters = places[:, None] + np.arange(span(seed.found.pattern))
            if covered[letters].any(axis=1).mean() <= 0.5:
                yield seed, places
                covered[letters] = True
                wanted -= 1
                if not wanted:
                    return

    def _develop(self, seed: _Seed, places: NDArray[np.int64], profiles: ProfileSearch) -> Finding | None:
        """The pattern's own motif, or that of the matrix which grows from it if that has more evidence."""
        pattern = seed.found.pattern
        profile = profiles.grow(places, span(pattern))
        if profile and (log10_evalue := profile.log10_evalue - math.log10(_SHARES["matrix"])) < seed.log10_evalue:
            finding = self._describe(profile, (), profiles)
            if finding and len(self._sets) > 1:
                log10_evalue = min(max(log10_evalue, self._test_against_control(finding)), seed.log10_evalue)
            if finding:
                motif, is_domain = (
                    replace(finding.motif, log10_evalue=log10_evalue),
                    _is_domain(finding, profile, profiles),
                )
                return finding._replace(motif=motif, is_domain=is_domain)
        finding = self._describe(Profile(places, span(pattern), seed.log10_evalue), pattern, profiles)
        return finding and finding._replace(motif=replace(finding.motif, details={"pattern": spell(pattern)}))

    def _describe(self, profile: Profile, pattern: Pattern, profiles: ProfileSearch) -> Finding | None:
        motif, places = describe_profile(
            self._sets[0], profile, pattern, self._prior, self._widths, len(self._sets[0].codes)
        )
        return motif and Finding(motif, places, profiles.share_of_groups(places))

    def _test_against_control(self, finding: Finding) -> float:
        """log10 of Fisher's p-value on the groups with a site, times the number of places that a motif could start from."""
        counts = []
        for each in self._sets:
            assert each.groups is not None
            counts += [
                len(np.unique(each.groups[find_sites(finding.motif, each)["sequence"]])),
                len(np.unique(each.groups)),
            ]
        hits, targets, control_hits, controls = counts
        # Shorter controls have less room for a site, so they count as fewer.
        controls = max(
            round(min(controls, targets * len(self._sets[1].codes) / len(self._sets[0].codes))), control_hits
        )
        return float(log10_fisher_tail(hits, targets, control_hits, controls)) + math.log10(len(self._sets[0].codes))


def _is_domain(finding: Finding, profile: Profile, profiles: ProfileSearch) -> bool:
    """Whether only some of the sequences hold it, and their likeness is too long for a motif."""
    if finding.share >= FAMILY_SHARE or profile.width < _DOMAIN_PIECE_WIDTH:
        return False
    return profile.width >= _DOMAIN_WIDTH or profiles.flank_evidence(profile, _DOMAIN_FLANK) > _DOMAIN_FLANK_NATS


def describe_profile(
    sequences: SequenceSet, profile: Profile, pattern: Pattern, prior: ColumnPrior, widths: range, letters: int
) -> tuple[Motif | None, NDArray[np.int64]]:
    """The motif of the sites, without empty flanks, and their places then. None if no site has room for that width.

    Its rule also admits any window that is likelier to be a site than not, such as a second site in one sequence.
    """
    flank = max(widths[0] - profile.width, 0)
    windows = cut_around(sequences, profile.places, -flank, profile.width + 2 * flank)
    columns = choose_span(windows, shift(pattern, flank), prior, widths)
    whole = (windows[:, columns] < PROTEIN.unknown).all(axis=1)
    places = profile.places[whole] - flank + columns.start
    if not len(places):
        return None, places
    motif = make_motif(windows[whole, columns], shift(pattern, flank - columns.start), prior, profile.log10_evalue)
    assert motif.rule
    threshold = min(motif.rule.threshold, math.log2(letters / len(places)) + 2)
    return replace(motif, rule=replace(motif.rule, threshold=threshold)), places
