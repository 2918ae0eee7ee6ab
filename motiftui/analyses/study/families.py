"""Merging a set's discovered and enriched known motifs into families that do not rest on one another's sites."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motiftui.analyses.enrich.result import Enrichment
from motiftui.analyses.enrich.run import measure_enrichment
from motiftui.analyses.enrich.shuffles import shuffle_targets
from motiftui.analyses.study.result import Family
from motiftui.datasets.controls import build_controls, sample_sequences
from motiftui.model.motif import Motif, Rule
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites
from motiftui.runtime.context import Context
from motiftui.scanning.anchors import holds_in
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.scan import find_sites
from motiftui.stats.comparison.families import group_motifs, name_family
from motiftui.stats.comparison.similarity import SAME_MOTIF_SIMILARITY, align, similarity_matrix, site_overlap

_MOST_KNOWN_FAMILIES = 10
_MOST_SHARED_SITES = 0.3
_LEAST_DEPENDENT_FOLD = 2.0
_FEWEST_CONTROLS, _COUNTED_LETTERS = 1000, 2_000_000
_WEAK_SITE_BITS = 5.0
_NAMING_SIMILARITY = 0.85


@dataclass(frozen=True, eq=False)
class Trial:
    """A set against its control."""

    sequences: SequenceSet
    control: SequenceSet | None
    seed: int
    log10_cutoff: float
    context: Context

    def passes(self, log10_evalue: float | None) -> bool:
        return log10_evalue is not None and log10_evalue < self.log10_cutoff

    def retest(self, motifs: Sequence[Motif], masked: Sequence[Motif], tried: int) -> list[bool]:
        """Whether each is still enriched without the sites of the `masked`, allowing for `tried` motifs."""
        if not (motifs and masked):
            return [True] * len(motifs)
        control = self.control or self.sequences.default_control
        targets = self._mask(self.sequences, masked)
        rows = measure_enrichment(
            motifs, targets, control and self._mask(control, masked), seed=self.seed, context=self.context
        )
        passed = {row.index for row in rows if self.passes(row.log10_pvalue + np.log10(tried))}
        return [index in passed for index in range(len(motifs))]

    def add_sites(self, motif: Motif, threshold: float) -> Motif:
        """A known motif, with the sites that its test counted."""
        if not holds_in(motif.anchor, self.sequences).any():  # or else the test went by the motif's own rule
            both = motif.uses_both_strands(self.sequences.alphabet)
            rule = Rule("matrix", threshold, "disjoint", both)
            motif = replace(motif, rule=rule, background=self.sequences.frequencies(both))
        return replace(motif, sites=find_sites(motif, self.sequences, self.context))

    def count_sites(self, family: Family) -> Family:
        """With the shares of sequences that have its own sites. One that may be chance keeps its held-out shares."""
        if not (family.motif.rule and self.passes(family.log10_evalue)):
            return family
        controls, in_controls = self._like_controls, find_sites(family.motif, self._like_controls, self.context)
        motif = replace(family.motif, sites=find_sites(family.motif, self.sequences, self.context))
        share = len(np.unique(motif.sites["sequence"])) / len(self.sequences)
        holders = len(np.unique(in_controls["sequence"]))
        fold = share * len(controls) / max(holders, 1)
        return replace(family, motif=motif, target_share=share, control_share=holders / len(controls), fold=fold)

    @cached_property
    def _like_controls(self) -> SequenceSet:
        targets = sample_sequences(self.sequences, _COUNTED_LETTERS, self.seed)
        given = self.control or self.sequences.default_control
        if given is None and not targets.alphabet.nucleic:
            return shuffle_targets(targets, self.seed, _FEWEST_CONTROLS, _COUNTED_LETTERS)
        return build_controls(targets, given, self.seed, min_sequences=_FEWEST_CONTROLS, max_letters=_COUNTED_LETTERS)

    def _mask(self, sequences: SequenceSet, motifs: Sequence[Motif]) -> SequenceSet:
        """All their sites; and each sequence's best weak site of the first, as its parts match many other motifs."""
        rules = [(motif, replace(motif.rule, keep="all")) for motif in motifs if motif.rule]
        if rules and rules[0][1].kind == "matrix":
            first, rule = rules[0]
            rules.append((first, replace(rule, threshold=min(rule.threshold, _WEAK_SITE_BITS), keep="best")))
        sites = [find_sites(replace(motif, rule=rule), sequences, self.context) for motif, rule in rules]
        return replace(mask_sites(sequences, np.concatenate([make_sites(), *sites])), groups=sequences.groups)


