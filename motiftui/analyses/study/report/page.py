"""The report's page."""

from collections.abc import Mapping

from motiftui.analyses.study.findings import describe_arrangement, describe_findings, describe_size, describe_source
from motiftui.analyses.study.methods import describe_methods
from motiftui.analyses.study.report.figures import draw_family_plots, draw_gaps
from motiftui.analyses.study.result import VERDICTS, Result
from motiftui.reports.findings import name_briefly
from motiftui.reports.html import render_page
from motiftui.reports.svg import embed_svg


def render_study(result: Result, heat_map: str | None, files: Mapping[str, str]) -> str:
    """`files` are the names of those beside it, with what each holds."""
    return render_page(
        "study.html",
        *(name_briefly, describe_size, describe_source, describe_arrangement, draw_family_plots, draw_gaps),
        study=result,
        findings=describe_findings(result),
        methods=describe_methods(result),
        leads=[(each, next(iter(each.findings), None)) for each in result.sets],
        heat_map=heat_map and {"uri": embed_svg(heat_map)},
        files=files,
        verdicts=VERDICTS,
    )
