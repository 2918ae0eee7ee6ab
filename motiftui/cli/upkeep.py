"""Commands that rename, annotate and delete."""

import click

from motiftui.cli.options import command, run_argument
from motiftui.cli.output import Session
from motiftui.project.documents.runs import run_summary
from motiftui.project.documents.sets import set_document

commands = click.Group()


@command(commands, "rename")
@click.argument("kind", type=click.Choice(["run", "set"]))
@click.argument("key", metavar="RUN_OR_SET")
@click.argument("name")
def rename(session: Session, kind: str, key: str, name: str) -> None:
    """Name a run, or rename a set."""
    runs, sets = session.project.runs, session.project.sets
    if kind == "run":
        runs.rename(run := runs.get(key), name)
        session.say(run_summary(runs.get(run.id)), runs.get(run.id).title)
    else:
        sets.rename(info := sets.get(key), name)
        session.say(set_document(sets.get(info.id)), f"Set {sets.get(info.id).name}")


@command(commands, "note")
@run_argument
@click.argument("text")
def note(session: Session, key: str, text: str) -> None:
    """Write a note on a run, in place of any that it has."""
    runs = session.project.runs
    runs.set_note(run := runs.get(key), text)
    session.say(run_summary(runs.get(run.id)), f"Noted on run {run.id}.")


@command(commands, "delete")
@click.argument("kind", type=click.Choice(["run", "set", "sweep"]))
@click.argument("key", metavar="WHICH")
@click.option("--with-runs", is_flag=True, help="Delete a set's runs with it.")
def delete(session: Session, kind: str, key: str, with_runs: bool) -> None:
    """Delete a run, a set, or a sweep with its runs."""
    project = session.project
    project.jobs.ensure_supervisor()
    if kind == "set":
        project.sets.delete(project.sets.get(key), with_runs)
    elif kind == "run":
        project.runs.delete([project.runs.get(key).id])
    else:
        project.runs.delete(project.runs.ids(sweep_id=project.sweeps.get(key).id))
    session.say({"deleted": kind, "which": key}, f"Deleted the {kind} {key}.")
