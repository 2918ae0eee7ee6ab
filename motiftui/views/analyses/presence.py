"""The table of sequences by motifs, for as many of the commonest motifs as fit."""

from dataclasses import replace
from functools import partial

import numpy as np
from rich.text import Text

from motiftui.analyses.presence import export
from motiftui.analyses.presence.export import headline
from motiftui.analyses.presence.result import Result
from motiftui.project.project import Project
from motiftui.views.parts.blocks import render_long_table
from motiftui.views.parts.text import (
    QUIET,
    Canvas,
    Cell,
    Column,
    LazyLines,
    blank_controls,
    wrap_text,
)
from motiftui.views.sheets.sheet import Panel, Tab
from motiftui.views.sheets.sites import build_site_sheet, name_motif

_NAME_WIDTH, _CELL_WIDTH = 24, 16
_NAMES_MEASURED = 300


def render(result: Result, canvas: Canvas) -> LazyLines:
    totals, cells = result.sequences_with_each, result.cells
    name_width = min(max(map(len, ["Sequences", *result.names[:_NAMES_MEASURED]])), _NAME_WIDTH)
    room = max((canvas.width - name_width) // (_CELL_WIDTH + 2), 1)
    shown = np.sort(np.argsort(-totals, kind="stable")[:room]).tolist()
    cell_width = min(max((canvas.width - name_width) // len(shown) - 2, _CELL_WIDTH), 2 * _CELL_WIDTH)
    columns = [Column("Sequence", max_width=_NAME_WIDTH)]
    columns += [Column(blank_controls(result.labels[index])[:cell_width], max_width=cell_width) for index in shown]

    def describe(cell: int) -> Cell:
        if cell < 0:
            return Text(".", QUIET)
        score = f" {cells.scores[cell]:4.1f}" if np.isfinite(cells.scores[cell]) else ""
        place = f" @{cells.best['start'][cell] + 1}{'+' if cells.best['strand'][cell] > 0 else '-'}"
        return Text.assemble((f"{cells.counts[cell]}x", "bold"), score, (place, QUIET))

    summary: list[list[Cell]] = [["", *(result.motifs[index].name for index in shown)]] if result.motifs else []
    summary.append(["Sequences", *(f"{totals[index]:,} ({totals[index] / len(result.names):.0%})" for index in shown)])

    def list_cells(line: int) -> list[Cell]:
        if (index := line - len(summary)) < 0:
            return summary[line]
        return [result.names[index], *map(describe, result.rows(index, index + 1)[0, shown].tolist())]

    notes = [*result.notes, "A cell has the number of sites, then the best one's score, start and strand."]
    if len(shown) < len(totals):
        notes.append(f"These are the {len(shown)} commonest of {len(totals):,} motifs; the saved table has them all.")
    head = wrap_text(headline(result), canvas.width, "bold") + wrap_text(" ".join(notes), canvas.width, QUIET)
    count = len(summary) + len(result.names)
    return render_long_table([*head, Text()], columns, count, list_cells, canvas.width, range(len(summary)))


def list_tabs(result: Result, project: Project) -> list[Tab]:
    names, cells = list(map(name_motif, result.motifs)) or result.labels, result.cells
    sheet = build_site_sheet(
        project, "Best sites", export.table(result), result.set_id, cells.best, cells.motifs, names
    )
    shown = ("sequence", "name", "count", "score", "start", "strand", "log10_pvalue")
    return [replace(sheet, shown=shown), Panel("By sequence", partial(render, result))]
