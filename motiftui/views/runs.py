"""One run: as a row, while it runs, and when it has ended."""

import shlex
import time
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from motiftui.algorithms.affinity.account import Account
from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.model.alphabet import Alphabet
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.project.jobs.stored_job import describe_ending
from motiftui.project.results.kept import KeptResult
from motiftui.project.results.motifs import StoredMotif
from motiftui.project.results.runs import Report, Run
from motiftui.stats.comparison.accuracy import Accuracy
from motiftui.units import blank_controls, format_count, format_duration, format_scalars, format_value
from motiftui.views.methods.affinity import render_account, render_predictions
from motiftui.views.motifs import fit_logo, format_auroc, render_evalue, render_motif_card
from motiftui.views.parts.blocks import render_notes
from motiftui.views.parts.charts import render_bar, render_plot
from motiftui.views.parts.text import (
    BAD,
    QUIET,
    STATUS_STYLES,
    WARNING,
    Canvas,
    Cell,
    Column,
    flow_cells,
    format_decimal,
    join_side_by_side,
    label_value,
    render_facts,
    render_heading,
    wrap_text,
)
from motiftui.workers.directory import Progress

RUN_COLUMNS = (
    Column("Run", right=True),
    Column("Name", max_width=24, min_width=12),
    Column("Date"),
    Column("Status"),
    Column("Algorithm"),
    Column("Set", max_width=32, min_width=12),
    Column("First motif", max_width=24, min_width=12, priority=1),
    Column("Factor", max_width=32, min_width=12, priority=4),
    Column("E-value", right=True, priority=2),
    Column("AUROC", right=True, priority=3),
    Column("MCC", right=True, priority=5),
    Column("Time", right=True, priority=6),
    Column("Note", max_width=40, min_width=12, priority=7),
    Column("Sweep", max_width=0),
    Column("Queued", max_width=0),
)


@cache
def render_status(status: str) -> Text:
    return Text(status, STATUS_STYLES.get(status, ""))


def format_run_row(run: Run) -> list[Cell]:
    return [
        str(run.id),
        run.name,
        format_date(run.created),
        render_status(run.status),
        run.algorithm,
        run.set_name,
        run.consensus or "",
        run.factor or "",
        "" if run.log10_evalue is None else render_evalue(run.log10_evalue),
        "" if run.auroc is None else format_auroc(run.auroc, run.held_out),
        "" if run.correlation is None else format_decimal(run.correlation, 2),
        "" if run.seconds is None else format_duration(run.seconds),
        run.note,
        run.sweep_name or "",
        format_time(run.created),
    ]


def format_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def format_date(seconds: float) -> str:
    """Or the time, if it was today."""
    date, clock = format_time(seconds).split()
    return f"today {clock}" if date == time.strftime("%Y-%m-%d") else date


def label_parameters(values: Mapping[str, Any]) -> list[Text]:
    return [label_value(name.replace("_", "-"), format_value(value)) for name, value in values.items()]


def render_progress_bar(progress: Progress, width: int) -> Text:
    left = f", {format_duration(progress.seconds_left)} left" if progress.seconds_left else ""
    return Text.assemble(
        render_bar(progress.fraction, max(width - 30, 10)),
        f" {progress.fraction:4.0%}  {format_duration(progress.seconds)}{left}",
    )


def render_waiting(job: Run | KeptResult, width: int) -> list[Text]:
    local = "Starting a worker." if job.status == "running" else "Waiting for a free core."
    remote = f"Waiting in SLURM's queue, as job {job.job}." if job.job else "Being sent to SLURM."
    return wrap_text(remote if job.slurm else local, width, QUIET)


