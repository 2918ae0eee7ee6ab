"""One row of a form, for one parameter."""

import os
import shlex
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from motiftui.parameters import Parameter
from motiftui.ui.dialogs.picker import Picker
from motiftui.units import blank_controls, format_value
from motiftui.views.parts.text import ACCENT, BAD, QUIET, fit_cell, wrap_text

AUTOMATIC = "auto"
_LABEL_WIDTH = 19  # cells, as in the style sheet


class Choice(Widget, can_focus=True):
    """One of a list or, in a sweep, several."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "Next choice"),
        Binding("left", "step(-1)", "Previous choice"),
        Binding("space", "pick", "Choose from a list"),
    ]

    class Changed(Message):
        """The selection has changed."""

    def __init__(self, title: str, options: Mapping[str, str], selected: Sequence[str], several: bool) -> None:
        """`options` holds each one's description."""
        super().__init__()
        self._title, self._options, self.selected, self.several = title, options, list(selected), several

    def render(self) -> Text:
        if not any(self._options.values()):
            boxes = [(f"[{each}]", "bold") if each in self.selected else (f" {each} ", QUIET) for each in self._options]
            return fit_cell(Text.assemble(*boxes), self.size.width)
        return fit_cell(self._render_selection(), self.size.width)

    def clipped_description(self) -> str:
        """The description of the one chosen, where the row has no room for it."""
        about = self._options[self.selected[0]]
        clipped = about and len(self.selected) == 1 and self._render_selection().cell_len > self.size.width
        return f"{about}. " if clipped else ""

    def _render_selection(self) -> Text:
        about = self._options[self.selected[0]] if len(self.selected) == 1 else f"{len(self.selected)} chosen"
        return Text.assemble(
            (blank_controls(f"[{', '.join(self.selected)}]"), "bold"), (f" {blank_controls(about)}", QUIET)
        )

    def action_step(self, step: int) -> None:
        names = list(self._options)
        self._select([names[(names.index(self.selected[0]) + step) % len(names)]])

    def action_pick(self) -> None:
        if len(self._options) == 2 and not self.several:
            self.action_step(1)
        else:
            self.app.push_screen(Picker(self._title, self._options, self.selected, self.several), self._select)

    def _select(self, selected: list[str] | None) -> None:
        if selected:
            self.selected = selected
            self.refresh()
            self.post_message(self.Changed())


class Entry(Input):
    """Where it names a file or a set, Tab completes the name, as in a shell."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete", "Complete the name")]

    def __init__(self, value: str, placeholder: str, names: Sequence[str] | None = None, many: bool = False) -> None:
        super().__init__(value, placeholder=placeholder)
        self.cursor_blink = False  # a blink is traffic on the line
        self._names, self._many = names, many

    @property
    def word(self) -> str:
        """What is being completed: the last of several names."""
        return self.value.rpartition(" ")[2] if self._many else self.value

    def completions(self) -> list[str]:
        if self._names is None:
            return []
        folder, start = os.path.split(self.word)
        try:
            with os.scandir(os.path.expanduser(folder or ".")) as entries:
                files = [
                    os.path.join(folder, entry.name) + ("/" if entry.is_dir() else "")
                    for entry in entries
                    if entry.name.startswith(start) and (start or not entry.name.startswith("."))
                ]
        except (OSError, ValueError):
            files = []
        return [name for name in self._names if name.startswith(self.word)] + sorted(files)

    def action_complete(self) -> None:
        # Letter by letter, as a shell completes.
        common = os.path.commonprefix(self.completions()) if self.word else ""  # noqa: RUF071
        if len(common) > len(self.word):
            self.value += common[len(self.word) :]
            self.cursor_position = len(self.value)
        elif not self.word or self.word in self.completions() or not common:
            self.screen.focus_next()


class Field(Widget):
    def __init__(self, parameter: Parameter, control: Choice | Entry) -> None:
        super().__init__()
        self.parameter, self.control = parameter, control
        self._problem: list[Text] = []

    @classmethod
    def of(cls, parameter: Parameter, value: Any = None, sets: Sequence[str] = (), several: bool = False) -> "Field":
        """Showing the default, where there is no value."""
        default = _as_typed(parameter.default)
        choices = ("no", "yes") if parameter.kind is bool else parameter.choices
        if choices:
            options = dict.fromkeys([AUTOMATIC, *choices] if parameter.default is None else choices, "")
            selected = [each for each in _as_typed(value).split(",") if each in options] or [default or AUTOMATIC]
            return cls(parameter, Choice(parameter.flag, options, selected, several and parameter.kind is not bool))
        names = {"set": sets, "file": (), "motifs": (), "path": ()}.get(parameter.option.source or "")
        return cls(parameter, Entry(_as_typed(value), default or parameter.option.empty, names, parameter.many))

    @property
    def value(self) -> str:
        """As typed; empty while the default stands."""
        if isinstance(self.control, Entry):
            return self.control.value.strip()
        text = ",".join(each for each in self.control.selected if each != AUTOMATIC)
        return "" if text == _as_typed(self.parameter.default) else text

    def compose(self) -> ComposeResult:
        yield self.control

    def help(self) -> str:
        option = self.parameter.option
        if isinstance(self.control, Choice):
            automatic = f" Auto: {option.empty}." if option.empty else ""
            keys = "Left and right change it; space lists them"
            if self.control.several:
                keys += " to pick one or several"
            return f"{self.control.clipped_description()}{option.help}{automatic} {keys}."
        if (found := self.control.completions()) and self.control.word not in found:
            names = (each[each.rstrip("/").rfind("/") + 1 :] for each in found[:30])
            return f"{option.help} Tab completes: {'  '.join(names)}"
        return option.help

    def set_problem(self, problem: str) -> None:
        lines = wrap_text(f"! {problem}", (self.size.width or 76) - _LABEL_WIDTH, BAD) if problem else []
        if lines != self._problem:
            self._problem, self.styles.height = lines, 1 + len(lines)
            self.refresh()

    def on_descendant_focus(self) -> None:
        self.refresh()

    def on_descendant_blur(self) -> None:
        self.refresh()

    def render(self) -> Text:
        """The label and any problem. The control lies over the rest of the first line."""
        focused = self.screen.focused is self.control
        label = Text(f"{'>' if focused else ' '} {self.parameter.flag}", f"bold {ACCENT}" if focused else "")
        return Text("\n" + " " * _LABEL_WIDTH).join([label, *self._problem])


def _as_typed(value: object) -> str:
    """As the user would type it: unlike `format_value`, with no rounding and no commas."""
    if value is None:
        return ""
    if isinstance(value, tuple | list):
        return shlex.join(value)
    return format_value(value) if isinstance(value, bool) else str(value)
