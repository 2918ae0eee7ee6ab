"""Runs: browse, mark, rename, annotate and delete them."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from motiftui.project.results.runs import ORDERS
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.confirm import Confirm
from motiftui.ui.dialogs.jobs import ask_name, ask_note
from motiftui.ui.screens.motifs import MotifsScreen
from motiftui.ui.screens.run_actions import RunPage
from motiftui.views.parts.text import Canvas, Cell, Column
from motiftui.views.runs import RUN_COLUMNS, format_run_row


class RunsScreen(RunPage):
    CAPTION = "Runs"
    FIRST_KEYS = "esc enter / a space c n e r s d"
    EMPTY = (
        "There are no runs yet. A run is one motif search of one set.\n\n"
        "n   starts one\n"
        "6   lists studies and other analyses"
    )
    ORDERS: ClassVar[Sequence[str]] = ORDERS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "motifs", tooltip="List the run's motifs"),
        Binding("space", "mark", "mark", tooltip="Mark the run for comparing, or unmark it"),
        Binding("c", "compare", "compare", tooltip="Compare the marked runs; if none, all that are listed"),
        Binding("u", "unmark", "unmark", tooltip="Unmark every run"),
        Binding("R", "rename", "rename", tooltip="Name the run"),
        Binding("o", "note", "note", tooltip="Write a note on the run"),
        Binding("d", "delete", "delete", tooltip="Delete the run; if it is marked, all the marked runs"),
    ]

    def run_id(self) -> int | None:
        return self.table.key

    def columns(self) -> Sequence[Column]:
        return RUN_COLUMNS

    def keys(self, text: str, order: str) -> Sequence[Any]:
        self.table.marked = app_of(self).marked
        return self.project.runs.ids(text, order)

    def cells(self, keys: Sequence[Any]) -> Mapping[Any, Sequence[Cell]]:
        return {run.id: format_run_row(run) for run in self.project.runs.many(keys)}

    def preview_title(self, key: int) -> str:
        return self.run.title

    def preview(self, key: int, canvas: Canvas) -> Sequence[Text]:
        return self.run_preview(self.project.runs.get(key), canvas)

    def action_open(self) -> None:
        self.app.push_screen(MotifsScreen(self.table.key))

    def action_mark(self) -> None:
        marked = app_of(self).marked
        if self.table.key in marked:
            marked.remove(self.table.key)
        else:
            marked.append(self.table.key)
        self.query_one("TabBar").refresh()
        self.table.action_move(1)

    def action_unmark(self) -> None:
        app_of(self).marked.clear()
        app_of(self).group.clear()
        self.reload()

    def action_compare(self) -> None:
        marked = app_of(self).marked
        if len(marked) == 1 and self.table.key not in marked:
            marked.append(self.table.key)
        self.compare_runs(marked or self.table.keys)

    def action_rename(self) -> None:
        self.app.push_screen(ask_name(self.project.runs, self.run))

    def action_note(self) -> None:
        self.app.push_screen(ask_note(self.project.runs, self.run))

    def action_delete(self) -> None:
        run, marked = self._ended_run(), app_of(self).marked
        several = len(marked) > 1 and run.id in marked
        ids = list(marked) if several else [run.id]

        def delete() -> None:
            self.project.runs.delete(ids)
            marked[:] = [id for id in marked if id not in ids]

        what = f"the {len(ids):,} marked runs, with their" if several else f"{run.title}, with its"
        self.app.push_screen(Confirm(f"Delete {what} motifs?", delete))
