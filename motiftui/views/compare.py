"""Runs side by side, and the families of their motifs."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from rich.text import Text

from motiftui.logos.terminal import coloured
from motiftui.project.results.compare import Comparison
from motiftui.project.results.runs import Run
from motiftui.stats.similarity import Family
from motiftui.units import counted, duration, probability
from motiftui.views.motifs import SEEN, aligned_logos, auroc_text, likeness, oriented
from motiftui.views.runs import status_text
from motiftui.views.text import (
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    figure,
    fixed,
    flowed,
    paragraph,
    printable,
    table,
    value_text,
)

_MOST_COLUMNS = 6  # of runs, in the list of families
_MOST_LOGOS = 12
_RUNS_SAMPLED = 50


def family_columns(comparison: Comparison) -> list[Column]:
    each_run = [
        Column(f"{run.id} {run.algorithm}", most=13, priority=place) for place, run in enumerate(comparison.runs)
    ]
    agreeing = each_run if len(each_run) <= _MOST_COLUMNS else [Column("Methods", most=40)]
    return [
        Column("Family", most=30, least=22),
        Column("Like", most=12, priority=1),
        Column("Runs", right=True),
        *agreeing,
    ]


def family_row(comparison: Comparison, family: Family) -> list[Cell]:
    leader, runs = comparison.stored(family.leader), comparison.runs
    agreeing: list[Cell] = [", ".join(dict.fromkeys(runs[index].algorithm for index in family.runs))]
    if len(runs) <= _MOST_COLUMNS:
        ranks = [sorted(each.index + 1 for each in family.members if each.run == run) for run in range(len(runs))]
        agreeing = [f"motif {', '.join(map(str, found))}" if found else Text("-", QUIET) for found in ranks]
    consensus = coloured(printable(leader.motif.consensus), leader.motif.alphabet)
    return [consensus, likeness(leader) if leader.factor else "", f"{len(family.runs)} of {len(runs)}", *agreeing]


def shown_overlaps(comparison: Comparison, family: Family) -> list[float | None]:
    return comparison.overlaps(family.members[:_MOST_LOGOS], roughly=True)


def family_lines(
    comparison: Comparison, family: Family, canvas: Canvas, overlaps: Sequence[float | None]
) -> list[Text]:
    """The members' logos, turned and shifted to line up with the leader's. `overlaps` may be empty."""
    shown, members = family.members[:_MOST_LOGOS], []
    for member, overlap in zip_longest(shown, overlaps):
        stored, run = comparison.stored(member), comparison.runs[member.run]
        score, leads = stored.motif.score, member is family.leader
        parts: list[Cell] = [
            Text(printable(f"{stored.label} {run.name or run.algorithm}"), "bold"),
            "reversed" * (member.strand < 0),
            "" if leads else figure("similarity", fixed(member.similarity, 2)),
            counted(stored.site_count, "site") + ("" if leads or overlap is None else f", {overlap:.0%} shared"),
            figure("AUROC", auroc_text(score.auroc, score.held_out).strip()) if score else "",
            figure("E", probability(stored.motif.log10_evalue)) if leads or canvas.width > 90 else "",
            Text(score.flag, WARNING) if score and score.flag else "",
        ]
        members.append((flowed(parts, canvas.width), oriented(stored.motif, member.strand < 0), member.offset))
    lines = aligned_logos(members, comparison.stored(family.leader).motif.alphabet, canvas)
    if more := len(family.members) - len(shown):
        lines.append(Text(f"... and {counted(more, 'more motif')}", QUIET))
    return lines


def _chosen_in_most(runs: list[Run], name: str) -> bool:
    return 2 * sum(name in run.chosen_parameters() for run in runs[:_RUNS_SAMPLED]) >= len(runs[:_RUNS_SAMPLED])


def overview_lines(comparison: Comparison, width: int) -> list[Text]:
    """A column for each run where they fit, and otherwise a row."""
    runs = comparison.runs
    firsts = [motifs[0].motif if motifs else None for motifs in comparison.motifs]
    scores = [motif and motif.score for motif in firsts]

    def each(cell: Callable[[Run], Cell]) -> list[Cell]:
        return [cell(run) for run in runs]

    differing = comparison.differing()
    rows: dict[str, list[Cell]] = {
        "Run": each(lambda run: f"{run.id} {run.name}".strip()),
        "Algorithm": each(lambda run: run.algorithm),
        "Set": each(lambda run: run.set_name),
        "Status": each(lambda run: "" if run.status == "done" else status_text(run.status)),
        **{
            name.replace("_", "-"): [Text(printable(value_text(value)), WARNING) for value in values]
            for name, values in differing.items()
        },
        "First motif": [coloured(printable(motif.consensus), motif.alphabet) if motif else "-" for motif in firsts],
        "E-value": each(lambda run: probability(run.log10_evalue)),
        "AUROC": [auroc_text(score.auroc, score.held_out).strip() if score else "-" for score in scores],
        "Targets/controls": [
            f"{score.target_share:.0%} / {score.control_share:.0%}" if score else "-" for score in scores
        ],
        "MCC": each(lambda run: "" if run.correlation is None else fixed(run.correlation, 2)),
        "Motifs": each(lambda run: f"{run.motif_count:,}"),
        "Time": each(lambda run: "-" if run.seconds is None else duration(run.seconds)),
    }
    rows = {label: cells for label, cells in rows.items() if any(cells)}
    if 16 * (len(runs) + 1) <= width:
        columns = [Column("Run"), *(Column(str(title), most=40) for title in rows.pop("Run"))]
        lines = table(columns, [[Text(label, QUIET), *cells] for label, cells in rows.items()], width)
    else:
        swept = [name.replace("_", "-") for name in differing if name != "threads" and _chosen_in_most(runs, name)][:3]
        wanted = ["Run", "Status", "AUROC", "MCC", *swept, "Algorithm", "Set", "First motif", "E-value"]
        wanted = [label for label in wanted if len(set(map(str, rows.get(label, ())))) > 1 or label == "AUROC"]
        ranks = {label: rank for rank, label in enumerate(dict.fromkeys([*wanted, "First motif", "Algorithm", *rows]))}
        columns = [Column(label, most=24, priority=ranks[label]) for label in rows]
        lines = table(columns, list(zip(*rows.values(), strict=True)), width)
    return [*lines, *paragraph(SEEN * any(score and not score.held_out for score in scores), width, QUIET)]
