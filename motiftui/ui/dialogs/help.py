"""The list of keys, made from the bindings in force, and what the screen's columns mean."""

from typing import Any, ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from motiftui.ui.bindings import list_active_keys
from motiftui.ui.dialogs.base import Dialog
from motiftui.ui.widgets.lines import Lines
from motiftui.ui.widgets.table import Table
from motiftui.views.headings import MEANINGS
from motiftui.views.parts.text import ACCENT, Canvas, fit_cell, render_facts, render_heading

_FORM_KEYS = {
    "up down": "Move between the fields",
    "left right": "Change a choice",
    "space": "List the choices; in that list, mark several for a sweep",
    "tab": "Complete the name of a file or a set",
    "enter": "Go ahead",
    "esc": "Go back",
}


def _key_line(keys: str, meaning: str) -> Text:
    return Text.assemble(fit_cell(Text(keys, f"bold {ACCENT}"), 15), meaning)


class Help(Dialog[None]):
    DEFAULT_CLASSES = "-tall"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,enter", "leave", "Close")]

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__()
        self._keys = list_active_keys(screen)
        headings = (column.title for table in screen.query(Table) for column in table.columns if column.max_width)
        self._meanings = {title: MEANINGS[title] for title in headings if title in MEANINGS}

    def compose(self) -> ComposeResult:
        yield self.box(
            "Keys and columns" if self._meanings else "Keys",
            "up, down scroll · esc close",
            Lines(self._lines, titled=False),
        )

    def _lines(self, canvas: Canvas) -> list[Text]:
        groups: dict[str, list[Text]] = {"This screen": [], "Columns": [], "Everywhere": [], "Moving": []}
        for keys, node, binding in self._keys:
            if isinstance(node, Screen):
                group = "This screen"
            elif isinstance(node, App):
                group = "Everywhere"
            else:
                group = "Moving"
            groups[group].append(_key_line(keys, binding.tooltip or binding.description))
        groups["Columns"] = render_facts(self._meanings, canvas.width)
        groups["In a form"] = [_key_line(keys, meaning) for keys, meaning in _FORM_KEYS.items()]
        return [
            line for title, lines in groups.items() if lines for line in (render_heading(title, canvas.width), *lines)
        ]
