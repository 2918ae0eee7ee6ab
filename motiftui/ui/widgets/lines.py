"""Scrolling text that is laid out to fit the widget."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from motiftui.model.errors import InputError
from motiftui.ui.context import app_of
from motiftui.ui.widgets.viewport import Viewport
from motiftui.views.parts.text import BAD, Canvas, LazyLines, wrap_text

View = Callable[[Canvas], Sequence[Text]]


class Lines(Viewport):
    MARGIN = 1
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Scroll down", show=False),
        Binding("up,k", "move(-1)", "Scroll up", show=False),
        Binding("pagedown", "page(1)", "Next page", show=False),
        Binding("pageup", "page(-1)", "Previous page", show=False),
        Binding("home,g", "page(-1000000000)", "Go to the top", show=False),
        Binding("end,G", "page(1000000000)", "Go to the end", show=False),
        Binding("greater_than_sign", "pan(20)", "Scroll right", show=False),
        Binding("less_than_sign", "pan(-20)", "Scroll left", show=False),
    ]

    def __init__(self, view: View = lambda canvas: (), id: str | None = None, titled: bool = True) -> None:
        super().__init__(id, titled)
        self._view = view
        self.lines: Sequence[Text] = ()

    def show(self, view: View, keep_place: bool = False) -> None:
        self._view = view
        if not keep_place:
            self.top = self.left = 0
        self.fit()

    def fit(self) -> None:
        if self.area.width:
            is_first = not self.lines
            try:
                self.lines = self._view(Canvas(self.area.width, self.area.height, app_of(self).ascii))
            except InputError as error:
                self.lines = wrap_text(str(error), self.area.width, BAD)
            self.go_to(self.lines.start if is_first and isinstance(self.lines, LazyLines) else self.top)

    def row(self, y: int) -> Text:
        fixed = len(self.lines.head) if isinstance(self.lines, LazyLines) else 0
        index = y if y < fixed else self.top + y
        try:
            return self.lines[index] if index < len(self.lines) else Text()
        except (InputError, IndexError):  # deleted, or locked, since the view was made
            self.lines = ()
            return Text()

    def position(self) -> str:
        total, last = len(self.lines), self.top + self.area.height
        return f"lines {self.top + 1:,}-{last:,} of {total:,}" if total > self.area.height > 0 else ""

    def go_to(self, line: int) -> None:
        self.top = max(min(line, len(self.lines) - self.area.height), 0)
        self.redraw()

    def action_move(self, rows: int) -> None:
        self.go_to(self.top + rows)

    def action_pan(self, cells: int) -> None:
        widest = max(self.row(y).cell_len for y in range(self.area.height))
        self.left = max(min(self.left + cells, widest - self.area.width), 0)
        self.refresh()
