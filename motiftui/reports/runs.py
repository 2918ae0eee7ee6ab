"""A project's runs and comparisons as files."""

from collections.abc import Iterator

from motiftui.formats.documents import dumps
from motiftui.project.documents.runs import comparison_document, run_document
from motiftui.project.exports import list_families, load_report
from motiftui.project.project import Project
from motiftui.project.results.compare import compare
from motiftui.project.results.runs import Run
from motiftui.reports.export import EXPORTERS, find_exporter

FORMATS = {name: exporter.description for name, exporter in EXPORTERS.items()} | {"json": "Everything, for scripts"}
COMPARISON_FORMATS = {format: FORMATS[format] for format in ("html", "json")}


def export_run(project: Project, run: Run, format: str, rank: int | None = None) -> Iterator[bytes]:
    """With a rank, that motif alone, except in the formats that cover a whole run."""
    run.check_ended()
    if format == "json":
        return iter([dumps(run_document(project, run)).encode()])
    exporter = find_exporter(format)
    return exporter.write(load_report(project, run, exporter.needs_site_texts, None if exporter.whole_run else rank))


def export_comparison(project: Project, runs: list[Run], format: str = "html") -> Iterator[bytes]:
    from motiftui.reports.html import comparison_html  # matplotlib is slow to import

    comparison = compare(project, runs)
    if format == "json":
        return iter([dumps(comparison_document(comparison)).encode()])
    reports = [load_report(project, run) for run in comparison.runs]
    return iter([comparison_html(reports, list_families(comparison)).encode()])
