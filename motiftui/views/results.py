"""A kept result: as a row, while it runs, and how it came about."""

import re

from rich.text import Text

from motiftui.project.jobs.stored_job import describe_ending
from motiftui.project.project import Project
from motiftui.project.results.kept import KeptResult
from motiftui.views.parts.text import BAD, WARNING, Cell, Column, wrap_text
from motiftui.views.runs import (
    format_date,
    format_time,
    render_job_log,
    render_progress_bar,
    render_status,
    render_waiting,
)

RESULT_COLUMNS = (
    Column("Result", right=True),
    Column("Name", max_width=24, min_width=10),
    Column("Date"),
    Column("Status"),
    Column("Analysis"),
    Column("Inputs", max_width=40, min_width=12),
    Column("Found", max_width=70, min_width=12, priority=1),
    Column("Note", max_width=40, min_width=12, priority=2),
    Column("Queued", max_width=0),
)


def format_result_row(kept: KeptResult) -> list[Cell]:
    about = kept.kind, _name_inputs(kept), kept.headline, kept.note, format_time(kept.created)
    return [kept.label, kept.name, format_date(kept.created), render_status(kept.status), *about]


def _name_inputs(kept: KeptResult) -> str:
    """A bare number says little, so a run or a motif is called one."""
    if kept.kind == "study" or not (number := re.match(r"\d+(\.\d+)?(?= |$)", kept.subject)):
        return kept.subject
    return f"{'motif' if number[1] else 'run'} {kept.subject}"


def render_state(project: Project, kept: KeptResult, width: int) -> list[Text]:
    """Its progress, or why it has no result; and its note."""
    note = wrap_text(f"Note: {kept.note}", width, "italic") if kept.note else []
    if kept.status == "done":
        return note
    if not kept.active:
        return wrap_text(kept.error or f"It {describe_ending(kept.status)}.", width, BAD) + note
    if progress := project.jobs.progress(kept.id, "result"):
        stage = wrap_text(progress.stage, width, WARNING if progress.compiling else "")
        return [render_progress_bar(progress, width), *stage, *note]
    return render_waiting(kept, width) + note


def render_result_log(project: Project, kept: KeptResult, width: int) -> list[Text]:
    facts = {"Found": kept.headline, "Output": kept.output or ""}
    return render_job_log(kept, facts, project.results.log(kept), width)
