"""The answers of the analyses."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from rich.text import Text

from motiftui.formats.motifs.jaspar import CREDIT
from motiftui.model.alphabet import parse_alphabet
from motiftui.model.sequences import offsets_of
from motiftui.project.documents import Document
from motiftui.project.results.scanning import Scan
from motiftui.stats.evaluation import MEASURES
from motiftui.units import format_count, format_probability
from motiftui.views.charts import render_histogram
from motiftui.views.matches import matches_page
from motiftui.views.motifs import render_evalue
from motiftui.views.text import (
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    LazyLines,
    fit_columns,
    flow_cells,
    format_decimal,
    render_facts,
    render_heading,
    render_table,
    render_table_heading,
    render_table_row,
    wrap_text,
)

_MOST_DRAWN = 20
_SCAN_COLUMNS = (
    Column("Motif", max_width=24),
    Column("Sequence", max_width=30),
    Column("Start", right=True),
    Column("End", right=True, priority=2),
    Column("Strand"),
    Column("Score", right=True, priority=1),
    Column("p-value", right=True),
    Column("q-value", right=True),
    Column("Site", max_width=100, min_width=30),
)


def scan_lines(scan: Scan, canvas: Canvas) -> LazyLines:
    firsts = offsets_of(np.array([len(each.sites) for each in scan.tables]))
    total = int(firsts[-1])

    def cells(line: int) -> list[Cell]:
        which = int(np.searchsorted(firsts, line, side="right")) - 1
        found, row = scan.tables[which], line - firsts[which]
        index, start, end, strand, pvalue = found.sites[row].tolist()
        score, qvalue = (float(values[row]) for values in found.figures.values())
        place = [found.names[index], f"{start + 1:,}", f"{end:,}", ("+" if strand > 0 else "-") * found.nucleic]
        chances = [format_probability(each).strip("-") for each in (pvalue, qvalue)]
        return [found.motif, *place, f"{score:.1f}", *chances, found.texts[row]]

    counts = [f"{each.motif}: {len(each.sites):,}" for each in scan.tables] if 1 < len(scan.tables) <= 12 else []
    head = flow_cells([Text(format_count(total, "site"), "bold"), *counts, *scan.notes[:1]], canvas.width)
    head += [line for note in scan.notes[1:3] for line in wrap_text(note, canvas.width, WARNING)]
    sample = np.concatenate(
        [np.linspace(0, total - 1, min(total, 300)).astype(int), firsts[1:][np.diff(firsts) > 0][:50] - 1]
    )
    widths = fit_columns(_SCAN_COLUMNS, [cells(line) for line in sample.tolist()], canvas.width)
    head += [render_table_heading(_SCAN_COLUMNS, widths)] if total else []
    return LazyLines(total, lambda page: [render_table_row(cells(line), _SCAN_COLUMNS, widths) for line in page], head)


def _matches(answers: list[Document], canvas: Canvas) -> list[Text]:
    lines: list[Text] = []
    for each in answers[:_MOST_DRAWN]:
        alphabet, title = parse_alphabet(each["alphabet"]), f"{each['motif']} {each['name']}"
        lines += [*matches_page(title, np.array(each["matrix"]), alphabet, each["matches"], canvas), Text()]
    rest = [
        [each["motif"], each["name"], ", ".join(match.get("name", match["id"]) for match in each["matches"][:3])]
        for each in answers[_MOST_DRAWN:]
    ]
    lines += render_table([Column("Motif"), Column("Name"), Column("Best matches")], rest, canvas.width) if rest else []
    jaspar = any(match.get("family") for each in answers for match in each["matches"])
    return lines + wrap_text(CREDIT * jaspar, canvas.width, QUIET)


def _enrichment(rows: list[Document], canvas: Canvas) -> Sequence[Text]:
    figures = [Column(title, right=True) for title in ("Targets", "Controls", "Fold", "E-value", "AUROC")]
    columns = [
        Column("Motif", priority=1),
        Column("Name", max_width=24),
        Column("Consensus", max_width=30, priority=2),
        *figures,
    ]
    cells: list[list[Cell]] = [
        [
            *(row["id"], row["name"], row["consensus"], f"{row['target_share']:.1%}", f"{row['control_share']:.1%}"),
            *(format_decimal(row["enrichment"], 1), render_evalue(row["log10_evalue"]), format_decimal(row["auroc"])),
        ]
        for row in rows
    ]
    return render_table(columns, cells, canvas.width)


def _centrality(rows: list[Document], canvas: Canvas) -> list[Text]:
    lines: list[Text] = []
    for row in rows[:3]:
        ticks = (f"{row['positions'][0]:,}", "centre", f"+{row['positions'][-1]:,}")
        lines.append(render_heading(f"{row['id']} {row['name']}: sites by position", canvas.width))
        lines += [*render_histogram(row["counts"], ticks, min(canvas.width, 130), min(canvas.height // 4, 8)), Text()]
    figures = [Column(title, right=True) for title in ("Sites", "Window", "Inside", "Expected", "E-value")]
    cells: list[list[Cell]] = [
        [
            *(row["id"], row["name"], *(f"{row[key]:,.0f}" for key in ("sites", "window", "inside", "expected"))),
            render_evalue(row["log10_evalue"]),
        ]
        for row in rows
    ]
    listed = list(render_table([Column("Motif"), Column("Name", max_width=30), *figures], cells, canvas.width))
    return [*listed, Text(), *lines] if len(rows) <= 3 else lines + listed


def _spacing(answer: Document, canvas: Canvas) -> list[Text]:
    first, second = (f"{answer[key]['motif']} {answer[key]['name']}" for key in ("first", "second"))
    about = f"Of {format_count(answer['anchors'], 'sequence')} with {first}, {answer['pairs']:,} have {second} nearby."
    lines = wrap_text(about, canvas.width)
    if not answer["pairs"]:
        return lines
    columns = [
        Column("Side"),
        Column("Strand"),
        *(Column(title, right=True) for title in ("Gap", "Pairs", "Expected", "p-value")),
    ]
    cells: list[list[Cell]] = [
        [
            gap["side"],
            gap["strand"],
            str(gap["gap"]),
            f"{gap['count']:,}",
            format_decimal(gap["expected"], 1),
            render_evalue(gap["log10_pvalue"]),
        ]
        for gap in answer["gaps"]
    ]
    lines += [Text(), *render_table(columns, cells, canvas.width)]
    sides = {(each["strand"], each["side"]): each["counts"] for each in answer["arrangements"]}
    for strand in dict.fromkeys(strand for strand, _ in sides):
        counts = [*sides[strand, "upstream"][::-1], 0, *sides[strand, "downstream"]]
        ticks = (f"{len(counts) // 2 - 1} upstream", "first motif", f"{len(counts) // 2 - 1} downstream")
        lines += [Text(), render_heading(f"Pairs by gap, on the {strand} strand", canvas.width)]
        lines += render_histogram(counts, ticks, min(canvas.width, 130), min(canvas.height // 5, 8))
    return lines


def _evaluation(answer: Document, canvas: Canvas) -> list[Text]:
    lines = [
        render_heading(
            f"Run {answer['id']}'s first motif against {format_count(answer['true_sites'], 'true site')}", canvas.width
        )
    ]
    counts = {
        "Letters": ", ".join(f"{answer[key]:,} {key}" for key in ("tp", "fp", "fn", "tn")),
        "Sites": f"{answer['site_tp']:,} found, {answer['site_fn']:,} missed, {answer['site_fp']:,} false",
    }
    lines += render_facts(
        {label: format_decimal(answer[name]) for name, label in MEASURES.items()} | counts, canvas.width
    )
    if len(answer["motifs"]) < 2:
        return lines
    shown = {"MCC": "correlation", "Recall": "recall", "Precision": "precision", "Site recall": "site_recall"}
    columns = [
        Column("Motif", right=True),
        Column("Consensus", max_width=30),
        *(Column(title, right=True) for title in shown),
    ]
    cells = [
        [str(each["rank"]), each["consensus"], *(format_decimal(each[key]) for key in shown.values())]
        for each in answer["motifs"]
    ]
    return [*lines, Text(), *render_table(columns, cells, canvas.width)]


ANSWER_VIEWS: dict[str, Callable[[Any, Canvas], Sequence[Text]]] = {
    "identify": _matches,
    "enrich": _enrichment,
    "central": _centrality,
    "spacing": _spacing,
    "similar": _matches,
    "evaluate": _evaluation,
}
