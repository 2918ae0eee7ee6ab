"""Commands that open the app."""

import gc
import os
import sys

import click

from motiftui.cli.options import command
from motiftui.cli.output import Session
from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.runtime.cache import cache_folder

commands = click.Group()

_APP_TIMEOUT = 2  # seconds; a screen must not freeze for longer while another program has the project locked


@command(commands, "open")
@click.argument("path", metavar="[PROJECT]", required=False)
def open_app(session: Session, path: str | None) -> None:
    """Open the app. `motiftui [PROJECT]` does the same."""
    _open(session, Project(path or session.project.path))


@command(commands, "demo")
def demo(session: Session) -> None:
    """Open the app on sample data, kept apart from your work."""
    from motiftui.project.demo import fill_with_samples

    project = session.project
    if not (click.get_current_context().params["project"] or os.environ.get("MOTIFTUI_PROJECT")):
        cache_folder().mkdir(parents=True, exist_ok=True)
        project = Project(cache_folder("demo.db"))
    fill_with_samples(project)
    _open(session, project, "Sets")


def _open(session: Session, project: Project, first_screen: str | None = None) -> None:
    project.runs.status_counts()  # refuses a file that is not a project, before the screen is taken over
    if session.json:
        session.say({"project": str(project.path)})
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("The app needs a terminal (with ssh, add -t). For the commands, see motiftui --help.")
    os.environ.setdefault("ESCDELAY", "25")  # ms that Textual waits after Escape, in case it starts another key
    from motiftui.ui.app import MotifApp

    app = MotifApp(Project(project.path, _APP_TIMEOUT, wait_once=True), session.ascii, first_screen=first_screen)
    gc.freeze()
    app.run(mouse=False)  # leaves the terminal's own selection and copying alone
    if app.active_jobs:
        click.echo("Jobs carry on in the background. Open the project again to follow them.")
    sys.exit(app.return_code)
