"""Motifs over those of past runs that resemble them."""

from rich.text import Text

from motiftui.analyses.similar.result import Result
from motiftui.views.matches import render_queries
from motiftui.views.text import (
    Canvas,
)


def render(result: Result, canvas: Canvas) -> list[Text]:
    return render_queries([(each.query, each.matches) for each in result.queries], canvas)
