"""Predicted scores: the best sequence drawn, then all of them from the highest."""

from functools import partial

import numpy as np
from rich.text import Text

from motiftui.analyses.predict.export import headline, table
from motiftui.analyses.predict.result import Result
from motiftui.project.project import Project
from motiftui.units import blank_controls
from motiftui.views.contributions import render_contributions
from motiftui.views.parts.blocks import render_long_table, render_notes
from motiftui.views.parts.scatter import render_scatter
from motiftui.views.parts.text import (
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    LazyLines,
    flow_cells,
    label_value,
    wrap_text,
)
from motiftui.views.sheets.sheet import Panel, Sheet, Tab, list_notes

_PLOTTED = 2000
_DRAWN = 3  # of sequences that were explained on request


def render(result: Result, canvas: Canvas) -> LazyLines:
    ranking = result.ranking
    columns = [Column("Sequence", max_width=40), Column(result.unit.capitalize() or "Predicted", right=True)]
    figures = [result.scores]
    if result.measured is not None:
        columns.append(Column("Measured", right=True))
        figures.append(result.measured)

    def cells(rank: int) -> list[Cell]:
        return [result.names[ranking[rank]], *(_format_score(each[ranking[rank]]) for each in figures)]

    head = wrap_text(headline(result), canvas.width, "bold") + render_notes(result.notes, canvas.width, WARNING)
    if result.pearson is not None:
        head += [Text(), *_render_fit(result, canvas)]
    for row in ranking[: _DRAWN if result.explained else 1]:
        if result.explanations.take(row):
            head += [Text(), *render_row(result, row, canvas)]
    return render_long_table([*head, Text()], columns, len(ranking), cells, canvas.width)


def list_tabs(result: Result, project: Project) -> list[Tab]:
    def open_row(row: int) -> Panel:
        return Panel("Contributions", partial(render_row, result, row))

    def render_fit(canvas: Canvas) -> list[Text]:
        return [*wrap_text(headline(result), canvas.width, "bold"), *_render_fit(result, canvas)]

    sheet = Sheet(
        "Scores", table(result), (), partial(render_row, result, whole=False), open_row, result.ranking.tolist()
    )
    fit = [] if result.pearson is None else [Panel("Against measured", render_fit)]
    return [sheet, *fit, *list_notes(result.notes)]


def _render_fit(result: Result, canvas: Canvas) -> list[Text]:
    points = np.array([result.scores, result.measured])
    points = points[:, np.isfinite(points).all(axis=0)]
    predicted, measured = points[:, :: points.shape[1] // _PLOTTED + 1]
    return render_scatter(predicted, measured, ("predicted", "measured"), canvas)


def render_row(result: Result, row: int, canvas: Canvas, whole: bool = True) -> list[Text]:
    """One sequence's contributions and, if they were asked for, the effects of its changes."""
    score = label_value("score", f"{_format_score(result.scores[row])} {result.unit}".strip())
    caption: list[Cell] = [Text(blank_controls(result.names[row]), "bold"), score]
    if not (found := result.explanations.take(row)):
        hint = "Only the highest scores are drawn. To draw all, press r and set explain to yes."
        return flow_cells(caption, canvas.width) + wrap_text(hint, canvas.width, QUIET)
    lines = flow_cells([*caption, Text("each letter's contribution", QUIET)], canvas.width)
    return lines + render_contributions(*found, result.alphabet, canvas.shorten(len(lines)), result.explained, whole)


def _format_score(score: float) -> str:
    if not np.isfinite(score):
        return ""
    return f"{score:,.0f}" if abs(score) >= 1000 else f"{score:#.4g}"
