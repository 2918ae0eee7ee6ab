"""Self-contained HTML reports. They hold no scripts and fetch nothing."""

import base64
from collections.abc import Sequence
from typing import Any

import jinja2
import numpy as np

from motiftui.logos.figure import MOST_LOGOS, Panel, draw_logos
from motiftui.logos.geometry import letter_colours
from motiftui.model.matrices import reverse_complement
from motiftui.model.motif import Motif
from motiftui.model.report import Member, RunReport
from motiftui.reports.methods import describe_methods
from motiftui.units import format_count, format_duration, format_probability, format_scalars, format_value

_MOST_LISTED = 500  # motifs in a table
_MOST_SITES = 20
_MOST_MEMBERS = 8  # logos in one family
_BINS = 20


def run_html(report: RunReport) -> str:
    return _render("run.html", run=report)


def comparison_html(reports: Sequence[RunReport], families: Sequence[Sequence[Member]]) -> str:
    runs = {report.id: report for report in reports}
    names = dict.fromkeys(name for report in reports for name in report.parameters)
    differing = [name for name in names if len({format_value(report.parameters.get(name)) for report in reports}) > 1]
    return _render("comparison.html", runs=runs, families=families, differing=differing)


def _render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("motiftui.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for formatter in (format_count, format_duration, format_probability, format_value):
        environment.filters[formatter.__name__] = formatter
    environment.globals.update(
        letter_colours=letter_colours,
        format_scalars=format_scalars,
        draw_logo=_draw_logo,
        describe_methods=describe_methods,
        bin_positions=_bin_positions,
        count_sequences=_count_sequences,
        most_logos=MOST_LOGOS,
        most_listed=_MOST_LISTED,
        most_sites=_MOST_SITES,
        most_members=_MOST_MEMBERS,
    )
    return environment.get_template(template).render(values)


def _draw_logo(motif: Motif, strand: int = 1, offset: int = 0, span: int = 0) -> str:
    matrix = motif.matrix if strand > 0 else reverse_complement(motif.matrix)
    gap = None if span else motif.oriented_gap(strand < 0)  # logos that are lined up keep every column
    drawing = draw_logos([Panel(matrix, motif.alphabet, offset=offset, gap=gap)], "svg", span)
    return "data:image/svg+xml;base64," + base64.b64encode(drawing).decode()


def _count_sequences(motif: Motif) -> int:
    return len(np.unique(motif.sites["sequence"]))


def _bin_positions(report: RunReport, motif: Motif) -> list[int]:
    """Counts of sites from the start to the end of their sequences, each taken as equally long."""
    sites = motif.sites
    starts = np.asarray(report.lengths)[sites["sequence"]] - (sites["end"] - sites["start"]) + 1
    return np.histogram((sites["start"] + 0.5) / starts, _BINS, (0, 1))[0].tolist()
