"""What a set was compared with, and which differences were corrected, in sentences."""

from collections.abc import Sequence

from motiftui.analyses.enrich.result import Comparison, Makeup
from motiftui.units import format_count

FITTED_MOTIFS = (
    "A motif that was discovered in the tested set is fitted to it, which inflates its Fold and AUROC. "
    "Its p-value allows for that, and is no lower than its run's E-value."
)
_POOR_OVERLAP = 0.25
_CONTROLS = {
    "shuffles": "shuffled copies",
    "given": "control sequences",
    "default": "controls that were matched to them at import",
    "others": "sequences of the other sets",
}


def describe_comparisons(comparisons: Sequence[Comparison]) -> list[str]:
    if len(comparisons) == 1:
        return describe_comparison(comparisons[0])
    control = "the other sets" if comparisons[0].control == "others" else "the control"
    notes = [f"Each set is compared with {control}, corrected for length and composition{_gc_range(comparisons)}."]
    if poor := [each.name for each in comparisons if _lacks_controls(each)]:
        notes.append(f"Few controls match {', '.join(poor)} in composition, so weak motifs may be missed there.")
    return notes


def describe_comparison(comparison: Comparison) -> list[str]:
    targets = format_count(comparison.targets, "sequence")
    if comparison.sampled:
        targets = f"a sample of {targets} (of {comparison.given:,})"
    elif comparison.targets < comparison.given:
        targets = f"{format_count(comparison.targets, 'independent sequence')} (of {comparison.given:,})"
    notes = [f"Compared {targets} with {comparison.controls:,} {_CONTROLS[comparison.control]}."]
    if correction := describe_correction(comparison):
        notes.append(f"Corrected for {correction}.")
    if comparison.shuffles_stand_in:
        notes.append(
            "Many sequences have no control of similar composition, so their shuffles were added to the controls."
        )
    if _lacks_controls(comparison):
        notes.append(
            f"Only {comparison.overlap:.0%} of the data could be matched by composition, so weak motifs may be "
            "missed. For a better-matched control, see derive --gc-matched."
        )
    return notes


def describe_correction(comparison: Comparison) -> str | None:
    if comparison.cut or comparison.strata > 1:
        return "; ".join(_list_differences(comparison.of_targets, comparison.of_controls))
    return None


def _lacks_controls(comparison: Comparison) -> bool:
    return comparison.overlap < _POOR_OVERLAP and not comparison.shuffles_stand_in


def _gc_range(comparisons: Sequence[Comparison]) -> str:
    shares = [each.of_targets.gc for each in comparisons if each.of_targets.gc is not None]
    return f" (GC runs from {min(shares):.0%} to {max(shares):.0%})" if shares else ""


def _list_differences(targets: Makeup, controls: Makeup) -> list[str]:
    found = []
    if abs(targets.length - controls.length) >= 0.005 * targets.length:
        found.append(f"length, {targets.length:,.0f} against {controls.length:,.0f} in the control")
    if abs(targets.unknown - controls.unknown) >= 0.005:
        found.append(f"unknown letters, {targets.unknown:.1%} against {controls.unknown:.1%}")
    differences = {
        letter: (share, other)
        for (letter, share), other in zip(targets.letters.items(), controls.letters.values(), strict=True)
    }
    letter, (share, other) = max(differences.items(), key=lambda item: abs(item[1][0] - item[1][1]))
    gc_gap = 0.0
    if targets.gc is not None and controls.gc is not None and abs(targets.gc - controls.gc) >= 0.005:
        gc_gap = abs(targets.gc - controls.gc)
        found.append(f"GC content, {targets.gc:.1%} against {controls.gc:.1%}")
    if abs(share - other) >= max(gc_gap, 0.005):
        found.append(f"composition, most of all {letter}, {share:.1%} against {other:.1%}")
    if targets.cpg is not None and controls.cpg is not None and abs(targets.cpg - controls.cpg) >= 0.002:
        found.append(f"CpG, {targets.cpg:.1%} against {controls.cpg:.1%}")
    return found or ["small differences in length and composition"]
