"""Motifs over their matches in a database."""

from functools import partial

from rich.text import Text

from motiftui.analyses.identify import export
from motiftui.analyses.identify.result import Result
from motiftui.formats.motifs.jaspar import CREDIT
from motiftui.project.project import Project
from motiftui.views.matches import build_match_tabs, render_queries
from motiftui.views.parts.text import QUIET, Canvas, wrap_text
from motiftui.views.sheets.sheet import Tab


def render(result: Result, canvas: Canvas) -> list[Text]:
    namings = [each.naming for each in result.queries]
    lines = render_queries([(each.query, each.matches) for each in result.queries], canvas, namings)
    from_jaspar = any(match.taxon for each in result.queries for match in each.matches)  # only it has groups
    return lines + wrap_text(CREDIT if from_jaspar else "", canvas.width, QUIET)


def list_tabs(result: Result, project: Project) -> list[Tab]:
    queries = [(each.query, each.matches) for each in result.queries]
    shown = ("motif", "name", "log10_pvalue", "similarity", "id", "family", "factor", "log10_evalue", "strand")
    return build_match_tabs(export.table(result), shown, queries, partial(render, result))
