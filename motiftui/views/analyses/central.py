"""Motifs ranked by their central enrichment."""

from functools import partial

from rich.text import Text

from motiftui.analyses.central import export
from motiftui.analyses.central.result import Centrality, Result
from motiftui.project.project import Project
from motiftui.stats.significance import take_significant
from motiftui.views.motifs import render_beside_logo, render_evalue
from motiftui.views.parts.blocks import render_notes
from motiftui.views.parts.charts import CURVE, render_distribution
from motiftui.views.parts.text import (
    ACCENT,
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    render_heading,
    render_table,
)
from motiftui.views.sheets.sheet import MOST_MARKED, Sheet, SitesOf, Tab, list_notes


def render(result: Result, canvas: Canvas) -> list[Text]:
    charts: list[Text] = []
    for row in result.rows[:3]:
        charts.append(render_heading(f"{result.motifs[row.index].label} {row.name}: sites by position", canvas.width))
        charts += [*render_positions(row, canvas.width, min(max(canvas.height // 3, 4), 10) + 3), Text()]
    figures = [Column(title, right=True) for title in ("Sites", "Window", "Inside", "Expected", "E-value")]
    cells: list[list[Cell]] = []
    for row in result.rows:
        counts = [f"{count:,.0f}" for count in (row.sites, row.window, row.inside, row.expected)]
        cells.append([result.motifs[row.index].label, row.name, *counts, render_evalue(row.log10_evalue)])
    table = list(render_table([Column("Motif"), Column("Name", max_width=30), *figures], cells, canvas.width))
    notes = render_notes(result.notes, canvas.width)
    return [*notes, *table, Text(), *charts] if len(result.rows) <= 3 else notes + charts + table


def list_tabs(result: Result, project: Project) -> list[Tab]:
    def preview(index: int, canvas: Canvas) -> list[Text]:
        row = result.rows[index]
        return render_beside_logo(result.motifs[row.index].motif, partial(render_positions, row), canvas)

    def open_sites(index: int) -> SitesOf:
        central = [result.motifs[row.index] for row in take_significant(result.rows[:MOST_MARKED])]
        return SitesOf(result.motifs[result.rows[index].index], central)

    shown = ("name", "log10_evalue", "enrichment", "sites", "window", "inside", "id", "consensus", "expected")
    sheet = Sheet("Motifs", export.table(result), shown, preview, open_sites)
    return [sheet, *list_notes(result.notes)]


def render_positions(row: Centrality, width: int, height: int) -> list[Text]:
    key = Text.assemble(("█", ACCENT), (" sites  ", QUIET), (CURVE, WARNING), (" expected", QUIET))
    title = Text.assemble(("position from the centre  " if width > 45 else "from the centre  ", QUIET), key)
    return render_distribution(row.counts, row.positions, title, min(width, 130), height, row.curve)
