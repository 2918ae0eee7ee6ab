"""Commands that look at runs and kept results."""

from collections.abc import Sequence

import click
from rich.text import Text

from motiftui.analyses.exports import FOLDER
from motiftui.cli.following import exit_unless_done, follow, job_ids, show_motif, show_run, show_sweep, wait_for
from motiftui.cli.options import any_format_option, command, format_option, job_argument, output_option
from motiftui.cli.output import Session, page_width
from motiftui.cli.references import Job, resolve_job, resolve_motif, resolve_runs, resolve_single_job
from motiftui.cli.results import export_kept, show_result
from motiftui.cli.saving import choose_format, plan_saving
from motiftui.formats.motifs.registry import MOTIF_WRITERS
from motiftui.formats.motifs.writers import describe_fixed_gaps
from motiftui.formats.writing.files import format_suffix
from motiftui.model.errors import InputError
from motiftui.project.documents.results import result_log_document, result_summary
from motiftui.project.documents.runs import comparison_document, log_document, run_summary, sweep_summary
from motiftui.project.results.compare import compare
from motiftui.project.results.exporting import COMPARISON_FORMATS, FORMATS, export_comparison, export_runs
from motiftui.project.results.kept import KeptResult
from motiftui.project.results.references import is_file_or_library
from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import Sweep
from motiftui.views.compare import (
    choose_family_columns,
    estimate_overlaps,
    format_family_row,
    render_family,
    render_overview,
)
from motiftui.views.parts.text import Canvas, render_table
from motiftui.views.results import RESULT_COLUMNS, format_result_row, render_result_log
from motiftui.views.runs import RUN_COLUMNS, format_run_row, render_log
from motiftui.views.sweeps import SWEEP_COLUMNS, format_sweep_row

commands = click.Group()

sweep_flag = click.option("--sweep", is_flag=True, help="The number is a sweep's, not a run's. A name needs no flag.")


@command(commands, "runs")
def runs(session: Session) -> None:
    """List the runs."""
    session.project.jobs.ensure_supervisor()
    found = session.project.runs.all()
    absent = "There are no runs yet. Start one with: motiftui run FILE"
    session.answer_with_table(found, run_summary, RUN_COLUMNS, format_run_row, absent)


@command(commands, "sweeps")
def sweeps(session: Session) -> None:
    """List the sweeps."""
    session.project.jobs.ensure_supervisor()
    found = session.project.sweeps.all()
    session.answer_with_table(found, sweep_summary, SWEEP_COLUMNS, format_sweep_row, "There are no sweeps.")


@command(commands, "results")
def results(session: Session) -> None:
    """List the kept results of scan, enrich and other analyses."""
    session.project.jobs.ensure_supervisor()
    found = session.project.results.all()
    absent = "There are no results yet. Those of scan, enrich and the other analyses are kept here."
    session.answer_with_table(found, result_summary, RESULT_COLUMNS, format_result_row, absent)


@command(commands, "show")
@job_argument
@sweep_flag
def show(session: Session, key: str, sweep: bool) -> None:
    """Show a run, a motif such as 3.1, a sweep or a result such as a2."""
    if motif := resolve_motif(session, key):
        show_motif(session, *motif)
    else:
        _show(session, resolve_job(session, key, sweep))


@command(commands, "wait")
@job_argument
@sweep_flag
@any_format_option
@output_option
def wait(session: Session, key: str, sweep: bool, format: str | None, output: str | None) -> None:
    """Wait for a run, a sweep or an analysis to end, and show it."""
    job = resolve_job(session, key, sweep)
    if isinstance(job, Sweep) and (format or output):
        raise click.UsageError("Wait for the sweep first, and then write it with `motiftui export`.")
    if not isinstance(job, KeptResult):
        follow(session, job, plan_saving(session, format, output))
        return
    wait_for(session, job)
    kept = session.project.results.get(job.id)
    if kept.bad_input:
        kept.check_done()
    if (format or output) and kept.status == "done":
        export_kept(session, kept, format, output)
    else:
        show_result(session, kept)
    exit_unless_done(kept)


