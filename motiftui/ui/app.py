"""The app: six screens on one project."""

import asyncio
import os
import time
from contextlib import ExitStack
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter, Monochrome
from textual.screen import Screen

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.analyses.registry import NAMES as ANALYSES
from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.project.results.kept import KeptResult
from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import Sweep
from motiftui.ui.bindings import list_active_keys
from motiftui.ui.context import ProjectApp
from motiftui.ui.dialogs.help import Help
from motiftui.ui.dialogs.new_run import NewRun
from motiftui.ui.dialogs.picker import Picker
from motiftui.ui.graphics import ImageDriver, may_show_images
from motiftui.ui.screens.analyses import ResultScreen
from motiftui.ui.screens.compare import CompareScreen
from motiftui.ui.screens.jobs import JobsScreen
from motiftui.ui.screens.motifs import MotifsScreen
from motiftui.ui.screens.results import ResultsScreen
from motiftui.ui.screens.runs import RunsScreen
from motiftui.ui.screens.sets import SetsScreen
from motiftui.ui.screens.shared.base import Page
from motiftui.ui.textual_internals import find_driver, install_escape_key_parser
from motiftui.ui.theme import THEME, TerminalFilter
from motiftui.ui.widgets.bars import TABS
from motiftui.ui.widgets.viewport import Viewport
from motiftui.views.analyses import prepare_view
from motiftui.workers.engine.client import wake_engine
from motiftui.workers.precompile import compile_in_background

_POLL_SECONDS = 0.2
_PAUSE_SECONDS = 0.05
_SUPERVISOR_CHECK_SECONDS = 2
_DEMO_HINT = "Down picks a motif, Enter opens its sites, and 1 lists the sets."
_DEMO_HINT_SECONDS = 20


