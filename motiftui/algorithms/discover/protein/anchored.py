"""The motif of a set of aligned peptides: its columns, its place, and the gap that takes up their lengths."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.discover.mixtures.columns import ColumnPrior
from motiftui.algorithms.discover.mixtures.threshold import choose_threshold
from motiftui.algorithms.discover.protein.components import Component
from motiftui.algorithms.discover.protein.layout import Layout
from motiftui.algorithms.discover.protein.motifs import choose_span, fit_matrix, score_windows, spell_columns
from motiftui.algorithms.discover.protein.patterns.pattern import Pattern, shift, spell
from motiftui.algorithms.discover.protein.rounds import Task
from motiftui.algorithms.discover.protein.scores import score_anchored, shuffle_windows
from motiftui.model.alphabet import PROTEIN
from motiftui.model.consensus import any_letter
from motiftui.model.gaps import Gap, insert_spacer
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Anchor, Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.anchors import score_anchored_windows

_LENGTH_QUANTILES = (0.05, 0.99)  # of a motif's peptides: the shortest and the longest that it holds
_MIN_PRECISION = 0.4  # of the peptides that a motif admits, that are its own


def describe_component(
    component: Component, peptides: SequenceSet, layout: Layout, fixed: list[int], task: Task
) -> Motif | None:
    """None if its conserved columns do not pick out its peptides. The peptides and any control are independent."""
    members, pattern, prior = component.members, component.found.pattern, task.prior
    if not layout.has_one_length:
        own = _fit_layout(peptides.subset(np.flatnonzero(members)), prior)
        layout, pattern = own, _move_pattern(pattern, layout, own)
        members = members & (peptides.lengths >= layout.width)
    windows = layout.align(peptides)
    controls = layout.align_control(task.control) if task.control else shuffle_windows(windows, fixed, task.rng)
    span = choose_span(windows[members], pattern, prior, task.widths)
    windows, controls = windows[:, span], controls[:, span]
    matrix = fit_matrix(windows[members], prior)
    letters = spell_columns(windows[members], shift(pattern, -span.start), prior)
    control_scores = score_windows(controls, matrix, prior.frequencies)

    anchor = Anchor(
        span.start if span.start < layout.head else None,
        layout.width - span.stop if span.stop > layout.head else None,
        (int(peptides.lengths[members].min()), int(peptides.lengths[members].max())),
    )
    consensus, gap = "".join(letters), None
    if anchor.before is not None and anchor.after is not None:
        gap = _measure_gap(layout.head - span.start, peptides.lengths[members] - layout.width)
    if gap:
        matrix = insert_spacer(matrix, gap, prior.frequencies)
        consensus = gap.spell(np.insert(letters, [gap.start] * gap.commonest, "").tolist(), any_letter(PROTEIN))

    scored = score_anchored_windows(log_odds(matrix, prior.frequencies), peptides, anchor, gap)
    is_member = members[scored.sequence_indices(peptides)]
    if not is_member.any():
        return None
    threshold = choose_threshold(scored.score, is_member, control_scores)
    if is_member[scored.score >= threshold].mean() < _MIN_PRECISION:
        return None
    details: dict[str, object] = {"pattern": spell(component.found.pattern)}
    if anchor.before is not None:
        details["starts at position"] = anchor.before + 1
    if anchor.after is not None:
        details["residues after it"] = anchor.after
    rule, log10_evalue = Rule("matrix", threshold, anchor=anchor), component.found.log10_evalue
    motif = Motif(
        consensus, PROTEIN, matrix, prior.frequencies, log10_evalue=log10_evalue, rule=rule, details=details, gap=gap
    )
    return score_anchored(motif, windows, members, controls, prior)


def _fit_layout(peptides: SequenceSet, prior: ColumnPrior) -> Layout:
    """As wide as the shorter peptides, and parted where the longer ones then align best."""
    width = max(int(np.quantile(peptides.lengths, _LENGTH_QUANTILES[0], method="higher")), 2)

    def weigh(layout: Layout) -> tuple[float, float]:
        evidence = prior.evidence(count_letters(layout.align(peptides), PROTEIN.size), prior.frequencies)
        return round(evidence.sum()), -abs(layout.head - width / 2)

    return max((Layout(width, head) for head in range(width + 1)), key=weigh)


def _move_pattern(pattern: Pattern, old: Layout, new: Layout) -> Pattern:
    """The positions that keep their distance from their own end."""
    head = [(column, members) for column, members in pattern if column < min(old.head, new.head)]
    tail = shift(tuple(each for each in pattern if each[0] >= old.head), new.width - old.width)
    return (*head, *(each for each in tail if each[0] >= new.head))


def _measure_gap(start: int, lengths: NDArray[np.int64]) -> Gap | None:
    lengths = lengths[lengths <= np.quantile(lengths, _LENGTH_QUANTILES[1], method="higher")]
    return Gap.from_counts(start, lengths.tolist(), [1] * len(lengths)) if lengths.any() else None
