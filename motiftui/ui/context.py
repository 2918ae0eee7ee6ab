"""What screens, dialogs and widgets may ask of the app. They import this, never app.py, which imports them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from textual.app import App
from textual.dom import DOMNode

from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.project.results.runs import Run
from motiftui.ui.keyboard import KeyQueue
from motiftui.views.parts.text import wrap_text


class ProjectApp(App[None]):
    """The open project, the state that screens share, and messages to the user."""

    def __init__(self, project: Project, ascii: bool) -> None:
        super().__init__()
        self.project, self.ascii = project, ascii
        self.keyboard = KeyQueue(self)
        self.marked: list[int] = []  # run ids
        self.group: list[int] = []  # a sweep's runs or a filter's, compared without being marked
        self.active_runs = self.active_analyses = 0  # queued or running
        self._shows_hint = False

    @property
    def active_jobs(self) -> int:
        return self.active_runs + self.active_analyses

    def count_jobs(self) -> None:
        self.active_runs, self.active_analyses = self.project.jobs.count(), self.project.jobs.count("result")

    @property
    def compared_runs(self) -> list[int]:
        return self.marked or self.group

    def show_message(self, message: str, error: bool = False, seconds: float = 8) -> None:
        self.clear_notifications()
        self._shows_hint = not error
        # A toast that wraps by itself is measured at a greater width than it gets, and loses its last line.
        message = "\n".join(line.plain for line in wrap_text(message, self.size.width * 9 // 10 - 5))
        self.notify(message, severity="error" if error else "information", markup=False, timeout=seconds)

    def clear_hint(self) -> None:
        """A message that is no error has done its job once the user goes on."""
        if self._shows_hint:
            self._shows_hint = False
            self.clear_notifications()

    @contextmanager
    def report_errors(self) -> Iterator[None]:
        """Show an InputError as a message, and carry on."""
        try:
            yield
        except InputError as error:
            self.show_message(str(error), error=True)

    async def run_action(self, *arguments: Any, **keywords: Any) -> bool:
        """Every key's action passes through here, so no action need catch its own InputError."""
        with self.report_errors():
            return await super().run_action(*arguments, **keywords)
        return True

    async def action_go(self, tab: str) -> None:
        with self.batch_update():
            while len(self.screen_stack) > 1:
                await self.pop_screen()
            await self.switch_mode(tab)

    def action_new_run(self, *, like: Run | None = None) -> None:
        """Open the form for a run, filled in as `like` was."""
        raise NotImplementedError


def app_of(node: DOMNode) -> ProjectApp:
    return cast(ProjectApp, node.app)
