"""Waiting for a command."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from motiftui.model.errors import InputError
from motiftui.ui.commands import Command
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.base import Dialog
from motiftui.views.parts.charts import render_bar


class Busy(Dialog[Any]):
    """Answers with its JSON or the InputError, or None if the user stops it."""

    def __init__(self, title: str, words: Sequence[str], text: str = "") -> None:
        super().__init__()
        self._title, self._start = title, time.monotonic()
        self._work = Command(app_of(self).project.path, words, text)
        self._status = Static("\nWorking...\n")

    def compose(self) -> ComposeResult:
        yield self.box(self._title, "esc stop", self._status)

    def on_mount(self) -> None:
        self.set_interval(0.25, self._show_progress)
        self.run_worker(self._wait())

    def on_unmount(self) -> None:
        self._work.cancel()

    def _show_progress(self) -> None:
        seconds, fraction = time.monotonic() - self._start, self._work.fraction
        doing = "Working (the first use compiles its code)" if seconds > 3 else "Working"
        self._status.update(
            Text.assemble("\n", doing if fraction is None else render_bar(fraction, 60), f"  {seconds:.0f} s\n")
        )

    async def _wait(self) -> None:
        try:
            answer = await asyncio.to_thread(self._work.result)
        except InputError as error:
            answer = error
        if self.is_active:
            self.dismiss(answer)
