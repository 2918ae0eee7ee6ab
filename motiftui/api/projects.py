"""Reading a project."""

from os import PathLike, fspath
from typing import Any

from motiftui.api.analyses import Answer
from motiftui.api.search import Found
from motiftui.model.errors import InputError
from motiftui.project.documents.results import result_summary
from motiftui.project.documents.runs import run_summary
from motiftui.project.project import Project


def list_runs(project: str | PathLike[str] | None = None) -> list[dict[str, Any]]:
    """One row for each run, as in the JSON of `motiftui runs`."""
    return [run_summary(run) for run in _open_existing(project).runs.all()]


def read_run(run: int | str, project: str | PathLike[str] | None = None) -> Found:
    """By its id or its name."""
    opened = _open_existing(project)
    found = opened.runs.get(run)
    found.check_ended()
    report, sets, info = opened.runs.report(found), opened.sets, opened.sets.get(found.set_id)
    notes = report.notes
    if found.status != "done":
        notes = [f"The run's status is {found.status}. {found.error or ''}".strip(), *notes]
    motifs = [stored.motif for stored in opened.motifs.of_run(found.id)]
    model = opened.runs.model(found)
    return Found(motifs, sets.names(info), notes, report.details, model, sets.lengths(info), sets.origins(info))


def list_results(project: str | PathLike[str] | None = None) -> list[dict[str, Any]]:
    """One row for each kept analysis, as in the JSON of `motiftui results`."""
    return [result_summary(kept) for kept in _open_existing(project).results.all()]


def read_result(result: int | str, project: str | PathLike[str] | None = None) -> Answer:
    """By its id or its name."""
    results = _open_existing(project).results
    kept = results.get(result)
    return Answer(kept.kind, results.load(kept), tuple(results.list_inputs(kept)))


def _open_existing(path: str | PathLike[str] | None) -> Project:
    project = Project(None if path is None else fspath(path))
    if not project.path.exists():
        raise InputError(f"There is no project at {project.path}.")
    project.jobs.ensure_supervisor()
    return project