class MotifApp(ProjectApp):
    TITLE = "motiftui"
    CSS_PATH = "styles.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    MODES: ClassVar = dict(
        zip(TABS, (SetsScreen, RunsScreen, MotifsScreen, CompareScreen, JobsScreen, ResultsScreen), strict=True)
    )
    ENABLE_COMMAND_PALETTE = False  # ours is a Picker, which keeps up with typing
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new_run", "new run", tooltip="Start a run, or a sweep of many"),
        *(Binding(str(key), f"go('{tab}')", f"Go to {tab}", show=False) for key, tab in enumerate(TABS, 1)),
        Binding("question_mark", "help", "help", show=False, tooltip="List the keys, and explain the columns"),
        Binding("q,ctrl+c,ctrl+q", "quit", "quit", show=False, tooltip="Quit; runs carry on in the background"),
        Binding("ctrl+p", "commands", "commands", show=False, tooltip="Find a command by name"),
    ]

    def __init__(
        self, project: Project, ascii: bool = False, warm: bool = True, demo_study: KeptResult | None = None
    ) -> None:
        self._keyboard_task: asyncio.Task[None] | None = None
        self._terminal_filter = TerminalFilter(ascii, colour=not os.environ.get("NO_COLOR"))
        super().__init__(project, ascii)
        self._warm = warm
        self._demo_study = demo_study
        install_escape_key_parser()
        if may_show_images() and not (ascii or os.environ.get("NO_COLOR")):
            self.driver_class = ImageDriver
        self.animation_level = "none"
        self.register_theme(THEME)
        self.theme = THEME.name
        self._revision: int | None = None
        self._next_supervisor_check = 0.0
        self._last_error = ""

    def refresh_css(self, animate: bool = True) -> None:
        """The styles never change once a screen is up, yet Textual would parse them twice more for each new one."""
        if not self._keyboard_task:
            super().refresh_css(animate)

    def delay_update(self, delay: float = 0.05) -> None:
        """Textual would end this pause with a timer that it skips if the process stalls, and so freeze the app."""
        (pause := ExitStack()).enter_context(self.batch_update())

        def resume() -> None:
            pause.close()
            if self.is_running:
                self.screen.refresh()

        asyncio.get_running_loop().call_later(delay, resume)

    def get_line_filters(self) -> list[LineFilter]:
        """Textual's own answer to NO_COLOR is to paint in greys."""
        return [
            *(each for each in super().get_line_filters() if not isinstance(each, Monochrome)),
            self._terminal_filter,
        ]

    async def on_mount(self) -> None:
        default_screen = "Runs"
        with self.report_errors():
            self._revision = self.project.revision()
            self.count_jobs()
            if self.active_jobs:
                default_screen = "Jobs" if self.active_runs else "Results"
            elif not self.project.runs.status_counts():
                default_screen = "Sets"
        await self.switch_mode("Results" if self._demo_study else default_screen)
        if self._demo_study:
            await self.push_screen(ResultScreen(self._demo_study))
            self.show_message(_DEMO_HINT, seconds=_DEMO_HINT_SECONDS)
        self._keyboard_task = asyncio.create_task(self.keyboard.serve())
        self.set_interval(_POLL_SECONDS, self.poll)
        self.set_timer(0.5, self._warm_up)

    def on_images_available(self) -> None:
        for screen in self.screen_stack:
            for viewport in screen.query(Viewport):
                viewport.fit()
        self.screen.refresh()

    def on_resize(self) -> None:
        if isinstance(driver := find_driver(self), ImageDriver):
            driver.ask_cell_size()

    def on_unmount(self) -> None:
        if self._keyboard_task:
            self._keyboard_task.cancel()

    async def on_event(self, event: events.Event) -> None:
        if self.keyboard.defer(event):
            return
        if isinstance(event, events.Key) and not event.is_forwarded and event.key not in ("up", "down"):
            self.clear_hint()
        await super().on_event(event)

    def _warm_up(self) -> None:
        """While the user looks around, get ready for a first run."""
        for name in NAMES:
            spec_of(name)
        if self._warm:
            wake_engine()
        if self._warm and not self.active_jobs:
            compile_in_background("discover", "meme")
        if self._warm:
            self.run_worker(self._prepare_views())

    async def _prepare_views(self) -> None:
        """One at a time, so that keys are answered in between."""
        for kind in ANALYSES:
            await asyncio.sleep(_PAUSE_SECONDS)
            prepare_view(kind)

    def poll(self) -> None:
        """Follow the project, which a supervisor, another app or a script may change."""
        if not self.is_running:  # the timer outlives the screens as the app closes
            return
        page = self.screen
        try:
            if (revision := self.project.revision()) is None:
                self._revision = None  # so that what could not be read during a lock is read after it
            elif revision != self._revision:
                self.count_jobs()
                self._revision = revision
                if isinstance(page, Page):
                    page.reload()
            elif self.active_jobs and isinstance(page, Page):
                page.tick()
        except InputError as error:
            self._report_once(error)
        if self.active_jobs and time.monotonic() > self._next_supervisor_check:
            self._next_supervisor_check = time.monotonic() + _SUPERVISOR_CHECK_SECONDS
            self.run_worker(self._check_supervisor())

    async def _check_supervisor(self) -> None:
        try:
            await asyncio.to_thread(self.project.jobs.ensure_supervisor)
        except InputError as error:
            self._report_once(error)

    def _report_once(self, error: InputError) -> None:
        """Polling meets the same error again and again; show it once."""
        if str(error) != self._last_error:
            self._last_error = str(error)
            self.show_message(str(error), error=True)

    def action_new_run(self, algorithm: str = NAMES[0], *, like: Run | None = None) -> None:
        if not self.project.sets.all():
            raise InputError("There is nothing to search yet. Press 1, then i, to import sequences.")
        set_id = self.screen.set_in_view() if isinstance(self.screen, Page) else None
        self.push_screen(NewRun(algorithm, set_id, like), self._show_started_job)

    async def _show_started_job(self, started: Run | Sweep | None) -> None:
        if started is not None:
            self.poll()
            await self.action_go("Jobs")
            assert isinstance(self.screen, JobsScreen)
            self.screen.select(("run" if isinstance(started, Run) else "sweep", started.id))

    def action_help(self) -> None:
        self.push_screen(Help(self.screen))

    def action_commands(self) -> None:
        about, actions = {}, {}
        for keys, node, binding in list_active_keys(self.screen):
            if binding.action != "commands" and isinstance(node, Screen | App):
                name = f"{binding.description} ({keys})"
                about[name], actions[name] = binding.tooltip, (binding.action, node)
        for name in NAMES:
            about[f"run {name}"], actions[f"run {name}"] = spec_of(name).summary, (f"new_run('{name}')", self)

        async def run_command(chosen: list[str] | None) -> None:
            if chosen:
                self.call_later(self.run_action, *actions[chosen[0]])

        self.push_screen(Picker("Commands", about), run_command)