@command(commands, "cancel")
@job_argument
@sweep_flag
def cancel(session: Session, key: str, sweep: bool) -> None:
    """Stop a run, a sweep or an analysis. Motifs found so far are kept."""
    ids, kind = job_ids(session, resolve_job(session, key, sweep))
    session.project.jobs.cancel(ids, kind)
    session.project.jobs.wait(ids, kind=kind)
    _show(session, resolve_job(session, key, sweep))


@command(commands, "log")
@job_argument
def log(session: Session, key: str) -> None:
    """Show the parameters, timings and log of a run or an analysis."""
    project, job = session.project, resolve_single_job(session, key)
    if isinstance(job, KeptResult):
        session.answer(
            lambda: result_log_document(project, job),
            lambda canvas: render_result_log(project, job, page_width(canvas)),
        )
    else:
        report = project.runs.report(job)
        session.answer(lambda: log_document(job, report), lambda canvas: render_log(job, report, page_width(canvas)))


@command(commands, "compare")
@click.argument("keys", metavar="RUN_OR_FILE RUN_OR_FILE...", nargs=-1, required=True)
def compare_runs(session: Session, keys: Sequence[str]) -> None:
    """Match motifs across runs and motif files. A sweep's name stands for its runs."""
    files = [key for key in keys if is_file_or_library(session.project, key)]
    comparison = compare(session.project, resolve_runs(session, [key for key in keys if key not in files]), files)

    def view(canvas: Canvas) -> list[Text]:
        rows = [format_family_row(comparison, family) for family in comparison.families]
        lines = [
            *render_overview(comparison, canvas.width),
            Text(),
            *render_table(choose_family_columns(comparison), rows, canvas.width),
        ]
        for family in [each for each in comparison.families if len(each.runs) > 1][:3]:
            room = Canvas(page_width(canvas), 8 * len(family.members), canvas.ascii)
            lines += [Text(), *render_family(comparison, family, room, estimate_overlaps(comparison, family))]
        return lines

    session.answer(lambda: comparison_document(comparison), view)


@command(commands, "export")
@click.argument("keys", metavar="RUN...|RESULT", nargs=-1, required=True)
@format_option([*FORMATS, FOLDER], "the suffix of --output")
@output_option
def export(session: Session, keys: Sequence[str], format: str | None, output: str | None) -> None:
    """Write motifs, sites, logos, a report or an analysis's result.

    3.1 exports one motif. Several runs or motifs, or a sweep, go into one file; as html or json, runs are
    compared, with any motif files that you name. The format db is a small project of the runs and their sets, to share.
    """
    project = session.project
    if len(keys) == 1 and not resolve_motif(session, keys[0]):
        job = resolve_job(session, keys[0])
        if isinstance(job, KeptResult):
            export_kept(session, job, format, output)
            return
    format = choose_format(format, output, FORMATS, "json" if session.json and not format_suffix(output) else "")
    if files := [key for key in keys if not resolve_motif(session, key) and is_file_or_library(project, key)]:
        if format not in COMPARISON_FORMATS:
            raise InputError(
                "Motif files can be exported only in a comparison, as html or json. To merge, use cluster."
            )
        runs = resolve_runs(session, [key for key in keys if key not in files])
        session.write_as(format, export_comparison(project, runs, format, files), output)
        return
    chosen: list[tuple[Run, int | None]] = []
    for key in keys:
        motif = resolve_motif(session, key)
        chosen += [motif] if motif else [(run, None) for run in resolve_runs(session, [key])]
    session.write_as(format, export_runs(project, chosen, format), output)
    if format in MOTIF_WRITERS:
        found = [
            each for run, rank in chosen for each in project.motifs.of_run(run.id, False) if rank in (None, each.rank)
        ]
        session.warn(describe_fixed_gaps([each.motif for each in found]))


def _show(session: Session, job: Job) -> None:
    if isinstance(job, Run):
        show_run(session, job)
    elif isinstance(job, Sweep):
        show_sweep(session, job)
    else:
        show_result(session, job)
