"""The sequence viewer, with sites in place."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from motiftui.model.errors import InputError
from motiftui.ui.dialogs.form import ask
from motiftui.ui.screens.text import TextScreen
from motiftui.views.sites import SequenceLines, SitesInSet

_LINES_ABOVE = 2  # a site that is jumped to


class SequencesScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right_square_bracket", "site(1)", "next site", tooltip="Go to the next site"),
        Binding("left_square_bracket", "site(-1)", "previous site", tooltip="Go to the previous site"),
        Binding("slash", "find", "find", tooltip="Go to a sequence by its name"),
    ]

    def __init__(self, title: str, placed: SitesInSet) -> None:
        key = "; underlined sites are on the minus strand" * bool((placed.sites["strand"] < 0).any())
        super().__init__(title + key, lambda canvas: SequenceLines(placed, canvas.width))
        self._placed, self._sought = placed, ""

    def on_resize(self) -> None:
        self.call_after_refresh(self.refresh_bindings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("site", "find") and not isinstance(self.lines.lines, SequenceLines):
            return False
        return len(self._placed.sites) > 0 if action == "site" else super().check_action(action, parameters)

    def action_site(self, step: int) -> None:
        assert isinstance(self.lines.lines, SequenceLines)
        if (line := self.lines.lines.next_site(self.lines.top + _LINES_ABOVE, step)) is None:
            raise InputError("There are no more sites that way.")
        self.lines.go_to(line - _LINES_ABOVE)

    def action_find(self) -> None:
        self.app.push_screen(ask("Find a sequence", "name", "Any part of its name.", self._sought, self._find))

    def _find(self, text: str) -> None:
        lines, sets, info = self.lines.lines, self._placed.sets, self._placed.info
        assert isinstance(lines, SequenceLines)
        self._sought = text
        index = sets.find_record(info, text, lines.sequence_at(self.lines.top))
        if index is None and (index := sets.find_record(info, text)) is None:
            raise InputError(f"No sequence's name holds {text!r}.")
        self.lines.go_to(lines.line_of(index))
