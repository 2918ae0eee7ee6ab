"""Runs side by side, and the families of their motifs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest
from os.path import basename

from rich.text import Text

from motiftui.logos.terminal import colour_letters
from motiftui.model.run_labels import label_runs
from motiftui.project.results.compare import Comparison, Family
from motiftui.project.results.runs import Run
from motiftui.units import blank_controls, format_count, format_duration, format_probability, format_value
from motiftui.views.motifs import format_auroc, orient_matrix, render_aligned_logos, render_factor
from motiftui.views.parts.text import (
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    flow_cells,
    format_decimal,
    label_value,
    render_table,
)
from motiftui.views.runs import render_status

_MAX_RUN_COLUMNS = 6  # of runs, in the list of families
_MAX_LOGOS = 12
_RUNS_SAMPLED = 50


def name_sources(comparison: Comparison) -> list[str]:
    return [*label_runs(comparison.runs).values(), *map(basename, comparison.files)]


def choose_family_columns(comparison: Comparison) -> list[Column]:
    titles = name_sources(comparison)
    each_run = [
        Column(blank_controls(title), max_width=32, min_width=12, priority=max(place - 1, 0))
        for place, title in enumerate(titles)
    ]
    per_run = each_run if len(each_run) <= _MAX_RUN_COLUMNS else [Column("Found in", max_width=90)]
    return [
        Column("Family", max_width=30, min_width=16),
        Column("Factor", max_width=32, min_width=12),
        Column("Runs", right=True),
        *per_run,
    ]


def format_family_row(comparison: Comparison, family: Family) -> list[Cell]:
    leader = comparison.stored(family.leader)
    sources = name_sources(comparison)
    per_run: list[Cell] = [", ".join(sources[index] for index in family.runs)]
    if len(sources) <= _MAX_RUN_COLUMNS:
        ranks = [sorted(each.index + 1 for each in family.members if each.run == run) for run in range(len(sources))]
        per_run = [f"motif {', '.join(map(str, found))}" if found else Text("-", QUIET) for found in ranks]
    consensus = colour_letters(blank_controls(leader.motif.consensus), leader.motif.alphabet)
    return [
        consensus,
        render_factor(replace(leader.motif, naming=family.naming)),
        f"{len(family.runs)} of {len(sources)}",
        *per_run,
    ]


def estimate_overlaps(comparison: Comparison, family: Family) -> list[float | None]:
    return comparison.overlaps(family.members[:_MAX_LOGOS], roughly=True)


def render_family(
    comparison: Comparison, family: Family, canvas: Canvas, overlaps: Sequence[float | None]
) -> list[Text]:
    """The members' logos, turned and shifted to line up with the leader's. `overlaps` may be empty."""
    shown, members = family.members[:_MAX_LOGOS], []
    for member, overlap in zip_longest(shown, overlaps):
        stored, run = comparison.stored(member), comparison.run_of(member.run)
        if run:
            title = f"{stored.label} {run.name or run.algorithm} on {run.set_name}"
        else:
            title = f"{stored.motif.name} in {basename(comparison.file_of(member.run) or '')}"
        score, is_leader = stored.motif.score, member is family.leader
        parts: list[Cell] = [
            Text(blank_controls(title), "bold"),
            "reversed" if member.strand < 0 else "",
            "" if is_leader else label_value("similarity", format_decimal(member.similarity, 2)),
            (format_count(stored.site_count, "site") if run or stored.site_count else "")
            + ("" if is_leader or overlap is None else f", {overlap:.0%} shared"),
            label_value("AUROC", format_auroc(score.auroc, score.held_out)) if score else "",
            label_value("E", format_probability(stored.motif.log10_evalue)) if is_leader or canvas.width > 90 else "",
            Text(score.flag, WARNING) if score and score.flag else "",
        ]
        members.append((flow_cells(parts, canvas.width), orient_matrix(stored.motif, member.strand < 0), member.offset))
    lines = render_aligned_logos(members, comparison.stored(family.leader).motif.alphabet, canvas)
    if more := len(family.members) - len(shown):
        lines.append(Text(f"... and {format_count(more, 'more motif')}", QUIET))
    return lines


def _is_set_in_most(runs: list[Run], name: str) -> bool:
    """Whether the user set this parameter in at least half of the runs."""
    return 2 * sum(name in run.chosen_parameters() for run in runs[:_RUNS_SAMPLED]) >= len(runs[:_RUNS_SAMPLED])


def render_overview(comparison: Comparison, width: int) -> list[Text]:
    lines = _render_runs(comparison, width) if comparison.runs else []
    counts = map(len, comparison.motifs[len(comparison.runs) :])
    rows = [[file, f"{count:,}"] for file, count in zip(comparison.files, counts, strict=True)]
    if rows:
        lines += [Text()] if lines else []
        lines += render_table([Column("File", max_width=100), Column("Motifs", right=True)], rows, width)
    return lines


def _render_runs(comparison: Comparison, width: int) -> list[Text]:
    """A column for each run where they fit, and otherwise a row."""
    runs = comparison.runs
    top_motifs = [motifs[0].motif if motifs else None for motifs in comparison.motifs[: len(runs)]]
    scores = [motif and motif.score for motif in top_motifs]

    def for_each_run(cell: Callable[[Run], Cell]) -> list[Cell]:
        return [cell(run) for run in runs]

    differing = comparison.differing_parameters()
    rows: dict[str, list[Cell]] = {
        "Run": for_each_run(lambda run: f"{run.id} {run.name}".strip()),
        "Algorithm": for_each_run(lambda run: run.algorithm),
        "Set": for_each_run(lambda run: run.set_name),
        "Status": for_each_run(lambda run: "" if run.status == "done" else render_status(run.status)),
        **{
            name.replace("_", "-"): [Text(blank_controls(format_value(value)), WARNING) for value in values]
            for name, values in differing.items()
        },
        "First motif": [
            colour_letters(blank_controls(motif.consensus), motif.alphabet) if motif else "-" for motif in top_motifs
        ],
        "E-value": for_each_run(lambda run: format_probability(run.log10_evalue)),
        "AUROC": [format_auroc(score.auroc, score.held_out) if score else "-" for score in scores],
        "Targets/controls": [
            f"{score.target_share:.0%} / {score.control_share:.0%}" if score else "-" for score in scores
        ],
        "MCC": for_each_run(lambda run: "" if run.correlation is None else format_decimal(run.correlation, 2)),
        "Motifs": for_each_run(lambda run: f"{run.motif_count:,}"),
        "Time": for_each_run(lambda run: "-" if run.seconds is None else format_duration(run.seconds)),
    }
    rows = {label: cells for label, cells in rows.items() if any(cells)}
    if 16 * (len(runs) + 1) <= width:
        columns = [Column("Run"), *(Column(str(title), max_width=40) for title in rows.pop("Run"))]
        lines = render_table(columns, [[Text(label, QUIET), *cells] for label, cells in rows.items()], width)
    else:
        swept = [name.replace("_", "-") for name in differing if name != "threads" and _is_set_in_most(runs, name)][:3]
        wanted = ["Run", "Status", "AUROC", "MCC", *swept, "Algorithm", "Set", "First motif", "E-value"]
        wanted = [label for label in wanted if len(set(map(str, rows.get(label, ())))) > 1 or label == "AUROC"]
        ranks = {label: rank for rank, label in enumerate(dict.fromkeys([*wanted, "First motif", "Algorithm", *rows]))}
        columns = [Column(label, max_width=24, priority=ranks[label]) for label in rows]
        lines = render_table(columns, list(zip(*rows.values(), strict=True)), width)
    return list(lines)
