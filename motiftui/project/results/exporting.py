"""A project's runs and comparisons as files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from motiftui.formats.motifs.writers import motif_id
from motiftui.formats.writing.documents import dumps
from motiftui.model.motif import Result
from motiftui.model.results.report import RunReport
from motiftui.project.documents.runs import comparison_document, run_document
from motiftui.project.project import Project
from motiftui.project.results.compare import compare
from motiftui.project.results.reporting import list_families, load_report
from motiftui.project.results.runs import Run
from motiftui.reports.export import EXPORTERS, find_exporter

FORMATS = {
    **{name: exporter.description for name, exporter in EXPORTERS.items()},
    "json": "Everything, for scripts",
    "db": "A small project, to share",
}
COMPARISON_FORMATS = {format: FORMATS[format] for format in ("html", "json")}


Choice = tuple[Run, int | None]  # a run, and the rank of one of its motifs or None for all


def export_run(project: Project, run: Run, format: str, rank: int | None = None) -> Iterator[bytes]:
    return export_runs(project, [(run, rank)], format)


def export_runs(project: Project, chosen: Sequence[Choice], format: str) -> Iterator[bytes]:
    """Into one file. A rank is ignored by the formats that cover a whole run."""
    runs = list({run.id: run for run, _ in chosen}.values())
    if len(runs) > 1 and format in COMPARISON_FORMATS:
        return export_comparison(project, runs, format)
    for run in runs:
        run.check_ended()
    if format == "db":
        return project.runs.extract(runs)
    if format == "json":
        return iter([dumps(run_document(project, runs[0])).encode()])
    exporter = find_exporter(format)
    if exporter.whole_run:
        return exporter.write([load_report(project, run) for run in runs])
    distinct = {(run.id, rank): (run, rank) for run, rank in chosen}
    parts = [(run, rank) for run, rank in distinct.values() if rank is None or (run.id, None) not in distinct]
    reports = [load_report(project, run, exporter.needs_site_texts, rank) for run, rank in parts]
    return exporter.write(list(map(_name_by_run, reports)) if len(runs) > 1 else reports)


def _name_by_run(report: RunReport) -> RunReport:
    """Every run has a motif_1."""
    motifs = [
        replace(motif, id=f"run{report.id}_{motif_id(rank, motif)}")
        for rank, motif in enumerate(report.result.motifs, 1)
    ]
    return replace(report, result=replace(report.result, motifs=motifs))


def export_comparison(
    project: Project, runs: list[Run], format: str = "html", files: Sequence[str] = ()
) -> Iterator[bytes]:
    from motiftui.reports.html import comparison_html  # the app does without templates

    comparison = compare(project, runs, files)
    if format == "json":
        return iter([dumps(comparison_document(comparison)).encode()])
    reports = [load_report(project, run) for run in comparison.runs]
    for source, file in enumerate(comparison.files, len(reports)):
        motifs = Result([each.motif for each in comparison.motifs[source]])
        id = comparison.source_id(source)
        reports.append(RunReport(id, Path(file).name, "", "", {}, "", "", "", None, motifs, (), None, lengths=()))
    differing = [name for name in comparison.differing_parameters() if name != "threads"]  # which changes no result
    return iter([comparison_html(reports, list_families(comparison), differing).encode()])
