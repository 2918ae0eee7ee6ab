"""The table of sequences by motifs, for as many of the commonest motifs as fit."""

from dataclasses import replace

import numpy as np
from rich.text import Text

from motiftui.analyses.presence import export
from motiftui.analyses.presence.export import headline
from motiftui.analyses.presence.result import Result
from motiftui.formats.writing.documents import strand_sign
from motiftui.model.results.table import Table, TableColumn
from motiftui.project.project import Project
from motiftui.units import blank_controls
from motiftui.views.parts.blocks import render_long_table
from motiftui.views.parts.text import QUIET, Canvas, Cell, Column, LazyLines, wrap_text
from motiftui.views.sheets.marks import Marks
from motiftui.views.sheets.sheet import Tab, list_notes
from motiftui.views.sheets.sites import build_sequence_sheet, build_site_sheet, name_motif

_NAME_WIDTH, _CELL_WIDTH = 24, 16
_NAMES_MEASURED = 300
_MOST_COUNTED = 12  # motifs that have a column in the app


def render(result: Result, canvas: Canvas) -> LazyLines:
    totals, cells = result.sequences_with_each, result.cells
    name_width = min(max(map(len, ["Sequences", *result.names[:_NAMES_MEASURED]])), _NAME_WIDTH)
    room = max((canvas.width - name_width) // (_CELL_WIDTH + 2), 1)
    shown = _find_commonest(result, room)
    cell_width = min(max((canvas.width - name_width) // len(shown) - 2, _CELL_WIDTH), 2 * _CELL_WIDTH)
    columns = [Column("Sequence", max_width=_NAME_WIDTH)]
    columns += [Column(blank_controls(result.labels[index])[:cell_width], max_width=cell_width) for index in shown]

    def describe(cell: int) -> Cell:
        if cell < 0:
            return Text(".", QUIET)
        score = f" {cells.scores[cell]:4.1f}" if np.isfinite(cells.scores[cell]) else ""
        place = f" @{cells.best['start'][cell] + 1}{strand_sign(cells.best['strand'][cell])}"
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
    columns = [TableColumn("sequence", "Sequence", "text", result.names)]
    for motif in _find_commonest(result, _MOST_COUNTED):
        counts, own = np.zeros(len(result.names), int), cells.motifs == motif
        counts[cells.best["sequence"][own]] = cells.counts[own]
        columns.append(TableColumn(f"{result.labels[motif]}_count", names[motif], "count", counts))
    by_sequence = build_sequence_sheet(
        Table(columns), (), result.lengths, lambda: Marks(cells.best, cells.motifs, names)
    )
    return [replace(sheet, shown=shown), by_sequence, *list_notes(result.notes)]


def _find_commonest(result: Result, count: int) -> list[int]:
    """In the order that they were given."""
    return np.sort(np.argsort(-result.sequences_with_each, kind="stable")[:count]).tolist()
