"""Whole proteins: a family's conserved blocks; or else shared domains, flagged, and short linear motifs."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.discover.protein.homology import FAMILY_SHARE, Domain, Homology
from motiftui.algorithms.discover.protein.linear import LinearSearch
from motiftui.algorithms.discover.protein.motifs import Finding
from motiftui.algorithms.discover.protein.profiles import ProfileSearch
from motiftui.algorithms.discover.protein.rounds import Task, find_in_rounds
from motiftui.datasets.groups.protein_kernels import MOTIF_WIDTH
from motiftui.model.sequences import SequenceSet
from motiftui.stats.significance import LOG10_SIGNIFICANT

_FAMILY_WIDTH = 12  # of a motif that shows remote clusters to be one family
_DOMAIN_STARTS = 4
_DOMAIN_MEMBERS = 200  # on which its matrix is fitted


def search_proteins(sequences: SequenceSet, task: Task) -> tuple[list[Finding], SequenceSet, list[str]]:
    """The findings; the set with the groups that their scores should count; and notes."""
    homology = Homology(sequences)
    control = Homology(task.control).as_unrelated() if task.control else None

    def search_family() -> LinearSearch:
        return LinearSearch(homology.as_family(), control, task.prior, task.widths, "family", task.context)

    if homology.is_family or (homology.may_be_remote_family and _is_family_motif(search_family().find_next(task.rng))):
        note = "The proteins are one family, so its conserved blocks are reported. Near-identical ones count once."
        return (
            find_in_rounds(search_family(), task),
            replace(sequences, groups=homology.copies.astype(np.int32)),
            [note],
        )

    independent = homology.as_unrelated()
    findings = find_in_rounds(
        LinearSearch(independent, control, task.prior, task.widths, "proteins", task.context), task
    )
    described = (
        _describe_domain(sequences, homology, each, task)
        for each in homology.list_domains()[: max(task.wanted - len(findings), 1)]
    )
    notes = []
    assert independent.groups is not None
    if (groups := int(independent.groups[-1]) + 1) < len(sequences):
        notes.append(f"Homologues count once: the {len(sequences):,} sequences are {groups:,} unrelated groups.")
    return [*filter(None, described), *findings], replace(sequences, groups=homology.groups), notes


def _is_family_motif(finding: Finding | None) -> bool:
    if not finding or finding.log10_evalue >= LOG10_SIGNIFICANT:
        return False
    return finding.share >= FAMILY_SHARE and finding.motif.width >= _FAMILY_WIDTH


def _describe_domain(sequences: SequenceSet, homology: Homology, domain: Domain, task: Task) -> Finding | None:
    """By its best conserved block."""
    cores = domain.cores[:_DOMAIN_STARTS]
    owners = sequences.find_owners(cores)
    members = np.union1d(domain.members[:_DOMAIN_MEMBERS], owners)
    members = members[np.argsort(homology.copies[members], kind="stable")]
    subset = replace(
        sequences.subset(members), groups=np.unique(homology.copies[members], return_inverse=True)[1].astype(np.int32)
    )
    ranks = np.zeros(len(sequences), np.int64)
    ranks[members] = np.arange(len(members))
    widths = range(max(task.widths[0], min(MOTIF_WIDTH, task.widths[-1])), task.widths[-1] + 1)
    search = ProfileSearch(subset, task.prior, widths, task.context)
    grown = (
        search.grow(pair, MOTIF_WIDTH) for pair in cores - sequences.offsets[owners] + subset.offsets[ranks[owners]]
    )
    best = min(filter(None, grown), key=lambda profile: profile.log10_evalue, default=None)
    if not best or best.log10_evalue >= LOG10_SIGNIFICANT:
        return None
    finding = search.describe(best, letters=len(sequences.codes))
    return finding._replace(is_domain=True) if finding else None