def merge_families(
    discovered: Sequence[Motif], library: Sequence[LabelledMotif], rows: Sequence[Enrichment], trial: Trial
) -> tuple[list[Family], list[Family]]:
    """`rows` are the library's enriched motifs, the best first. The families are not yet numbered.

    Of discovered motifs that are alike the first stands for all, and a known motif joins the one that it is most like.
    The other known motifs form families of their own. Those that are no longer enriched once the discovered motifs
    are masked come in the second list, of dependents.
    """
    real = [motif for motif in discovered if trial.passes(motif.log10_evalue)]
    known = [library[row.index].motif for row in rows]
    repeated = {real[place] for group in group_motifs(real) for place in group[1:]}
    owners = find_owners(known, [motif for motif in real if motif not in repeated])
    families = []
    for motif in (motif for motif in discovered if motif not in repeated):
        own = [place for place, owner in enumerate(owners) if owner is motif]
        motif = name_after_enriched(motif, [known[place] for place in own])
        families.append(
            trial.count_sites(describe_discovered(motif, [library[rows[place].index].label for place in own]))
        )

    free = [place for place, owner in enumerate(owners) if owner is None]
    groups = [[free[each] for each in group] for group in group_motifs([known[place] for place in free])]
    groups = [group for group in groups if trial.passes(rows[group[0]].log10_evalue)]
    independent = trial.retest([known[group[0]] for group in groups], real, len(library))
    kept: list[Family] = []
    dependents: list[Family] = []
    for group, passed in zip(groups, independent, strict=True):
        row, chosen = rows[group[0]], kept if passed else dependents
        if len(chosen) == _MOST_KNOWN_FAMILIES or not (passed or row.enrichment >= _LEAST_DEPENDENT_FOLD):
            continue
        motif = trial.add_sites(known[group[0]], row.threshold)
        if shares_sites(motif, chosen):
            continue
        naming = name_family([known[place] for place in group])
        motif = replace(motif, naming=naming, log10_evalue=row.log10_evalue)
        members = [library[rows[place].index].label for place in group]
        figures = row.log10_evalue, row.target_share, row.control_share, row.enrichment
        chosen.append(Family(0, motif, False, members, *figures))
    return families + kept, dependents


def shares_sites(motif: Motif, families: Sequence[Family]) -> bool:
    """Whether any one family has too many of its sites for it to count as another."""
    return any(site_overlap(motif, each.motif).shared_a > _MOST_SHARED_SITES * len(motif.sites) for each in families)


def describe_discovered(motif: Motif, members: Sequence[str] = ()) -> Family:
    """With the shares of the search's cross-validation."""
    score = motif.score
    figures = (score.target_share, score.control_share, score.enrichment) if score else (0.0, 0.0, 1.0)
    return Family(0, motif, True, list(members), motif.log10_evalue, *figures)


def name_after_enriched(motif: Motif, enriched: Sequence[Motif]) -> Motif:
    """A short motif matches too much of a library to be named from it, but few of those motifs are also enriched."""
    if motif.naming:
        return motif
    both = motif.uses_both_strands(motif.alphabet)
    alike = [each for each in enriched if align(motif.matrix, each.matrix, both).similarity >= _NAMING_SIMILARITY]
    return replace(motif, naming=name_family(alike))


def find_owners(known: Sequence[Motif], discovered: Sequence[Motif]) -> list[Motif | None]:
    """For each of the `known`, the discovered motif that it is most like, if it is like any."""
    if not (known and discovered):
        return [None] * len(known)
    both = np.array([motif.uses_both_strands(motif.alphabet) for motif in discovered])
    similarities = similarity_matrix([each.matrix for each in discovered], [each.matrix for each in known], both)
    return [discovered[int(each.argmax())] if each.max() >= SAME_MOTIF_SIMILARITY else None for each in similarities.T]
