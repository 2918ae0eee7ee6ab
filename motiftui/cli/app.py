"""Commands that open the app."""

import gc
import os
import sys
from dataclasses import replace

import click

from motiftui.cli.options import command
from motiftui.cli.output import Session
from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.project.results.kept import KeptResult
from motiftui.runtime.cache import cache_folder

commands = click.Group()

_APP_TIMEOUT = 2  # seconds; a screen must not freeze for longer while another program has the project locked
_DEMO_WAIT = (
    "Studying 1,000 simulated ChIP-seq peaks. The app opens when that is done.",
    "The first search after installing compiles its code, which can take minutes.",
)


@command(commands, "open")
@click.argument("path", metavar="[PROJECT]", required=False)
def open_app(session: Session, path: str | None) -> None:
    """Open the app. `motiftui [PROJECT]` does the same."""
    _open(session, Project(path or session.project.path))


@command(commands, "demo")
@click.option("--copy", is_flag=True, help="Only copy the sample files to ./sample_data, for the manual's examples.")
def demo(session: Session, copy: bool) -> None:
    """Open the app on a study of sample data, in its own project."""
    from motiftui.cli.following import exit_unless_done, wait_for
    from motiftui.project.demo import add_sample_sets, copy_samples, start_sample_runs, start_sample_study

    if copy:
        folder = copy_samples()
        session.say({"path": str(folder)}, f"Copied the sample files to {folder}")
        return
    if not (click.get_current_context().params["project"] or os.environ.get("MOTIFTUI_PROJECT")):
        cache_folder().mkdir(parents=True, exist_ok=True)
        session = replace(session, project=Project(cache_folder("demo.db")))
    project = session.project
    if not session.json:
        _check_terminal()
        session.warn(() if project.results.ids() else _DEMO_WAIT)
    add_sample_sets(project)
    study = start_sample_study(project)
    if not session.json:
        wait_for(session, study)
        exit_unless_done(study := project.results.get(study.id))
    start_sample_runs(project)  # after the study, which has then had every core
    _open(session, project, study)


@command(commands, "completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(session: Session, shell: str) -> None:
    """Print the script that makes Tab complete commands and names.

    For bash, add this line to ~/.bashrc: eval "$(motiftui completion bash)"
    """
    from motiftui.cli.completion import write_script

    script = write_script(shell, click.get_current_context().find_root().command)
    session.write_as(shell, [script.encode()], None)


def _check_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("The app needs a terminal (with ssh, add -t). For the commands, see motiftui --help.")


def _open(session: Session, project: Project, demo_study: KeptResult | None = None) -> None:
    project.runs.status_counts()  # refuses a file that is not a project, before the screen is taken over
    if session.json:
        session.say({"project": str(project.path)})
        return
    _check_terminal()
    os.environ.setdefault("ESCDELAY", "15")  # ms that Textual waits after Escape, in case it starts another key
    os.environ.setdefault("TEXTUAL_FPS", "250")  # a key waits for the next frame; an idle app draws none
    from motiftui.ui.app import MotifApp

    app = MotifApp(Project(project.path, _APP_TIMEOUT, wait_once=True), session.ascii, demo_study=demo_study)
    gc.freeze()
    app.run(mouse=False)  # leaves the terminal's own selection and copying alone
    if app.active_jobs:
        click.echo("Jobs carry on in the background. Open the project again to follow them.")
    sys.exit(app.return_code)