def render_progress(run: Run, progress: Progress | None, alphabet: Alphabet, canvas: Canvas) -> list[Text]:
    width = canvas.width
    if progress is None:
        return render_waiting(run, width) + flow_cells(label_parameters(run.chosen_parameters()), width)
    found = label_value("found", ", ".join(progress.found)) if progress.found else Text()
    status = Text("   ").join([Text(progress.stage, WARNING if progress.compiling else ""), found])
    status.truncate(width, overflow="ellipsis")
    lines, remaining = [render_progress_bar(progress, width), status], canvas.shorten(2)
    label = Text(spec_of(run.algorithm).score_label if run.algorithm in NAMES else "", QUIET)
    best = None if progress.best is None else ProbabilityMatrix(np.array(progress.best, float))
    if len(progress.scores) < 2:
        return lines + ([] if best is None else fit_logo(best, alphabet, remaining))
    if best is None:
        return [*lines, label, *render_plot(progress.scores, width, min(max(remaining.height - 1, 2), 10))]
    if remaining.height >= 13:
        drawn = fit_logo(best, alphabet, remaining.shorten(5))
        return [*lines, *drawn, label, *render_plot(progress.scores, width, min(remaining.height - len(drawn) - 1, 10))]
    chart = [label, *render_plot(progress.scores, width // 4, max(remaining.height - 2, 2))]
    logo_width = width - width // 4
    return lines + join_side_by_side(
        fit_logo(best, alphabet, Canvas(logo_width - 2, remaining.height, canvas.ascii)), chart, logo_width
    )


def _describe_ending(run: Run) -> str:
    return f"It {describe_ending(run.status)}"


def render_run_notes(run: Run, report: Report, width: int) -> list[Text]:
    """What the user should read before the motifs."""
    lines = wrap_text(run.error, width, BAD) if run.error else []
    if run.status != "done" and run.motif_count:
        lines += wrap_text(f"{_describe_ending(run)}; these are the motifs found until then.", width, WARNING)
    if not run.motif_count and not run.error:
        lines += wrap_text(
            "No motif was found." if run.status == "done" else f"{_describe_ending(run)} before it found a motif.",
            width,
        )
    if run.note:
        lines += wrap_text(f"Note: {run.note}", width, "italic")
    return lines + render_notes(report.notes, width, WARNING)


def render_accuracy(accuracy: Accuracy | None, width: int) -> list[Text]:
    if not accuracy:
        return []
    figures = [label_value(label.lower(), format_decimal(value, 2)) for label, value in accuracy.measures().items()]
    return [render_heading("First motif against the true sites", width), *flow_cells(figures, width)]


def render_result(run: Run, report: Report, motifs: Sequence[StoredMotif], canvas: Canvas) -> list[Text]:
    width = canvas.width
    lines, account = render_run_notes(run, report, width), Account.from_details(report.details)
    if account:
        lines += [*render_account(account, canvas), Text()]
    remaining = canvas.shorten(len(lines))
    for stored in motifs:
        lines += render_motif_card(stored, remaining, min(max(remaining.height // len(motifs) - 4, 9), 13))
        if report.accuracy and stored.rank == 1:
            lines += [Text(), *render_accuracy(report.accuracy, width)]
        lines.append(Text())
    if more := run.motif_count - len(motifs):
        lines += [Text(f"... and {format_count(more, 'more motif')}", QUIET), Text()]
    if account:
        lines += [*render_predictions(account, canvas), Text()]
    return lines


def _wrap_command(command: str, width: int) -> list[Text]:
    """Broken only between words, with backslashes, so that it can be copied into a shell."""
    lines: list[str] = []
    for word in map(shlex.quote, shlex.split(command)):
        if lines and cell_len(f"{lines[-1]} {word} \\") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [Text(blank_controls(line)) for line in " \\\n".join(lines).split("\n")]


def render_log(run: Run, report: Report, width: int) -> list[Text]:
    about = {"Sweep": run.sweep_name or "", "Set": f"{run.set_name}, checksum {run.checksum[:12]}"}
    details = {label[:1].upper() + label[1:]: text for label, text in format_scalars(report.details).items()}
    return render_job_log(run, about | details, report.log, width)


def render_job_log(job: Run | KeptResult, facts: Mapping[str, str], log: str, width: int) -> list[Text]:
    about = {
        **facts,
        "Queued": format_time(job.created),
        "Search" if isinstance(job, Run) else "Time": "" if job.seconds is None else format_duration(job.seconds),
        "Compiling": format_duration(job.compile_seconds) if job.compile_seconds and job.compile_seconds > 1 else "",
        "SLURM job": job.job or "",
        "Version": job.version,
    }
    values = {name: shlex.join(value) if isinstance(value, list) else value for name, value in job.parameters.items()}
    given = {name: value for name, value in values.items() if value is not None}
    return [
        *render_facts({label: text for label, text in about.items() if text}, width),
        Text(),
        render_heading("To repeat it", width),
        *_wrap_command(job.command, width),
        Text(),
        render_heading("Parameters", width),
        *flow_cells(label_parameters(given), width),
        Text(),
        render_heading("Log", width),
        *wrap_text(log, width),
    ]
