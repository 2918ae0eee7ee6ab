"""Motifs over those of past runs that resemble them."""

from functools import partial

from rich.text import Text

from motiftui.analyses.similar import export
from motiftui.analyses.similar.result import Result
from motiftui.project.project import Project
from motiftui.views.matches import build_match_tabs, render_queries
from motiftui.views.parts.text import (
    Canvas,
)
from motiftui.views.sheets.sheet import Tab


def render(result: Result, canvas: Canvas) -> list[Text]:
    return render_queries([(each.query, each.matches) for each in result.queries], canvas)


def list_tabs(result: Result, project: Project) -> list[Tab]:
    queries = [(each.query, each.matches) for each in result.queries]
    shown = ("motif", "id", "similarity", "set", "algorithm", "consensus", "strand")
    return build_match_tabs(export.table(result), shown, queries, partial(render, result))
