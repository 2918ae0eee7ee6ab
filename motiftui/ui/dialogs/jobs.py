"""Naming a run or a result, and writing a note on it."""

from functools import partial

from motiftui.project.jobs.stored_job import Job, StoredJobs
from motiftui.ui.dialogs.form import FormDialog, ask


def ask_name(jobs: StoredJobs[Job], job: Job) -> FormDialog:
    help = "Commands take it in place of the id."
    return ask(f"Name {job.mention}", "name", help, job.name, partial(jobs.rename, job))


def ask_note(jobs: StoredJobs[Job], job: Job) -> FormDialog:
    help = "The filter searches notes too."
    return ask(f"A note on {job.mention}", "note", help, job.note, partial(jobs.set_note, job))
