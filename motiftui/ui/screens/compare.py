"""Compare: the marked runs side by side."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from motiftui.formats.motifs.references import load_motifs
from motiftui.project.results.compare import MOST_RUNS, Comparison, compare
from motiftui.project.results.exporting import COMPARISON_FORMATS, FORMATS
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.form import ask
from motiftui.ui.dialogs.picker import Picker
from motiftui.ui.dialogs.saving import Save
from motiftui.ui.screens.motif import MotifScreen
from motiftui.ui.screens.shared.base import ListPage, matches_filter
from motiftui.ui.screens.shared.text import TextScreen
from motiftui.units import format_count
from motiftui.views.compare import (
    choose_family_columns,
    estimate_overlaps,
    format_family_row,
    render_family,
    render_overview,
)
from motiftui.views.parts.text import Canvas, Cell, Column, render_heading

_OVERVIEW = -1
_MAX_RUNS_OFFERED = 1000
_MAX_SITES_IN_FOREGROUND = 200_000


class CompareScreen(ListPage):
    EMPTY = (
        "Choose two or more runs to compare.\n\n"
        "c   chooses them here\n"
        "2   goes to Runs, where space marks them\n"
        "f   adds a file of motifs"
    )
    FIRST_KEYS = "esc c enter m f e"
    ROWLESS_ACTIONS = ("choose", "add_file")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "enlarge", tooltip="Show the preview on the whole screen"),
        Binding("m", "motifs", "motifs", tooltip="Open the family's motifs, one after another"),
        Binding("c", "choose", "choose runs", tooltip="Choose the runs to compare"),
        Binding("f", "add_file", "file", tooltip="Add a file of motifs, or take one out"),
        Binding("e", "export", "export", tooltip="Save the comparison as a report"),
    ]

    _comparison: Comparison | None = None
    _files: tuple[str, ...] = ()
    _overlaps: dict[int, list[float | None]]  # by family

    @property
    def comparison(self) -> Comparison:
        assert self._comparison
        return self._comparison

    def caption(self) -> str:
        if not self._comparison:
            return "Compare"
        files = f" and {format_count(len(self._files), 'file')}" if self._files else ""
        return f"Motif families in {format_count(len(self.comparison.runs), 'run')}{files}"

    def columns(self) -> Sequence[Column]:
        return choose_family_columns(self.comparison) if self._comparison else ()

    def keys(self, text: str, order: str) -> Sequence[Any]:
        marked = app_of(self).compared_runs
        runs = self.project.runs.many(sorted(marked))
        marked[:] = [run.id for run in runs]
        if not 2 <= len(runs) + len(self._files) <= MOST_RUNS:
            self._comparison = None
            return ()
        if not self._comparison or (self._comparison.runs, tuple(self._comparison.files)) != (runs, self._files):
            self._comparison, self._overlaps = compare(self.project, runs, self._files), {}
        found = [
            index
            for index, family in enumerate(self.comparison.families)
            if matches_filter(
                text,
                self.comparison.stored(family.leader).motif.consensus,
                family.naming.label if family.naming else "",
            )
        ]
        return [_OVERVIEW, *found]

    def cells(self, keys: Sequence[Any]) -> Mapping[Any, Sequence[Cell]]:
        if not keys:
            return {}
        rows = {
            key: format_family_row(self.comparison, self.comparison.families[key]) for key in keys if key != _OVERVIEW
        }
        return rows | {_OVERVIEW: ["Overview", *[""] * (len(self.columns()) - 1)]}

    def preview_title(self, key: int) -> str:
        return "The runs, and how they differ" if key == _OVERVIEW else "The family, aligned"

    def preview(self, key: int, canvas: Canvas) -> Sequence[Text]:
        comparison = self.comparison
        if key != _OVERVIEW:
            return render_family(comparison, comparison.families[key], canvas, self._overlaps_of(key))
        lines = render_overview(comparison, canvas.width)
        if comparison.families and canvas.height - len(lines) > 14:
            lines += [Text(), render_heading("The motif that most runs agree on", canvas.width)]
            overlaps = [] if self._is_large(0) else self._overlaps_of(0)
            lines += render_family(comparison, comparison.families[0], canvas.shorten(len(lines)), overlaps)
        return lines

    def _is_large(self, key: int) -> bool:
        members = self.comparison.families[key].members
        return sum(self.comparison.stored(each).site_count for each in members) > _MAX_SITES_IN_FOREGROUND

    def _overlaps_of(self, key: int) -> list[float | None]:
        """Where the sites are very many, the logos do not wait for them."""
        comparison, known = self.comparison, self._overlaps
        family = comparison.families[key]

        async def measure() -> None:
            with app_of(self).report_errors():
                known[key] = await asyncio.to_thread(estimate_overlaps, comparison, family)
                self.show_preview()
                if isinstance(self.app.screen, TextScreen):
                    self.app.screen.load()

        if key not in known and self._is_large(key):
            known[key] = []
            self.run_worker(measure())
        elif key not in known:
            known[key] = estimate_overlaps(comparison, family)
        return known[key]

    def action_open(self) -> None:
        key = self.table.key
        self.app.push_screen(TextScreen(self.preview_title(key), partial(self.preview, key), self._export_form))

    def action_motifs(self) -> None:
        families = (
            self.comparison.families if self.table.key == _OVERVIEW else [self.comparison.families[self.table.key]]
        )
        members = [member for family in families for member in family.members if self.comparison.run_of(member.run)]
        if keys := [self.comparison.stored(member).key for member in members]:
            self.app.push_screen(MotifScreen(keys, keys[0]))

    def action_choose(self) -> None:
        runs = self.project.runs.many(self.project.runs.ids()[:_MAX_RUNS_OFFERED])
        options = {run.title.removeprefix("Run "): run.consensus or run.status for run in runs}
        selected = [title for title, run in zip(options, runs, strict=True) if run.id in app_of(self).compared_runs]
        self.app.push_screen(Picker("Runs to compare", options, selected, several=True), self._mark_chosen_runs)

    def _mark_chosen_runs(self, titles: list[str] | None) -> None:
        if titles:
            app_of(self).marked[:] = [int(title.partition(":")[0]) for title in titles]
            self.reload()

    def action_add_file(self) -> None:
        def toggle(file: str) -> None:
            if file in self._files:
                self._files = tuple(each for each in self._files if each != file)
            else:
                load_motifs(file)  # so that the form shows what is wrong with it
                self._files += (file,)

        help = "A file of motifs, such as meme.txt, or jaspar:CTCF. Giving one again removes it."
        self.app.push_screen(
            ask("Compare with a file", "file", help, "", toggle, source="file"), lambda _: self.reload()
        )

    def action_export(self) -> None:
        self.app.push_screen(self._export_form())

    def _export_form(self) -> Save:
        words = ["export", "--", *(str(run.id) for run in self.comparison.runs), *self._files]
        formats = COMPARISON_FORMATS if self._files else COMPARISON_FORMATS | FORMATS
        return Save("Export the comparison", "comparison", formats, words)
