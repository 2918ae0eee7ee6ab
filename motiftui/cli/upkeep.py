"""Commands that rename, annotate and delete."""

import click

from motiftui.cli.options import command, job_argument
from motiftui.cli.output import Session
from motiftui.cli.references import resolve_single_job
from motiftui.project.documents.results import result_summary
from motiftui.project.documents.runs import run_summary
from motiftui.project.documents.sets import set_document
from motiftui.project.results.kept import KeptResult

commands = click.Group()


@command(commands, "rename")
@click.argument("kind", type=click.Choice(["run", "set", "result"]))
@click.argument("key", metavar="WHICH")
@click.argument("name")
def rename(session: Session, kind: str, key: str, name: str) -> None:
    """Name a run or a result, or rename a set."""
    runs, sets, results = session.project.runs, session.project.sets, session.project.results
    if kind == "run":
        runs.rename(run := runs.get(key), name)
        session.say(run_summary(runs.get(run.id)), runs.get(run.id).title)
    elif kind == "result":
        results.rename(kept := results.get(key), name)
        session.say(result_summary(results.get(kept.id)), results.get(kept.id).title)
    else:
        sets.rename(info := sets.get(key), name)
        session.say(set_document(sets.get(info.id)), f"Set {sets.get(info.id).name}")


@command(commands, "note")
@job_argument
@click.argument("text")
def note(session: Session, key: str, text: str) -> None:
    """Set the note on a run or a result, replacing any old one."""
    runs, results = session.project.runs, session.project.results
    if isinstance(job := resolve_single_job(session, key), KeptResult):
        results.set_note(job, text)
        session.say(result_summary(results.get(job.id)), f"Noted on result {job.label}.")
    else:
        runs.set_note(job, text)
        session.say(run_summary(runs.get(job.id)), f"Noted on run {job.id}.")


@command(commands, "delete")
@click.argument("kind", type=click.Choice(["run", "set", "sweep", "result"]))
@click.argument("key", metavar="WHICH")
@click.option("--with-runs", is_flag=True, help="Delete a set's runs with it.")
def delete(session: Session, kind: str, key: str, with_runs: bool) -> None:
    """Delete a run, a result, a set, or a sweep with its runs."""
    project = session.project
    project.jobs.ensure_supervisor()
    if kind == "set":
        project.sets.delete(project.sets.get(key), with_runs)
    elif kind == "run":
        project.runs.delete([project.runs.get(key).id])
    elif kind == "result":
        project.results.delete(project.results.get(key))
    else:
        project.runs.delete(project.runs.ids(sweep_id=project.sweeps.get(key).id))
    session.say({"deleted": kind, "which": key}, f"Deleted the {kind} {key}.")
