"""Waiting for runs, and showing how they ended."""

import sys
from collections.abc import Iterator

from rich.text import Text

from motiftui.algorithms.registry import spec_of
from motiftui.cli.output import Session, page_width, print_error
from motiftui.cli.references import Job
from motiftui.cli.saving import Saving
from motiftui.model.errors import InputError
from motiftui.project.documents.runs import run_document, run_motif_document, sweep_document
from motiftui.project.results.exporting import export_run
from motiftui.project.results.kept import KeptResult
from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import Sweep
from motiftui.project.saving import save
from motiftui.units import blank_controls
from motiftui.views.methods.lookup import method_lines
from motiftui.views.motifs import MOTIF_COLUMNS, format_motif_row, render_logo_page, render_matrix_page
from motiftui.views.parts.charts import render_bar
from motiftui.views.parts.text import QUIET, Canvas, render_heading, render_table
from motiftui.views.runs import render_progress, render_progress_bar, render_result, render_status
from motiftui.views.sites import SitesInSet, render_sites
from motiftui.views.sweeps import choose_sweep_run_columns, format_sweep_run_row, render_heat_map
from motiftui.workers.supervision.job_queue import JobKind, QueueEntry

_MOTIFS_DRAWN = 5
_MOTIFS_LISTED = 50  # on a terminal, where more would scroll the best away


def show_run(session: Session, run: Run) -> None:
    project = session.project

    def view(canvas: Canvas) -> list[Text]:
        title = Text.assemble((blank_controls(run.title), "bold"), "  ", render_status(run.status))
        canvas = Canvas(page_width(canvas), 12, canvas.ascii)
        if run.active:
            alphabet = project.sets.get(run.set_id).alphabet
            return [title, *render_progress(run, project.jobs.progress(run.id), alphabet, canvas)]
        most = _MOTIFS_LISTED if sys.stdout.isatty() else None
        motifs = project.motifs.of_run(run.id, with_sites=False, most=most)
        lines = [title, *render_result(run, project.runs.report(run), motifs[:_MOTIFS_DRAWN], canvas)]
        lines += (
            render_table(MOTIF_COLUMNS, list(map(format_motif_row, motifs)), canvas.width) if len(motifs) > 1 else ()
        )
        if more := run.motif_count - len(motifs):
            lines.append(Text(f"... and {more:,} more. To list all: motiftui show {run.id} | less"))
        elif motifs:
            lines.append(Text(f"For a motif's matrix and sites: motiftui show {run.id}.1", QUIET))
        return lines

    session.answer(lambda: run_document(project, run), view)


def show_motif(session: Session, run: Run, rank: int) -> None:
    project = session.project
    stored, info = project.motifs.one((run.id, rank), with_sites=True), project.sets.get(run.set_id)

    def view(canvas: Canvas) -> Iterator[Text]:
        canvas = Canvas(page_width(canvas), 20, canvas.ascii)
        yield from render_logo_page(stored, canvas)
        yield from (Text(), render_heading("Matrix", canvas.width), *render_matrix_page(stored.motif, canvas))
        if title := spec_of(run.algorithm).view:
            yield from (Text(), render_heading(title, canvas.width), *method_lines(project, run, rank))
        yield from (Text(), render_heading("Sites", canvas.width))
        yield from render_sites(SitesInSet(project.sets, info, stored.motif.sites), canvas.width)

    session.answer(lambda: run_motif_document(project, run, stored), view)


def show_sweep(session: Session, sweep: Sweep) -> None:
    def view(canvas: Canvas) -> list[Text]:
        runs = session.project.sweeps.runs(sweep)
        title = Text.assemble((blank_controls(f"Sweep {sweep.id}: {sweep.name}"), "bold"), f"  {sweep.tally}")
        listed = render_table(
            choose_sweep_run_columns(sweep), [format_sweep_run_row(sweep, run) for run in runs], canvas.width
        )
        errors = [Text(blank_controls(f"Run {run.id}: {run.error}")) for run in runs if run.error][:10]
        return [title, *listed, *errors, Text(), *render_heat_map(sweep, runs, page_width(canvas), canvas.ascii)]

    session.answer(lambda: sweep_document(session.project, sweep), view)


def job_ids(session: Session, job: Job) -> tuple[list[int], JobKind]:
    if isinstance(job, Sweep):
        return session.project.runs.ids(sweep_id=job.id), "run"
    return [job.id], "run" if isinstance(job, Run) else "result"


def wait_for(session: Session, job: Job, cancel_on_interrupt: bool = False) -> None:
    jobs, (ids, kind) = session.project.jobs, job_ids(session, job)

    def line(left: list[QueueEntry], width: int) -> Text:
        if isinstance(job, Sweep):
            return Text.assemble(
                render_bar(1 - len(left) / len(ids), 30), f" {len(ids) - len(left):,} of {len(ids):,} runs"
            )
        if progress := jobs.progress(job.id, kind):
            return Text.assemble(render_progress_bar(progress, min(width - 25, 60)), f"  {progress.stage}")
        slurm_job = f", as SLURM job {left[0].job}" if left[0].job else ""
        return Text(f"{job.mention.capitalize()} is {left[0].status}{slurm_job}")

    try:
        with session.status() as show:
            jobs.wait(ids, lambda left: show(lambda width: line(left, width)), kind)
    except KeyboardInterrupt:
        if not cancel_on_interrupt:
            raise
        jobs.cancel(ids, kind)
        jobs.wait(ids, kind=kind)


def follow(session: Session, job: Run | Sweep, saving: Saving | None = None, cancel_on_interrupt: bool = False) -> None:
    """Wait, show or write the result, and exit with its status."""
    project = session.project
    wait_for(session, job, cancel_on_interrupt)
    if isinstance(job, Sweep):
        sweep = project.sweeps.get(job.name)
        show_sweep(session, sweep)
        sys.exit(0 if sweep.status == "done" else 1)
    run = project.runs.get(job.id)
    if run.bad_input:
        raise InputError(f"Run {run.id}: {run.error}")
    if not saving or saving.output:
        if saving and run.status == "done":  # a pipeline must not take part of a search for the whole
            save(project, export_run(project, run, saving.format), saving.output or "", session.inputs)
        show_run(session, run)
    elif run.status == "done":
        session.write_as(saving.format, export_run(project, run, saving.format), None)
        session.warn(project.runs.report(run).notes)
    exit_unless_done(run)


def exit_unless_done(job: Run | KeptResult) -> None:
    if job.status != "done":
        print_error(job.describe_status())
        sys.exit(1)
