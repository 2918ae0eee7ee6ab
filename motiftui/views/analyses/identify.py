"""Motifs over their matches in a database."""

from rich.text import Text

from motiftui.analyses.identify.result import Result
from motiftui.formats.motifs.jaspar import CREDIT
from motiftui.views.matches import render_queries
from motiftui.views.text import (
    QUIET,
    Canvas,
    wrap_text,
)


def render(result: Result, canvas: Canvas) -> list[Text]:
    lines = render_queries([(each.query, each.matches) for each in result.queries], canvas)
    from_jaspar = any(match.family for each in result.queries for match in each.matches)  # only it names families
    return lines + wrap_text(CREDIT if from_jaspar else "", canvas.width, QUIET)
