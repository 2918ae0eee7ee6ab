"""Self-contained HTML reports. They hold no scripts and fetch nothing."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import jinja2
import numpy as np

from motiftui.algorithms.affinity.account import Account
from motiftui.algorithms.affinity.details import MotifDetails
from motiftui.logos.geometry import letter_colours
from motiftui.model.motif import Motif
from motiftui.model.results.report import Member, RunReport
from motiftui.model.run_labels import label_runs
from motiftui.reports.findings import describe_agreement, describe_run, describe_skill, is_doubtful
from motiftui.reports.logos import draw_logo, draw_small_logo
from motiftui.reports.methods import describe_methods
from motiftui.reports.plots import draw_positions, draw_predictions
from motiftui.stats.significance import is_significant
from motiftui.units import format_count, format_duration, format_probability, format_scalars, format_value

_LIMITS = {
    "most_listed": 500,  # motifs in a table
    "most_logos": 20,
    "most_sites": 20,
    "most_members": 8,  # logos in one family
    "most_columns": 6,  # runs, beyond which a table names them in one column
}


def run_html(report: RunReport) -> str:
    account = Account.from_details(report.result.details)
    findings = [*describe_run(report), *([describe_skill(account)] if account else [])]
    return render_page("run.html", _read_effect, _count_sequences, run=report, findings=findings, account=account)


def comparison_html(
    reports: Sequence[RunReport], families: Sequence[Sequence[Member]], differing: Sequence[str]
) -> str:
    """`differing` are the parameters to list for each run."""
    runs = {report.id: report for report in reports}
    labels = label_runs(reports)
    return render_page(
        "comparison.html",
        runs=runs,
        labels=labels,
        set_names=list(dict.fromkeys(report.set_name for report in reports if report.set_name)),
        families=families,
        differing=differing,
        findings=describe_agreement(runs, labels, families),
    )


def render_page(template: str, *functions: Callable[..., Any], **values: Any) -> str:
    """The template calls the `functions` by their own names."""
    return _make_environment().get_template(template).render(_name_functions(*functions) | values)


def _name_functions(*functions: Callable[..., Any]) -> dict[str, Any]:
    return {function.__name__.lstrip("_"): function for function in functions}


@cache
def _make_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("motiftui.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(_name_functions(format_count, format_duration, format_probability, format_value))
    environment.tests.update(significant=is_significant, doubtful=is_doubtful)
    drawings = letter_colours, draw_logo, draw_small_logo, draw_positions, draw_predictions
    environment.globals.update(_LIMITS | _name_functions(*drawings, format_scalars, describe_methods))
    return environment


def _read_effect(motif: Motif) -> float:
    return MotifDetails.from_json(motif.details).effect


def _count_sequences(motif: Motif) -> int:
    return len(np.unique(motif.sites["sequence"]))
