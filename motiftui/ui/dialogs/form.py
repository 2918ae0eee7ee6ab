"""A form made from declared parameters, with help on each field and errors shown in place."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Input, Static

from motiftui.model.errors import InputError, ParameterError
from motiftui.parameters import Option, Parameter
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.base import Dialog
from motiftui.ui.dialogs.busy import Busy
from motiftui.ui.dialogs.fields import Choice, Field
from motiftui.views.parts.text import BAD, QUIET, wrap_text

Values = dict[str, str]

_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]*)")


def text_parameter(name: str, help: str, empty: str = "", source: Any = None) -> Parameter:
    return Parameter(name, str, (), True, None, Option(help, empty=empty, source=source))


class FormDialog(Dialog[Any]):
    """`check` runs at each change, and may say what is to come. `submit` acts, and gives the dialog's answer.

    Either may raise InputError. For slow work, `submit` returns a Busy, whose answer is then the dialog's.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Go ahead", priority=True),
        Binding("down", "app.focus_next", "Next field", priority=True),
        Binding("up", "app.focus_previous", "Previous field", priority=True),
    ]

    def __init__(
        self,
        title: str,
        verb: str,
        parameters: Sequence[Parameter],
        submit: Callable[[Values], Any],
        check: Callable[[Values], Sequence[tuple[str, str]] | None] = lambda values: None,
        values: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self._title, self._verb, self._submit, self._check = title, verb, submit, check
        self._parameters, self._initial = parameters, values or {}
        names_sets = any(parameter.option.source == "set" for parameter in parameters)
        self._set_names = [info.name for info in app_of(self).project.sets.all()] if names_sets else []
        self._rejected_values: Values | None = None
        self._file_to_replace = ""
        self._advice = Static(id="advice")
        self._remarks: Sequence[tuple[str, str]] = ()  # each with its style

    def compose(self) -> ComposeResult:
        fields = VerticalScroll(*self.rows(), id="fields", can_focus=False)
        yield self.box(self._title, f"up, down move · enter {self._verb} · esc back", fields, self._advice)

    def rows(self) -> list[Widget]:
        return [
            Field.of(parameter, self._initial.get(parameter.name), self._set_names) for parameter in self._parameters
        ]

    def values(self) -> Values:
        """Only those that were filled in."""
        return {field.parameter.name: field.value for field in self.query(Field) if field.display and field.value}

    def on_mount(self) -> None:
        self.call_after_refresh(self.review)

    @on(Input.Changed)
    @on(Choice.Changed)
    def review(self) -> None:
        if self.values() == self._rejected_values:
            return  # the reason stays until something changes
        self._rejected_values = None
        try:
            self._show_feedback(None, self._check(self.values()) or ())
        except InputError as error:
            self._show_feedback(error)

    def on_descendant_focus(self) -> None:
        self._update_advice()

    def action_submit(self) -> None:
        try:
            self._check(self.values())
            answer = self._submit(self.values())
        except InputError as error:
            answer = error
        if isinstance(answer, Busy):
            self.app.push_screen(answer, self.finish)
        else:
            self.finish(True if answer is None else answer)

    def confirm_replacing(self, field: str, path: str) -> None:
        """A file that is there already takes a second Enter."""
        if os.path.lexists(path) and path != self._file_to_replace:
            self._file_to_replace = path
            raise ParameterError(field, "exists already; press enter again to replace it")

    def finish(self, answer: Any) -> None:
        if isinstance(answer, InputError):
            self._rejected_values = self.values()
            if field := self._show_feedback(answer) or next(iter(self._find_named_fields(str(answer))), None):
                field.control.focus()
        elif answer is not None:
            self.dismiss(answer)

    def _show_feedback(self, error: InputError | None, remarks: Sequence[tuple[str, str]] = ()) -> Field | None:
        """Returns the field at fault, if there is one."""
        wrong = None
        for field in self.query(Field):
            if isinstance(error, ParameterError) and field.display and field.parameter.name == error.parameter:
                wrong = field
                field.set_problem(self._reword(error.problem))
            else:
                field.set_problem("")
        off_screen = wrong is None or not wrong.region.overlaps(self.query_one("#fields").region)
        self._remarks = [(self._reword(str(error)), BAD)] if error and off_screen else remarks
        self._update_advice()
        return wrong

    def _find_named_fields(self, message: str) -> list[Field]:
        """Those whose flags are in a message, in its order."""
        fields = {field.parameter.flag: field for field in self.query(Field) if field.display}
        return [fields[flag] for flag in _FLAG.findall(message) if flag in fields]

    def _reword(self, message: str) -> str:
        """A message that was written for the command line names a field as its label does."""
        labels = {field.parameter.flag for field in self._find_named_fields(message)}
        return _FLAG.sub(lambda flag: flag[1] if flag[1] in labels else flag[0], message)

    def _update_advice(self) -> None:
        width = self._advice.size.width or 76
        field = next((field for field in self.query(Field) if field.control is self.focused), None)
        lines = wrap_text(field.help(), width, QUIET)[:4] if field else []
        lines += [line for remark, style in self._remarks for line in wrap_text(remark, width, style)]
        self._advice.update(Text("\n").join(lines))


def ask(title: str, name: str, help: str, value: str, act: Callable[[str], Any], source: Any = None) -> FormDialog:
    """A form of one field."""
    parameter = text_parameter(name, help, source=source)
    return FormDialog(title, "ok", [parameter], lambda values: act(values.get(name, "")), values={name: value})
