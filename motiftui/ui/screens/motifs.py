"""Motifs: those of all runs, or of one."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from motiftui.project.results.motifs import ORDERS, Key
from motiftui.ui.context import app_of
from motiftui.ui.screens.analyses import offer_analyses, subject_of
from motiftui.ui.screens.motif import MotifScreen
from motiftui.ui.screens.run_actions import RunPage
from motiftui.views.motifs import MOTIF_COLUMNS, format_motif_row, render_logo_page, render_motif_card
from motiftui.views.parts.text import Canvas, Cell, Column
from motiftui.views.runs import render_run_notes

_RUN_COLUMNS = (
    Column("Set", max_width=32, min_width=12),
    Column("Algorithm", priority=3),
    Column("Run name", max_width=24, priority=3),
)


class MotifsScreen(RunPage):
    CAPTION = "Motifs of all runs"
    EMPTY = "No run has found a motif yet.\n\nn   starts a run\n6   lists the studies, which keep their own motifs"
    FIRST_KEYS = "esc enter x a e / s n"
    ORDERS: ClassVar[Sequence[str]] = ORDERS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "detail", tooltip="Open the motif: logo, matrix, sites, map and matches"),
    ]

    def __init__(self, only_run: int | None = None) -> None:
        super().__init__()
        self._only_run = only_run

    def run_id(self) -> int | None:
        return self._only_run or (self.table.key and self.table.key[0])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "cancel":
            return bool(self._only_run and self.table.key is None and app_of(self).active_jobs)
        return bool(self._only_run and action in ("rerun", "log")) or super().check_action(action, parameters)

    def caption(self) -> str:
        if not self._only_run:
            return self.CAPTION
        return next((run.title for run in self.project.runs.many([self._only_run])), "This run has been deleted")

    def empty_lines(self, canvas: Canvas) -> Sequence[Text]:
        return self.run_preview(self.run, canvas) if self._only_run else super().empty_lines(canvas)

    def columns(self) -> Sequence[Column]:
        return MOTIF_COLUMNS if self._only_run else (*MOTIF_COLUMNS, *_RUN_COLUMNS)

    def keys(self, text: str, order: str) -> Sequence[Any]:
        return self.project.motifs.keys(text, order, self._only_run)

    def cells(self, keys: Sequence[Any]) -> Mapping[Any, Sequence[Cell]]:
        rows = {stored.key: format_motif_row(stored) for stored in self.project.motifs.get(keys)}
        if self._only_run:
            return rows
        runs = self.project.runs.many(list({run_id for run_id, _ in rows}))
        about = {run.id: (run.set_name, run.algorithm, run.name) for run in runs}
        return {key: [*row, *about[key[0]]] for key, row in rows.items() if key[0] in about}

    def preview_title(self, key: Key) -> str:
        return f"Motif {key[0]}.{key[1]}" + ("" if self._only_run else f", from {self.run.description}")

    def preview(self, key: Key, canvas: Canvas) -> Sequence[Text]:
        run = self.project.runs.get(key[0])
        notes = render_run_notes(run, self.project.runs.report(run), canvas.width)
        view = render_logo_page if canvas.height > 30 else render_motif_card
        return [*(line for stored in self.project.motifs.get([key]) for line in view(stored, canvas)), *notes]

    def action_open(self) -> None:
        self.app.push_screen(MotifScreen(self.table.keys, self.table.key), self.select)

    def action_analyse(self) -> None:
        run_id, rank = self.table.key
        offer_analyses(self, subject_of(self.run, f"{run_id}.{rank}"))
