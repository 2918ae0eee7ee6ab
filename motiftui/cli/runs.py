"""Commands that look at runs."""

import re
from collections.abc import Sequence

import click
from rich.text import Text

from motiftui.cli.following import follow, show_motif, show_run, show_sweep
from motiftui.cli.options import command, file_suffix, format_option, output_option, run_argument
from motiftui.cli.output import Session, table_or_message
from motiftui.model.errors import InputError
from motiftui.project.documents.runs import comparison_document, log_document, run_summary, sweep_summary
from motiftui.project.results.compare import compare
from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import Sweep
from motiftui.reports.runs import COMPARISON_FORMATS, FORMATS, export_comparison, export_run
from motiftui.views.compare import (
    choose_family_columns,
    estimate_overlaps,
    format_family_row,
    render_family,
    render_overview,
)
from motiftui.views.runs import RUN_COLUMNS, format_run_row, render_log
from motiftui.views.sweeps import SWEEP_COLUMNS, format_sweep_row
from motiftui.views.text import Canvas, render_table

commands = click.Group()

sweep_flag = click.option("--sweep", is_flag=True, help="RUN is a sweep's id. A sweep's name needs no flag.")


def resolve_job(session: Session, key: str, sweep: bool) -> Run | Sweep:
    project = session.project
    project.jobs.ensure_supervisor()
    names_run = key.isdecimal() or project.runs.named(key)
    if sweep or (not names_run and any(each.name == key for each in project.sweeps.all())):
        return project.sweeps.get(key)
    return project.runs.get(key)


@command(commands, "runs")
def runs(session: Session) -> None:
    """List the runs."""
    session.project.jobs.ensure_supervisor()
    found = session.project.runs.all()
    absent = "There are no runs yet. Start one with: motiftui run FILE"
    session.answer(
        lambda: list(map(run_summary, found)),
        lambda canvas: table_or_message(
            render_table(RUN_COLUMNS, list(map(format_run_row, found)), canvas.width), found, absent
        ),
    )


@command(commands, "sweeps")
def sweeps(session: Session) -> None:
    """List the sweeps."""
    session.project.jobs.ensure_supervisor()
    found = session.project.sweeps.all()
    session.answer(
        lambda: list(map(sweep_summary, found)),
        lambda canvas: table_or_message(
            render_table(SWEEP_COLUMNS, list(map(format_sweep_row, found)), canvas.width), found, "There are no sweeps."
        ),
    )


@command(commands, "show")
@run_argument
@sweep_flag
def show(session: Session, key: str, sweep: bool) -> None:
    """Show a run, one motif such as 3.1, or a sweep."""
    if motif := _resolve_motif(session, key):
        show_motif(session, *motif)
    else:
        _show(session, resolve_job(session, key, sweep))


@command(commands, "wait")
@run_argument
@sweep_flag
def wait(session: Session, key: str, sweep: bool) -> None:
    """Wait for a run or a sweep to end, and show it."""
    follow(session, resolve_job(session, key, sweep))


@command(commands, "cancel")
@run_argument
@sweep_flag
def cancel(session: Session, key: str, sweep: bool) -> None:
    """Stop a run or a sweep, keeping the motifs found so far."""
    project, job = session.project, resolve_job(session, key, sweep)
    ids = [job.id] if isinstance(job, Run) else project.runs.ids(sweep_id=job.id)
    project.jobs.cancel(ids)
    project.jobs.wait(ids)
    _show(session, resolve_job(session, key, sweep))


@command(commands, "log")
@run_argument
def log(session: Session, key: str) -> None:
    """Show a run's parameters, timings and log."""
    session.project.jobs.ensure_supervisor()
    run = session.project.runs.get(key)
    report = session.project.runs.report(run)
    session.answer(lambda: log_document(run, report), lambda canvas: render_log(run, report, min(canvas.width, 120)))


@command(commands, "compare")
@click.argument("keys", metavar="RUN RUN...", nargs=-1, required=True)
def compare_runs(session: Session, keys: Sequence[str]) -> None:
    """Match motifs across runs. A sweep's name stands for its runs."""
    comparison = compare(session.project, _resolve_runs(session, keys))

    def view(canvas: Canvas) -> list[Text]:
        rows = [format_family_row(comparison, family) for family in comparison.families]
        lines = [
            *render_overview(comparison, canvas.width),
            Text(),
            *render_table(choose_family_columns(comparison), rows, canvas.width),
        ]
        for family in [each for each in comparison.families if len(each.runs) > 1][:3]:
            room = Canvas(min(canvas.width, 120), 8 * len(family.members), canvas.ascii)
            lines += [Text(), *render_family(comparison, family, room, estimate_overlaps(comparison, family))]
        return lines

    session.answer(lambda: comparison_document(comparison), view)


@command(commands, "export")
@click.argument("keys", metavar="RUN...", nargs=-1, required=True)
@format_option(FORMATS, "the suffix of --output")
@output_option
def export(session: Session, keys: Sequence[str], format: str | None, output: str | None) -> None:
    """Write a run's motifs, sites, logos or report.

    3.1 gives that motif alone. Several runs, or a sweep, give a comparison, as html or json.
    """
    format = format or file_suffix(output) or ("json" if session.json else "")
    if format not in FORMATS:
        raise click.UsageError(f"Give --format: one of {', '.join(FORMATS)}.")
    if len(keys) == 1 and (motif := _resolve_motif(session, keys[0])):
        session.write_as(format, export_run(session.project, motif[0], format, motif[1]), output)
        return
    first, *others = found = _resolve_runs(session, keys)
    if others and format not in COMPARISON_FORMATS:
        raise InputError(f"Several runs can be exported only as {' or '.join(COMPARISON_FORMATS)}.")
    pieces = export_comparison(session.project, found, format) if others else export_run(session.project, first, format)
    session.write_as(format, pieces, output)


def _resolve_motif(session: Session, key: str) -> tuple[Run, int] | None:
    """Its run and rank, where the key is like 3.1 and is no run's name."""
    project = session.project
    if not (match := re.fullmatch(r"(\d{1,15})\.(\d{1,9})", key)) or project.runs.named(key):
        return None
    project.jobs.ensure_supervisor()
    return (run := project.runs.get(match[1])), project.motifs.one((run.id, int(match[2]))).rank


def _resolve_runs(session: Session, keys: Sequence[str]) -> list[Run]:
    jobs = [resolve_job(session, key, False) for key in keys]
    return [run for job in jobs for run in ([job] if isinstance(job, Run) else session.project.sweeps.runs(job))]


def _show(session: Session, job: Run | Sweep) -> None:
    if isinstance(job, Run):
        show_run(session, job)
    else:
        show_sweep(session, job)
