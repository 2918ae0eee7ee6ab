"""Choosing from a list, which typing narrows."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from motiftui.ui.dialogs.base import Dialog
from motiftui.ui.widgets.table import Table
from motiftui.units import blank_controls
from motiftui.views.parts.text import QUIET, Column

_MAX_ROWS = 20


class Picker(Dialog[list[str]]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "Choose")]

    def __init__(
        self, title: str, options: Mapping[str, str], selected: Sequence[str] = (), several: bool = False
    ) -> None:
        super().__init__()
        self._title, self._options, self._several, self._typed = title, options, several, ""
        self._marked = list(selected) if len(selected) > 1 else []
        self._first = next(iter(selected), None)
        self._table = Table(titled=len(options) > _MAX_ROWS)  # its rule says how many there are
        self._table.marked = self._marked
        self._table.styles.height = min(len(options), _MAX_ROWS + 1) + 1

    def compose(self) -> ComposeResult:
        hints = ["type to find", "enter choose", "esc back"]
        if self._several:
            hints.insert(1, "space marks several")
        yield self.box(self._title, " · ".join(hints), self._table)

    def on_mount(self) -> None:
        self._fill(self._first)

    def on_key(self, event: events.Key) -> None:
        key = self._table.key
        if event.key == "space" and self._several and key is not None:
            if key in self._marked:
                self._marked.remove(key)
            else:
                self._marked.append(key)
            self._table.action_move(1)
        elif event.key == "backspace" or event.is_printable:
            self._typed = self._typed[:-1] if event.key == "backspace" else self._typed + (event.character or "")
            self._fill()
        else:
            return
        event.stop()

    def _fill(self, cursor_on: str | None = None) -> None:
        typed = self._typed.lower().strip()
        names = sorted(
            (name for name, about in self._options.items() if typed in f"{name} {about}".lower()),
            key=lambda name: (not name.lower().startswith(typed), typed not in name.lower()),
        )
        rows = {name: (name, Text(blank_controls(self._options[name]), QUIET)) for name in names}
        self._table.fill(
            [Column("", max_width=36, min_width=24), Column("", max_width=90)],
            names,
            lambda keys: rows,
            cursor_on or next(iter(names), None),
        )
        self.query_one("#box").border_title = Content(f"{self._title}: {self._typed}" if self._typed else self._title)

    def action_choose(self) -> None:
        if self._marked or self._table.key is not None:
            self.dismiss(self._marked or [self._table.key])
