"""Peptides: motifs at fixed positions, as of kinases and MHC alleles; and motifs that slide, as from phage display."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.mixtures.columns import ColumnPrior, count_letters
from motiftui.algorithms.discover.pieces import locate_sites
from motiftui.algorithms.discover.protein.components import AlignedSearch, Component
from motiftui.algorithms.discover.protein.layout import Layout
from motiftui.algorithms.discover.protein.linear import Finding, LinearSearch
from motiftui.algorithms.discover.protein.motifs import (
    choose_span,
    choose_threshold,
    fit_matrix,
    score_anchored,
    score_windows,
    shuffle_windows,
    spell_columns,
)
from motiftui.algorithms.discover.protein.patterns.pattern import spell
from motiftui.algorithms.discover.protein.regions import mask
from motiftui.algorithms.discover.protein.rounds import Task, find_in_rounds
from motiftui.datasets.groups.sampling import representative_indices
from motiftui.model.alphabet import PROTEIN
from motiftui.model.consensus import any_letter
from motiftui.model.gaps import Gap
from motiftui.model.matrices import ProbabilityMatrix, column_entropies, log_odds
from motiftui.model.motif import Anchor, Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.anchors import score_anchored_windows
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.scan import find_sites
from motiftui.stats.significance import LOG10_SIGNIFICANT

_MIN_LENGTH_SHARE = 0.05  # of a motif's peptides, that must be shorter than the layout for it to hold those too
_FIXED_SITE_SHARE = 0.35  # of a sliding motif's sites, at one place, that show it to be a fixed one


def search_peptides(sequences: SequenceSet, layout: Layout, task: Task) -> tuple[list[Finding], list[str]]:
    """The findings, and notes."""
    peptides, control = _choose_independent(sequences), task.control and _choose_independent(task.control)
    windows, controls = layout.align(peptides), control and layout.align_control(control)
    fixed = layout.find_fixed_columns(windows)
    task = replace(task, prior=ColumnPrior(PROTEIN, _estimate_frequencies(windows, fixed)))
    sliding = LinearSearch(_hide_fixed(peptides, fixed), control, task.prior, task.widths, False, task.context)

    # A motif that slides would also show at each fixed place, so it is taken out first where it is the stronger.
    task.context.report.progress(0.05, "aligned peptides")
    findings: list[Finding] = []
    aligned = AlignedSearch(windows, controls, fixed, task.prior, task.widths[-1])
    while aligned.best and aligned.best.log10_evalue < LOG10_SIGNIFICANT and len(findings) < task.wanted:
        finding = sliding.find_next(task.rng)
        if not finding or finding.log10_evalue >= aligned.best.log10_evalue or _keeps_one_place(finding, peptides):
            break
        findings.append(finding)
        sliding.mask(finding)
        peptides = mask_sites(peptides, find_sites(finding.motif, peptides))
        aligned = AlignedSearch(layout.align(peptides), controls, fixed, task.prior, task.widths[-1])

    if controls is None:
        controls = shuffle_windows(windows, fixed, task.rng)
    for component in aligned.find_components():
        if motif := _describe(component, peptides, layout, controls, task):
            findings.append(Finding(motif, np.empty(0, np.int64)))
            sliding.mask_targets(find_sites(motif, peptides))
    findings += [each for each in find_in_rounds(sliding, task) if not _keeps_one_place(each, peptides)]

    note = "The peptides were aligned by " + ("position." if layout.has_one_length else "both of their ends.")
    if fixed:
        note += f" The residue that they share at position {fixed[0] + 1} is no evidence for a motif."
    return [finding._replace(is_domain=False) for finding in findings], [note]


def _choose_independent(sequences: SequenceSet) -> SequenceSet:
    indices = representative_indices(sequences)
    return replace(sequences.subset(indices), groups=np.arange(len(indices), dtype=np.int32))


def _estimate_frequencies(windows: NDArray[np.uint8], fixed: list[int]) -> NDArray[np.float64]:
    """The residues' frequencies without the quarter of the columns that stand out most, where motifs have their anchors."""
    counts = np.delete(count_letters(windows, PROTEIN.size), fixed, axis=0)
    pooled = counts.sum(axis=0) + 1
    shares = (counts + 0.05) / (counts + 0.05).sum(axis=1, keepdims=True)
    order = np.argsort(column_entropies(ProbabilityMatrix(shares), pooled / pooled.sum()), kind="stable")
    plain = counts[order[: 3 * len(order) // 4]].sum(axis=0) + 1
    return plain / plain.sum()


def _hide_fixed(peptides: SequenceSet, fixed: list[int]) -> SequenceSet:
    positions = np.arange(len(peptides.codes)) - np.repeat(peptides.offsets[:-1], peptides.lengths)
    return mask(peptides, np.isin(positions, fixed))


def _keeps_one_place(finding: Finding, peptides: SequenceSet) -> bool:
    """Whether many of a sliding motif's sites are at one distance from an end, which is for alignment to find."""
    for sites in (locate_sites(peptides, finding.places, finding.motif.width), find_sites(finding.motif, peptides)):
        distances = sites["start"], peptides.lengths[sites["sequence"]] - sites["end"]
        if max(np.bincount(each).max(initial=0) for each in distances) > _FIXED_SITE_SHARE * len(sites) + 2:
            return True
    return False


def _describe(
    component: Component, peptides: SequenceSet, layout: Layout, controls: NDArray[np.uint8], task: Task
) -> Motif | None:
    """None if no peptide has known letters all along it."""
    members, found = component
    windows = layout.align(peptides)
    matrix = fit_matrix(windows[members], task.prior)
    span = choose_span(windows[members], found.pattern, task.prior, task.widths)
    letters = np.array(spell_columns(matrix, int(members.sum()), found.pattern))
    columns, gap = np.arange(span.start, span.stop), None
    if span.stop <= layout.head:
        anchor = Anchor(before=span.start)
    elif span.start >= layout.head:
        anchor = Anchor(after=layout.width - span.stop)
    else:
        anchor = Anchor(span.start, layout.width - span.stop)
        columns, gap = _place_gap(matrix, columns, layout, peptides.lengths[members], task.prior)
    matrix, consensus = ProbabilityMatrix(matrix[columns]), "".join(letters[columns])
    control_scores = score_windows(controls[:, columns], matrix, task.prior.frequencies)
    if gap:
        consensus = gap.spell(
            np.insert(letters[columns], [gap.start] * gap.commonest, "").tolist(), any_letter(PROTEIN)
        )
        matrix = ProbabilityMatrix(np.insert(matrix, [gap.start] * gap.commonest, task.prior.frequencies, axis=0))
    scored = score_anchored_windows(log_odds(matrix, task.prior.frequencies), peptides, anchor, gap)
    if not len(scored.score):
        return None
    threshold = choose_threshold(scored.score, members[scored.sequence_indices(peptides)], control_scores)
    motif = Motif(
        consensus,
        PROTEIN,
        matrix,
        task.prior.frequencies,
        log10_evalue=found.log10_evalue,
        rule=Rule("matrix", threshold, anchor=anchor),
        details={"pattern": spell(found.pattern), "starts at position": span.start + 1},
        gap=gap,
    )
    return score_anchored(motif, windows[:, columns], members, controls[:, columns], task.prior)


def _place_gap(
    matrix: ProbabilityMatrix,
    columns: NDArray[np.int64],
    layout: Layout,
    lengths: NDArray[np.int64],
    prior: ColumnPrior,
) -> tuple[NDArray[np.int64], Gap | None]:
    """The columns that all of a motif's peptides have, and the gap that takes up the rest of their lengths.

    Where many are shorter than the layout, the gap takes in the columns near the middle that say least.
    """
    ordered = np.sort(lengths)
    shortest, longest = ordered[int(_MIN_LENGTH_SHARE * len(ordered))], ordered[int(0.995 * len(ordered))]
    dropped = int(np.clip(layout.width - shortest, 0, len(columns) - 2))
    bits = column_entropies(ProbabilityMatrix(matrix[columns]), prior.frequencies)
    middle = layout.head - int(columns[0])
    starts = [start for start in range(middle - dropped - 1, middle + 1) if 0 < start < len(columns) - dropped]
    start = min(starts, key=lambda start: (bits[start : start + dropped].sum(), abs(start - middle)), default=1)
    spare = lengths[lengths <= longest] - (layout.width - dropped)
    spare = spare[spare >= 0]
    if not spare.any():
        return columns, None
    return np.delete(columns, slice(start, start + dropped)), Gap.from_counts(start, spare.tolist(), [1] * len(spare))
