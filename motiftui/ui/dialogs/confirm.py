"""Asking before something is lost."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from motiftui.ui.dialogs.base import Dialog
from motiftui.units import blank_controls


class Confirm(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree", "Yes"), Binding("n", "leave", "No")]

    def __init__(self, question: str, act: Callable[[], None]) -> None:
        super().__init__()
        self._question, self._act = question, act

    def compose(self) -> ComposeResult:
        yield self.box("Are you sure?", "y yes · n no", Static(Text(f"\n{blank_controls(self._question)}\n")))

    def action_agree(self) -> None:
        self.dismiss(None)
        self._act()
