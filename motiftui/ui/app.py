"""The app: five screens on one project."""

import asyncio
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter, Monochrome
from textual.screen import Screen

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import Sweep
from motiftui.ui.dialogs.help import Help, list_active_keys
from motiftui.ui.dialogs.new_run import NewRun
from motiftui.ui.dialogs.picker import Picker
from motiftui.ui.keyboard import Keyboard, keep_escapes_apart
from motiftui.ui.screens.base import Page
from motiftui.ui.screens.compare import CompareScreen
from motiftui.ui.screens.jobs import JobsScreen
from motiftui.ui.screens.motifs import MotifsScreen
from motiftui.ui.screens.runs import RunsScreen
from motiftui.ui.screens.sets import SetsScreen
from motiftui.ui.theme import THEME, TerminalFilter
from motiftui.ui.widgets.bars import TABS
from motiftui.workers.warm import warm_in_background

_POLL_SECONDS = 0.2
_TEND_SECONDS = 2


class MotifApp(App[None]):
    TITLE = "motiftui"
    CSS_PATH = "styles.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    MODES: ClassVar = dict(zip(TABS, (SetsScreen, RunsScreen, MotifsScreen, CompareScreen, JobsScreen), strict=True))
    ENABLE_COMMAND_PALETTE = False  # ours is a Picker, which keeps up with typing
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new_run", "new run", tooltip="Start a run, or a sweep of many"),
        *(Binding(str(key), f"go('{tab}')", f"Go to {tab}", show=False) for key, tab in enumerate(TABS, 1)),
        Binding("question_mark", "help", "help", show=False, tooltip="List the keys"),
        Binding("q,ctrl+c,ctrl+q", "quit", "quit", show=False, tooltip="Quit; runs carry on in the background"),
        Binding("ctrl+p", "commands", "commands", show=False, tooltip="Find a command by name"),
    ]

    def __init__(
        self, project: Project, ascii: bool = False, warm: bool = True, first_screen: str | None = None
    ) -> None:
        self._typing: asyncio.Task[None] | None = None
        self._filter = TerminalFilter(ascii, colour=not os.environ.get("NO_COLOR"))
        super().__init__()
        self.project, self.ascii, self._warm = project, ascii, warm
        self._first_screen = first_screen
        self.keyboard = Keyboard(self)
        keep_escapes_apart()
        self.marked: list[int] = []
        self.group: list[int] = []  # a sweep's runs or a filter's, compared without being marked
        self.in_flight = 0
        self.animation_level = "none"
        self.register_theme(THEME)
        self.theme = THEME.name
        self._revision: int | None = None
        self._next_tending = 0.0
        self._complaint = ""

    @property
    def compared(self) -> list[int]:
        return self.marked or self.group

    def refresh_css(self, animate: bool = True) -> None:
        """The styles never change once a screen is up, yet Textual would parse them twice more for each new one."""
        if not self._typing:
            super().refresh_css(animate)

    def get_line_filters(self) -> list[LineFilter]:
        """Textual's own answer to NO_COLOR is to paint in greys."""
        return [*(each for each in super().get_line_filters() if not isinstance(each, Monochrome)), self._filter]

    async def on_mount(self) -> None:
        usual = "Runs"
        with self.refusals_told():
            self._revision, self.in_flight = self.project.revision(), self.project.jobs.count()
            usual = "Jobs" if self.in_flight else "Runs" if self.project.runs.status_counts() else "Sets"
        await self.switch_mode(self._first_screen or usual)
        self._typing = asyncio.create_task(self.keyboard.serve())
        self.set_interval(_POLL_SECONDS, self.poll)
        self.set_timer(0.5, self._prepare)

    def on_unmount(self) -> None:
        if self._typing:
            self._typing.cancel()

    async def on_event(self, event: events.Event) -> None:
        if not self.keyboard.holds(event):
            await super().on_event(event)

    def _prepare(self) -> None:
        """While the user looks around, get ready for a first run."""
        for name in NAMES:
            spec_of(name)
        if self._warm and not self.in_flight:
            warm_in_background("discover", "meme")

    def poll(self) -> None:
        """Follow the project, which a supervisor, another app or a script may change."""
        if not self.is_running:  # the timer outlives the screens as the app closes
            return
        page = self.screen
        try:
            if (revision := self.project.revision()) is None:
                self._revision = None  # so that what could not be read during a lock is read after it
            elif revision != self._revision:
                self.in_flight = self.project.jobs.count()
                self._revision = revision
                if isinstance(page, Page):
                    page.reload()
            elif self.in_flight and isinstance(page, Page):
                page.tick()
        except InputError as error:
            self._complain(error)
        if self.in_flight and time.monotonic() > self._next_tending:
            self._next_tending = time.monotonic() + _TEND_SECONDS
            self.run_worker(self._tend())

    async def _tend(self) -> None:
        try:
            await asyncio.to_thread(self.project.jobs.ensure_supervisor)
        except InputError as error:
            self._complain(error)

    def _complain(self, error: InputError) -> None:
        if str(error) != self._complaint:
            self._complaint = str(error)
            self.tell(str(error), error=True)

    def tell(self, message: str, error: bool = False) -> None:
        self.clear_notifications()
        self.notify(message, severity="error" if error else "information", markup=False, timeout=8 if error else 4)

    async def _dispatch_action(self, *arguments: Any, **keywords: Any) -> bool:
        """Every key's action passes through here, so this is where a refusal becomes a message."""
        with self.refusals_told():
            return await super()._dispatch_action(*arguments, **keywords)
        return True

    @contextmanager
    def refusals_told(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.tell(str(error), error=True)

    async def action_go(self, tab: str) -> None:
        with self.batch_update():
            while len(self.screen_stack) > 1:
                await self.pop_screen()
            await self.switch_mode(tab)

    def action_new_run(self, algorithm: str = NAMES[0], like: Run | None = None) -> None:
        if not self.project.sets.all():
            raise InputError("There is nothing to search yet. Press 1, then i, to import sequences.")
        set_id = self.screen.set_in_view() if isinstance(self.screen, Page) else None
        self.push_screen(NewRun(algorithm, set_id, like), self._watch)

    async def _watch(self, started: Run | Sweep | None) -> None:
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

        async def obey(chosen: list[str] | None) -> None:
            if chosen:
                self.call_later(self.run_action, *actions[chosen[0]])

        self.push_screen(Picker("Commands", about), obey)
