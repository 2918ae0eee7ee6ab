"""A screen of text: a log, or the result of an analysis."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from motiftui.ui.dialogs.saving import Save
from motiftui.ui.screens.shared.base import Page
from motiftui.ui.widgets.lines import Lines, View


class TextScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("e", "export", "export", tooltip="Save this to a file")]

    def __init__(self, title: str, view: View, export: Callable[[], Save] | None = None) -> None:
        super().__init__()
        self._title, self._export, self.lines = title, export, Lines(view)

    def body(self) -> ComposeResult:
        yield self.lines

    def load(self) -> None:
        self.lines.fit()
        self.lines.set_caption(self._title)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self._export is not None if action == "export" else super().check_action(action, parameters)

    def action_export(self) -> None:
        assert self._export
        self.app.push_screen(self._export())
