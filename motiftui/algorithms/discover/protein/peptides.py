"""Peptides: motifs at fixed positions, as of kinases and MHC alleles; and motifs that slide, as from phage display."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.discover.mixtures.columns import ColumnPrior
from motiftui.algorithms.discover.protein.anchored import describe_component
from motiftui.algorithms.discover.protein.components import AlignedSearch
from motiftui.algorithms.discover.protein.layout import Layout, flag_columns
from motiftui.algorithms.discover.protein.linear import LinearSearch
from motiftui.algorithms.discover.protein.motifs import Finding
from motiftui.algorithms.discover.protein.rounds import Task, find_in_rounds
from motiftui.datasets.groups.sampling import representative_indices
from motiftui.model.alphabet import PROTEIN
from motiftui.model.matrices import ProbabilityMatrix, column_entropies
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import locate_sites
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.scan import find_sites
from motiftui.stats.significance import LOG10_SIGNIFICANT

_FIXED_SITE_SHARE = 0.35  # of a sliding motif's sites, at one place, that show it to be a fixed one


def search_peptides(sequences: SequenceSet, layout: Layout, task: Task) -> tuple[list[Finding], list[str]]:
    """The findings, and notes."""
    peptides, control = _choose_independent(sequences), _choose_independent(task.control) if task.control else None
    windows, controls = layout.align(peptides), layout.align_control(control) if control else None
    fixed = layout.find_fixed_columns(windows)
    task = replace(task, control=control, prior=ColumnPrior(PROTEIN, _estimate_frequencies(windows, fixed)))
    free = peptides.mask(flag_columns(peptides, fixed))
    sliding = LinearSearch(free, control, task.prior, task.widths, "peptides", task.context)

    # A motif that slides would also show at each fixed place, so it is taken out first where it is the stronger.
    task.context.report.progress(0.05, "aligned peptides")
    findings: list[Finding] = []
    aligned = AlignedSearch(windows, controls, fixed, task.prior, task.widths[-1])
    while aligned.best and aligned.best.log10_evalue < LOG10_SIGNIFICANT and len(findings) < task.wanted:
        finding = sliding.find_next(task.rng)
        if not finding or finding.log10_evalue >= aligned.best.log10_evalue:
            break
        # A matrix outweighs any pattern in a large set, so that alone does not show that the layout is wrong for it.
        if not finding.is_pattern and _keeps_one_place(finding, peptides):
            break
        findings.append(finding)
        sliding.mask(finding)
        peptides = mask_sites(peptides, find_sites(finding.motif, peptides))
        aligned = AlignedSearch(layout.align(peptides), controls, fixed, task.prior, task.widths[-1])

    for component in aligned.find_components():
        if motif := describe_component(component, peptides, layout, fixed, task):
            findings.append(Finding(motif))
            sliding.mask_targets(find_sites(motif, peptides))
    is_aligned = any(each.motif.rule and each.motif.rule.anchor for each in findings)
    findings += [
        each for each in find_in_rounds(sliding, task) if not (is_aligned and _keeps_one_place(each, peptides))
    ]

    note = "The peptides were aligned by " + ("position." if layout.has_one_length else "both of their ends.")
    if fixed:
        note += (
            f" The residue that they share at position {fixed[0] + 1} does not count towards a motif's significance."
        )
    return findings, [note]


def _choose_independent(sequences: SequenceSet) -> SequenceSet:
    indices = representative_indices(sequences)
    return replace(sequences.subset(indices), groups=np.arange(len(indices), dtype=np.int32))


def _estimate_frequencies(windows: NDArray[np.uint8], fixed: list[int]) -> NDArray[np.float64]:
    """The residues' frequencies outside the quarter of the columns that stand out most, as motifs' anchors do."""
    counts = np.delete(count_letters(windows, PROTEIN.size), fixed, axis=0)
    pooled = counts.sum(axis=0) + 1
    shares = (counts + 0.05) / (counts + 0.05).sum(axis=1, keepdims=True)
    order = np.argsort(column_entropies(ProbabilityMatrix(shares), pooled / pooled.sum()), kind="stable")
    plain = counts[order[: 3 * len(order) // 4]].sum(axis=0) + 1
    return plain / plain.sum()


def _keeps_one_place(finding: Finding, peptides: SequenceSet) -> bool:
    """Whether many of a sliding motif's sites are at one distance from an end, as the trace of an aligned motif is."""
    for sites in (locate_sites(peptides, finding.places, finding.motif.width), find_sites(finding.motif, peptides)):
        distances = sites["start"], peptides.lengths[sites["sequence"]] - sites["end"]
        if max(np.bincount(each).max(initial=0) for each in distances) > _FIXED_SITE_SHARE * len(sites) + 2:
            return True
    return False
