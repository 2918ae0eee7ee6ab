"""Motifs over those of past runs that resemble them."""

from functools import partial

from rich.text import Text

from motiftui.analyses.similar import export
from motiftui.analyses.similar.result import Result
from motiftui.project.project import Project
from motiftui.views.matches import render_match, render_queries
from motiftui.views.parts.text import (
    Canvas,
)
from motiftui.views.sheets.sheet import Panel, Sheet, Tab


def render(result: Result, canvas: Canvas) -> list[Text]:
    return render_queries([(each.query, each.matches) for each in result.queries], canvas)


def list_tabs(result: Result, project: Project) -> list[Tab]:
    pairs = [(each.query, match) for each in result.queries for match in each.matches]
    shown = ("motif", "id", "similarity", "set", "algorithm", "consensus", "strand")
    sheet = Sheet("Matches", export.table(result), shown, lambda row, canvas: render_match(*pairs[row], canvas))
    return [sheet, Panel("By motif", partial(render, result))]
