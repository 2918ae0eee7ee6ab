"""Results: the history of the analyses."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from motiftui.analyses.spec import Subject
from motiftui.project.results.kept import ORDERS, KeptResult
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.confirm import Confirm
from motiftui.ui.dialogs.jobs import ask_name, ask_note
from motiftui.ui.screens.analyses import RESULT_BINDINGS, ResultActions, ResultScreen, offer_analyses
from motiftui.ui.screens.shared.base import ListPage
from motiftui.views.parts.text import Canvas, Cell, Column
from motiftui.views.results import RESULT_COLUMNS, format_result_row, render_result_log, render_state


class ResultsScreen(ResultActions, ListPage):
    CAPTION = "Results"
    FIRST_KEYS = "esc enter a e r / R d"
    EMPTY = (
        "The results of scan, enrich and the other analyses are kept here.\n\n"
        "a   starts one, here or on a set, a run or a motif"
    )
    ORDERS: ClassVar[Sequence[str]] = ORDERS
    ROWLESS_ACTIONS = ("analyse",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "open", tooltip="Show the result"),
        Binding("a", "analyse", "analyse", tooltip="Start an analysis"),
        *RESULT_BINDINGS,
        Binding("R", "rename", "rename", tooltip="Name the result"),
        Binding("o", "note", "note", tooltip="Write a note on the result"),
        Binding("d", "delete", "delete", tooltip="Delete the result"),
    ]

    @property
    def kept(self) -> KeptResult:
        return self.project.results.get(self.table.key)

    def columns(self) -> Sequence[Column]:
        return RESULT_COLUMNS

    def keys(self, text: str, order: str) -> Sequence[Any]:
        return self.project.results.ids(text, order)

    def cells(self, keys: Sequence[Any]) -> Mapping[Any, Sequence[Cell]]:
        return {kept.id: format_result_row(kept) for kept in self.project.results.many(keys)}

    def preview_title(self, key: int) -> str:
        return self.project.results.get(key).title

    def preview(self, key: int, canvas: Canvas) -> Sequence[Text]:
        kept = self.project.results.get(key)
        state = render_state(self.project, kept, canvas.width)
        return [*state, *([Text()] if state else []), *render_result_log(self.project, kept, canvas.width)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (action != "cancel" or app_of(self).active_analyses > 0) and super().check_action(action, parameters)

    def tick(self) -> None:
        if self.table.key and self.project.jobs.directory(self.table.key, "result"):
            self.show_preview()

    def action_open(self) -> None:
        self.app.push_screen(ResultScreen(self.kept))

    def action_analyse(self) -> None:
        offer_analyses(self, Subject())

    def action_rename(self) -> None:
        self.app.push_screen(ask_name(self.project.results, self.kept))

    def action_note(self) -> None:
        self.app.push_screen(ask_note(self.project.results, self.kept))

    def action_delete(self) -> None:
        kept = self.kept
        self.app.push_screen(Confirm(f"Delete {kept.title}?", partial(self.project.results.delete, kept)))
