"""Starting an analysis, waiting for it, and showing its result."""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rich.text import Text

from motiftui.analyses.exports import FOLDER, export_result, list_files, list_formats
from motiftui.analyses.inputs import Output
from motiftui.analyses.registry import part_of
from motiftui.cli.following import exit_unless_done, wait_for
from motiftui.cli.output import Session, page_width
from motiftui.cli.saving import choose_format
from motiftui.formats.writing.folders import write_folder
from motiftui.model.errors import InputError
from motiftui.project.documents.results import result_document
from motiftui.project.results.analyses import analyse_here, is_pipe, keep_result
from motiftui.project.results.kept import AnalysisRequest, KeptResult
from motiftui.project.saving import check_destination, protected_files
from motiftui.runtime.context import Reporter
from motiftui.units import blank_controls
from motiftui.views.analyses import render_result
from motiftui.views.parts.text import Canvas
from motiftui.views.results import render_state
from motiftui.views.runs import render_status
from motiftui.workers.analysis import Destination
from motiftui.workers.permits import NOT_PERMITTED
from motiftui.workers.slurm.options import SlurmOptions


@dataclass(frozen=True)
class Launch:
    name: str | None
    detach: bool
    slurm: SlurmOptions | None
    format: str | None
    output: str | None


class _Progress(Reporter):
    def __init__(self, show: Callable[[float], None]) -> None:
        self._show = show

    def progress(self, fraction: float, stage: str = "", **rest: Any) -> None:
        self._show(fraction)


def start_analysis(session: Session, request: AnalysisRequest, launch: Launch, as_kept: bool = False) -> None:
    """In a worker, unless there is no project to queue it in, or it needs this process's pipes.

    With `as_kept` it is shown as `show` would show it.
    """
    project, format = session.project, None
    if launch.format or launch.output:
        format = _choose_result_format(request.kind, launch.format, launch.output, "tsv")
    session = replace(session, inputs=tuple(request.files()))
    protected = protected_files(project, session.inputs)
    path = None
    if launch.output and launch.output != "-":
        path = check_destination(launch.output, protected, format == FOLDER)
    streams_out = is_pipe(str(path)) if path else format in request.options.streamed
    needs_pipes = streams_out or any(map(is_pipe, request.references.files()))
    if launch.detach and format and not path:
        raise InputError("A detached analysis cannot write to standard output. Give --output FILE.")
    if needs_pipes and (launch.detach or launch.slurm):
        raise InputError("A job in the background cannot read or write a pipe. Give files, with --output FILE.")
    can_start = not project.path.exists() and os.access(project.path.parent, os.W_OK)
    keep = bool(launch.detach or launch.slurm or launch.name) or project.jobs.writable
    keep = keep or (request.options.starts_project and can_start)
    output = Output(format, path, partial(session.write_as, format, output=launch.output)) if format else None
    if output and path:
        output = replace(output, write_folder=partial(write_folder, path, inputs=protected))
    if needs_pipes or not keep:
        _run_here(session, request, launch.name, output, keep)
        return
    destination = Destination(format, str(path), protected) if format and path else None
    kept = project.results.submit(request, launch.name, launch.slurm, destination)
    if launch.detach:
        hint = f"Started analysis {kept.label}. Follow it with: motiftui wait {kept.label}"
        session.say(result_document(project, kept), hint)
        return
    wait_for(session, kept, cancel_on_interrupt=True)
    kept = project.results.get(kept.id)
    if kept.bad_input:  # a slip of the keyboard is no part of the history
        project.results.delete(kept)
        if kept.error != NOT_PERMITTED or launch.slurm:
            raise InputError(kept.error)
        _run_here(session, request, launch.name, output, keep)  # the project's workers are another user's
        return
    exit_unless_done(kept)
    if as_kept and not format:
        show_result(session, kept)
        return
    result = project.results.load(kept)
    if format == FOLDER:
        _conclude(session, kept.kind, result, written=False, kept=kept, folder=launch.output)
        return
    if format and path:
        session.say_saved(format, launch.output)
    elif format:
        session.write_as(format, export_result(kept.kind, result, format), None)
    _conclude(session, kept.kind, result, written=bool(format), kept=kept)


def show_result(session: Session, kept: KeptResult) -> None:
    project = session.project

    def view(canvas: Canvas) -> Any:
        yield Text.assemble((blank_controls(kept.title), "bold"), "  ", render_status(kept.status))
        yield from render_state(project, kept, page_width(canvas))
        if kept.status == "done":
            yield from render_result(kept.kind, project.results.load(kept), canvas)

    session.answer(partial(result_document, project, kept), view)


def export_kept(session: Session, kept: KeptResult, format: str | None, output: str | None) -> None:
    format = _choose_result_format(kept.kind, format, output, "json" if session.json else "tsv")
    results = session.project.results
    inputs = results.list_inputs(kept)
    if format == FOLDER and output:
        protected = protected_files(session.project, inputs)
        folder = check_destination(output, protected, is_folder=True)
        write_folder(folder, list_files(kept.kind, results.load(kept)), protected)
        session.say_saved(format, output)
        return
    pieces = export_result(kept.kind, results.load(kept), format)
    replace(session, inputs=tuple(inputs)).write_as(format, pieces, output)


def _choose_result_format(kind: str, format: str | None, output: str | None, default: str) -> str:
    """Where the analysis can fill a folder, a path that has no format's suffix is one."""
    formats, is_path = list_formats(kind), bool(output and output != "-" and not is_pipe(output))
    chosen = choose_format(format, output, formats, FOLDER if FOLDER in formats and is_path else default)
    if chosen == FOLDER and not is_path:
        raise InputError("A folder cannot be printed. Give --output FOLDER.")
    return chosen


def _run_here(session: Session, request: AnalysisRequest, name: str | None, output: Output | None, keep: bool) -> None:
    started = time.time()
    with session.progress(request.kind.capitalize()) as show:
        reporter = Reporter() if output and sys.stdout.isatty() else _Progress(show)  # the two would share the screen
        result = analyse_here(session.project, request, output, reporter)
    kept = None
    if keep:
        try:
            kept = keep_result(session.project, request, name, result, started)
        except InputError as error:  # the answer itself is sound
            session.warn([f"The result was not kept. {error}"])
    folder = output.path if output and output.format == FOLDER else None
    _conclude(session, request.kind, result, written=bool(output) and not folder, kept=kept, folder=folder)


def _conclude(
    session: Session, kind: str, result: Any, written: bool, kept: KeptResult | None, folder: object = None
) -> None:
    if written:
        session.warn(getattr(result, "notes", ()))
    else:
        session.answer(partial(part_of(kind, "export").document, result), partial(render_result, kind, result))
    if folder:
        session.print(lambda canvas: ["", f"Saved the report and its files in {folder}"])
    if kept and sys.stdout.isatty() and not session.json:
        sys.stdout.flush()
        session.warn([f"Kept as {kept.label}. To see it again: motiftui show {kept.label}"])
