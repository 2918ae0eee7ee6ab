"""One sweep: its runs as a table, and as a heat map."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from motiftui.project.project import Project
from motiftui.project.results.sweeps import Sweep
from motiftui.ui.context import app_of
from motiftui.ui.screens.runs import RunsScreen
from motiftui.views.parts.text import Canvas, Cell, Column
from motiftui.views.sweeps import choose_sweep_run_columns, format_sweep_run_row, render_heat_map, render_sweep_progress


def render_sweep(project: Project, sweep: Sweep, canvas: Canvas) -> list[Text]:
    heat_map = render_heat_map(sweep, project.sweeps.runs(sweep), canvas.width, canvas.ascii)
    return [render_sweep_progress(sweep, canvas.width), *heat_map]


class SweepScreen(RunsScreen):
    EMPTY = "This sweep has been deleted."
    FIRST_KEYS = "esc enter s h space c"
    ORDERS = ("id", "auroc", "accuracy", "evalue", "algorithm", "set", "status", "seconds")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("h", "heat", "heat map", tooltip="Preview the heat map, or the run under the cursor"),
    ]

    def __init__(self, sweep: Sweep) -> None:
        super().__init__()
        self._sweep, self._shows_heat_map = sweep, True
        self._heat_maps: dict[int, list[Text]] = {}  # by width

    def caption(self) -> str:
        return f"Sweep {self._sweep.name}"

    def columns(self) -> Sequence[Column]:
        return choose_sweep_run_columns(self._sweep)

    def keys(self, text: str, order: str) -> Sequence[Any]:
        self.table.marked = app_of(self).marked
        self._sweep = next((sweep for sweep in self.project.sweeps.all() if sweep.id == self._sweep.id), self._sweep)
        self._heat_maps.clear()
        ids = self.project.runs.ids(text, order, self._sweep.id)
        return ids[::-1] if order == "id" else ids

    def cells(self, keys: Sequence[Any]) -> Mapping[Any, Sequence[Cell]]:
        return {run.id: format_sweep_run_row(self._sweep, run) for run in self.project.runs.many(keys)}

    def preview_title(self, key: int) -> str:
        return "All its runs" if self._shows_heat_map else super().preview_title(key)

    def preview(self, key: int, canvas: Canvas) -> Sequence[Text]:
        if not self._shows_heat_map:
            return super().preview(key, canvas)
        if canvas.width not in self._heat_maps:
            self._heat_maps[canvas.width] = render_sweep(self.project, self._sweep, canvas)
        return self._heat_maps[canvas.width]

    def action_heat(self) -> None:
        self._shows_heat_map = not self._shows_heat_map
        self.show_preview()
