"""The rounds of the search for motifs that may lie anywhere: find the best, mask it, and repeat.

Patterns are sought in whole sequences, in their accessible parts and at their ends, and the best grow into matrices.
Each of these ways has a share of the E-value's allowance.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.mixtures.columns import ColumnPrior
from motiftui.algorithms.discover.protein.homology import FAMILY_SHARE
from motiftui.algorithms.discover.protein.motifs import Finding
from motiftui.algorithms.discover.protein.patterns.index import PatternIndex
from motiftui.algorithms.discover.protein.patterns.pattern import MAX_POSITIONS, span
from motiftui.algorithms.discover.protein.patterns.search import PatternSearch, Tested
from motiftui.algorithms.discover.protein.profiles import Profile, ProfileSearch
from motiftui.algorithms.discover.protein.regions import find_accessible, find_simple_repeats
from motiftui.algorithms.discover.protein.termini import Terminus
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import Sites
from motiftui.runtime.context import Context
from motiftui.scanning.masks import mask_sites, site_positions
from motiftui.scanning.scan import find_sites
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.stats.tails import log10_fisher_tail

_SHARES = {"whole": 0.25, "accessible": 0.3, "C terminus": 0.15, "N terminus": 0.05, "matrix": 0.25}
_GROWN, _FULL_EFFORT_LETTERS = (8, 2), 100_000  # patterns that grow into matrices: in a small set, and at the least
_CONSIDERED = 150  # patterns of each kind, among which those are chosen
_DOMAIN_WIDTH, _DOMAIN_PIECE_WIDTH, _DOMAIN_FLANK, _DOMAIN_FLANK_NATS = 25, 12, 30, 10
_DOMAIN_MARGIN = 60
_REPEAT_SHARE = 0.4  # of the letters of a motif's sites


class LinearSearch:
    """The sequences and the control must each be in the order of their `groups`.

    Accessible parts are searched in unrelated proteins, and ends in all but peptides. A family's motifs may repeat.
    """

    def __init__(
        self,
        sequences: SequenceSet,
        control: SequenceSet | None,
        prior: ColumnPrior,
        widths: range,
        kind: Literal["proteins", "family", "peptides"],
        context: Context,
    ) -> None:
        self._prior, self._widths, self._context, self._kind = prior, widths, context, kind
        given = [sequences, control] if control else [sequences]
        repeats = [find_simple_repeats(each) for each in given]
        self._unmasked, self._repeats = sequences, repeats[0]
        self._sets = [each.mask(flags) for each, flags in zip(given, repeats, strict=True)]
        self._accessible = [find_accessible(each) for each in given] if kind == "proteins" else []

    def find_next(self, rng: np.random.Generator) -> Finding | None:
        """The best motif in what is not masked, however weak."""
        views = ["whole", "accessible"] if self._kind == "proteins" else ["whole"]
        seeds = [seed for found in self._context.map(self._search_patterns, views) for seed in found]
        profiles = ProfileSearch(self._sets[0], self._prior, self._widths, self._context, self._kind == "family")
        findings = [self._develop(found, places, profiles) for found, places in self._choose_distinct(seeds)]
        if self._kind != "peptides":
            findings += [self._search_terminus(view, rng) for view in ("C terminus", "N terminus")]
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

    def _search_patterns(self, view: str) -> list[tuple[Tested, PatternIndex]]:
        sets = self._sets
        if view == "accessible":
            sets = [each.mask(~flags) for each, flags in zip(sets, self._accessible, strict=True)]
        index, *control = (PatternIndex(each, sets[0].frequencies()) for each in sets)
        search = PatternSearch(index, control[0] if control else None, self._widths[-1], _SHARES[view])
        return [(found, index) for found in search.find_best()[:_CONSIDERED]]

    def _search_terminus(self, view: str, rng: np.random.Generator) -> Finding | None:
        control = self._sets[1] if len(self._sets) > 1 else None
        terminus = Terminus(self._sets[0], control, view == "C terminus", self._prior)
        found = terminus.find_best(self._widths[-1], _SHARES[view])
        motif = terminus.describe(found, self._widths, rng) if found else None
        return Finding(motif, is_pattern=True) if motif else None

    def _choose_distinct(self, seeds: list[tuple[Tested, PatternIndex]]) -> Iterator[tuple[Tested, NDArray[np.int64]]]:
        """The best patterns, with their matches, leaving out any that mostly overlap those of a better one."""
        covered = np.zeros(len(self._sets[0].codes), bool)
        wanted = max(int(_GROWN[0] * min(_FULL_EFFORT_LETTERS / max(len(covered), 1), 1)), _GROWN[1])
        for found, index in sorted(seeds, key=lambda seed: seed[0]):
            places = index.find(found.pattern)
            letters = places[:, None] + np.arange(span(found.pattern))
            if covered[letters].any(axis=1).mean() <= 0.5:
                yield found, places
                covered[letters] = True
                wanted -= 1
                if not wanted:
                    return

    def _develop(self, found: Tested, places: NDArray[np.int64], profiles: ProfileSearch) -> Finding | None:
        """The pattern's own motif, or that of the matrix which grows from it if that has more evidence."""
        profile = profiles.grow(places, span(found.pattern))
        log10_evalue = profile.log10_evalue - math.log10(_SHARES["matrix"]) if profile else math.inf
        # A pattern has only so many positions, so a long one may be a piece of its motif.
        is_piece = len(found.pattern) >= MAX_POSITIONS - 1 and log10_evalue < LOG10_SIGNIFICANT
        if profile and (log10_evalue < found.log10_evalue or is_piece) and (finding := profiles.describe(profile)):
            if len(self._sets) > 1:
                log10_evalue = max(log10_evalue, self._test_against_control(finding.motif))
            motif = replace(finding.motif, log10_evalue=min(log10_evalue, found.log10_evalue))
            return finding._replace(
                motif=motif,
                is_domain=self._kind == "proteins" and _is_domain(finding, profile, profiles),
            )
        return profiles.describe(Profile(places, span(found.pattern), found.log10_evalue), found.pattern)

    def _test_against_control(self, motif: Motif) -> float:
        """log10 of Fisher's p-value on the groups with a site, times the places that a motif may grow from."""
        targets, control = self._sets
        assert targets.groups is not None and control.groups is not None
        hits = len(np.unique(targets.groups[find_sites(motif, targets)["sequence"]]))
        control_hits = len(np.unique(control.groups[find_sites(motif, control)["sequence"]]))
        count, control_count = len(np.unique(targets.groups)), len(np.unique(control.groups))
        # Shorter controls have less room for a site, so they count as fewer.
        control_count = max(min(control_count, count * len(control.codes) // len(targets.codes)), control_hits)
        return float(log10_fisher_tail(hits, count, control_hits, control_count)) + math.log10(len(targets.codes))


def _is_domain(finding: Finding, profile: Profile, profiles: ProfileSearch) -> bool:
    """Whether only some of the sequences hold it, and their likeness is too long for a motif."""
    if finding.share >= FAMILY_SHARE or profile.width < _DOMAIN_PIECE_WIDTH:
        return False
    return profile.width >= _DOMAIN_WIDTH or profiles.flank_evidence(profile, _DOMAIN_FLANK) > _DOMAIN_FLANK_NATS
