"""Motifs over their matches in a database."""

from rich.text import Text

from motiftui.analyses.identify.result import Result
from motiftui.formats.motifs.jaspar import CREDIT
from motiftui.views.matches import render_naming, render_queries
from motiftui.views.text import QUIET, Canvas, wrap_text


def render(result: Result, canvas: Canvas) -> list[Text]:
    verdicts = [render_naming(each.naming, each.query.motif.seeded) for each in result.queries]
    lines = render_queries([(each.query, each.matches) for each in result.queries], canvas, verdicts)
    from_jaspar = any(match.taxon for each in result.queries for match in each.matches)  # only it has groups
    return lines + wrap_text(CREDIT if from_jaspar else "", canvas.width, QUIET)
