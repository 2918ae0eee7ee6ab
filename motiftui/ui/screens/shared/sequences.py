"""The sequence viewer, with sites in place."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from motiftui.model.errors import InputError
from motiftui.ui.dialogs.form import ask
from motiftui.ui.screens.shared.text import TextScreen
from motiftui.views.sequences import SequenceLines
from motiftui.views.sites import SitesInSet

_LINES_ABOVE = 2  # left in view above a site that is jumped to


class SequencesScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right_square_bracket", "site(1)", "next site", tooltip="Go to the next site"),
        Binding("left_square_bracket", "site(-1)", "previous site", tooltip="Go to the previous site"),
        Binding("slash", "find", "find", tooltip="Go to a sequence by its name"),
    ]

    def __init__(self, title: str, in_set: SitesInSet) -> None:
        if (in_set.sites["strand"] < 0).any():
            title += "; underlined sites are on the minus strand"
        super().__init__(title, lambda canvas: SequenceLines(in_set, canvas.width))
        self._in_set, self._query = in_set, ""

    def on_resize(self) -> None:
        self.call_after_refresh(self.refresh_bindings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("site", "find") and not isinstance(self.lines.lines, SequenceLines):
            return False
        return len(self._in_set.sites) > 0 if action == "site" else super().check_action(action, parameters)

    def action_site(self, step: int) -> None:
        assert isinstance(self.lines.lines, SequenceLines)
        if (line := self.lines.lines.next_site(self.lines.top + _LINES_ABOVE, step)) is None:
            raise InputError("There are no more sites that way.")
        self.lines.go_to(line - _LINES_ABOVE)

    def action_find(self) -> None:
        self.app.push_screen(ask("Find a sequence", "name", "Any part of its name.", self._query, self._find))

    def _find(self, text: str) -> None:
        lines, sets, info = self.lines.lines, self._in_set.sets, self._in_set.info
        assert isinstance(lines, SequenceLines)
        self._query = text
        index = sets.find_record(info, text, lines.sequence_at(self.lines.top))
        if index is None and (index := sets.find_record(info, text)) is None:
            raise InputError(f"No sequence's name holds {text!r}.")
        self.lines.go_to(lines.line_of(index))
