"""Motifs ranked by their central enrichment."""

from rich.text import Text

from motiftui.analyses.central.result import Result
from motiftui.views.charts import CURVE, render_histogram
from motiftui.views.motifs import render_evalue
from motiftui.views.text import (
    ACCENT,
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    render_heading,
    render_table,
    wrap_text,
)


def render(result: Result, canvas: Canvas) -> list[Text]:
    charts: list[Text] = []
    for row in result.rows[:3]:
        ticks = (f"{row.positions[0]:,}", "centre", f"+{row.positions[-1]:,}")
        charts.append(render_heading(f"{result.motifs[row.index].label} {row.name}: sites by position", canvas.width))
        height = min(max(canvas.height // 3, 4), 10)
        charts += render_histogram(row.counts, ticks, min(canvas.width, 130), height, row.curve)
        charts += [Text.assemble(("█", ACCENT), (" sites  ", QUIET), (CURVE, WARNING), (" expected", QUIET)), Text()]
    figures = [Column(title, right=True) for title in ("Sites", "Window", "Inside", "Expected", "E-value")]
    cells: list[list[Cell]] = []
    for row in result.rows:
        counts = [f"{count:,.0f}" for count in (row.sites, row.window, row.inside, row.expected)]
        cells.append([result.motifs[row.index].label, row.name, *counts, render_evalue(row.log10_evalue)])
    table = list(render_table([Column("Motif"), Column("Name", max_width=30), *figures], cells, canvas.width))
    notes = [line for note in result.notes for line in wrap_text(note, canvas.width, QUIET)]
    return [*notes, *table, Text(), *charts] if len(result.rows) <= 3 else notes + charts + table
