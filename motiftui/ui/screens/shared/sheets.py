"""The screen of live tables that every result uses."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from motiftui.analyses.references import SetReference
from motiftui.analyses.running import unpack_result
from motiftui.analyses.spec import asks_both_strands
from motiftui.formats.storage.values import pack_values, unpack_values
from motiftui.model.errors import InputError
from motiftui.project.results.kept import KeptResult
from motiftui.project.results.marking import SiteRequest
from motiftui.project.results.viewing import FileSequence, SequenceRequest, StoredSequences
from motiftui.project.sets.referred import find_referred_set
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.busy import Busy
from motiftui.ui.dialogs.saving import SaveRows
from motiftui.ui.screens.shared.base import ListPage, centre_text
from motiftui.ui.screens.shared.text import TextScreen
from motiftui.ui.widgets.bars import render_tabs
from motiftui.units import blank_controls
from motiftui.views.parts.text import Canvas, Cell, Column
from motiftui.views.sheets.rows import SheetRows
from motiftui.views.sheets.sheet import Panel, SequenceOf, Sheet, SitesOf, Tab
from motiftui.views.sheets.sites import build_scan_sheet


@dataclass
class _OpenTab:
    """A tab, and how the user left it."""

    tab: Tab
    filter: str = ""
    order: int = 0
    reverse: bool = False
    row: int | None = None

    @cached_property
    def rows(self) -> SheetRows | None:
        return SheetRows(self.tab) if isinstance(self.tab, Sheet) else None


class SheetScreen(ListPage):
    FIRST_KEYS = "esc enter right / e s"
    FILTER_HINT = "words, or a bound such as e-value<1e-5; enter keeps it, esc clears it"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "enter", "open", "open", tooltip="Go deeper: to a family's members, a motif's sites, a site's sequence"
        ),
        Binding("right", "turn(1)", "views", tooltip="Next view: tables, plots and notes"),
        Binding("left", "turn(-1)", "Previous view", show=False),
        Binding("e", "save_rows", "export", tooltip="Save the listed rows as a table"),
    ]

    def __init__(self, tabs: Sequence[Tab], source: KeptResult | None = None, set: int = 0) -> None:
        """`source` is the result whose sets the rows' sites are found in; `set` is the one that these sites lie in."""
        super().__init__()
        self._set = set
        self._tabs, self._current, self._source = list(map(_OpenTab, tabs)), 0, source
        self._tab_bar = Static(id="tabs")

    @property
    def _open(self) -> _OpenTab:
        return self._tabs[self._current]

    @property
    def rows(self) -> SheetRows:
        assert self._open.rows is not None
        return self._open.rows

    def set_tabs(self, tabs: Sequence[Tab]) -> None:
        self._tabs, self._current = list(map(_OpenTab, tabs)), 0

    def summary(self) -> str:
        """Shown beside the tabs."""
        return ""

    def body(self) -> ComposeResult:
        yield self._tab_bar
        yield from super().body()

    def load(self) -> None:
        titles = [blank_controls(each.tab.title) for each in self._tabs]
        tabs = render_tabs(titles, self._current) if len(titles) > 1 else Text()
        line = Text("  ").join(filter(None, [tabs, Text(blank_controls(self.summary()), "bold")]))
        self._tab_bar.display = bool(line)
        self._tab_bar.update(line)
        self.table.draw = self.rows.sheet.draw if self._open.rows else None
        super().load()
        if not self.table.keys and not self._filter.display:
            self.set_focus(self._preview)

    def caption(self) -> str:
        return self._open.tab.title

    def orders(self) -> Sequence[str]:
        return self.rows.orders if self._open.rows else ()

    def columns(self) -> Sequence[Column]:
        return self.rows.columns if self._open.rows else ()

    def keys(self, text: str, order: str) -> Sequence[Any]:
        return self.rows.select(text, order) if self._open.rows else ()

    def cells(self, keys: Sequence[Any]) -> Mapping[Any, Sequence[Cell]]:
        return {row: self.rows.cells(row) for row in keys}

    def empty_lines(self, canvas: Canvas) -> Sequence[Text]:
        tab = self._open.tab
        return tab.view(canvas) if isinstance(tab, Panel) else centre_text(tab.empty, canvas)

    def preview_title(self, key: int) -> str:
        motif = self.rows.sheet.table.motif_of(key)
        parts = [motif.title if motif else self.rows.label(key)]
        try:
            deeper = self.rows.sheet.deeper(key)
            if isinstance(deeper, SitesOf) and motif and deeper.queries[0].motif.label == motif.label:
                parts.append("enter: its sites")
            elif deeper:
                parts.append(f"enter: {deeper.title[:1].lower()}{deeper.title[1:]}")
        except InputError:  # Enter says why
            pass
        return " · ".join(parts)

    def preview(self, key: int, canvas: Canvas) -> Sequence[Text]:
        return self.rows.preview(key, canvas)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return len(self._tabs) > 1 if action == "turn" else super().check_action(action, parameters)

    def action_turn(self, step: int) -> None:
        left = self._open
        left.filter, left.order, left.reverse, left.row = self._filter.value, self._order, self._reverse, self.table.key
        self._current = (self._current + step) % len(self._tabs)
        now = self._open
        with self.prevent(self._filter.Changed):
            self._filter.value, self._filter.display = now.filter, bool(now.filter)
        self._order, self._reverse, self._previewed_key = now.order, now.reverse, None
        self.table.fill((), (), self.cells)
        self.select(now.row)
        if self.table.keys or now.filter:
            self.set_focus(self.table)

    def action_open(self) -> None:
        row, deeper = self.table.key, self.rows.sheet.deeper(self.table.key)
        if isinstance(deeper, Sheet):
            self.app.push_screen(SheetScreen([deeper], self._source))
        elif isinstance(deeper, SitesOf):
            self._find_sites(deeper)
        elif isinstance(deeper, SequenceOf):
            self._read_sequence(deeper)
        elif isinstance(deeper, Panel):
            self._show_panel(deeper)
        else:
            self.app.push_screen(TextScreen(self.preview_title(row), lambda canvas: self.preview(row, canvas)))

    def action_save_rows(self) -> None:
        sheet = self.rows.sheet
        inputs = self.project.results.list_inputs(self._source) if self._source else []
        self.app.push_screen(SaveRows(sheet.title, sheet.table.take(self.table.keys), inputs))

    def _show_panel(self, panel: Panel) -> None:
        self.app.push_screen(TextScreen(panel.title, panel.view))

    def _find_set(self, place: int) -> SetReference:
        assert self._source
        return list(self.project.results.references(self._source).all_sets())[place]

    def _find_sites(self, wanted: SitesOf) -> None:
        assert self._source
        strands = asks_both_strands(self._source.parameters.get("strands"))
        request = SiteRequest(wanted.queries, self._find_set(wanted.set), strands)
        title = f"{wanted.title} in {request.set.name}"
        if (bits := request.queries[0].bits) is not None:
            title += f", of {bits:.1f} bits or more"

        def show(answer: bytes) -> None:
            sheet = build_scan_sheet(self.project, title, unpack_result("scan", answer), 0)
            self.app.push_screen(SheetScreen([sheet], self._source, wanted.set))

        self._ask("Finding the sites", "sites-for-app", request, show)

    def _read_sequence(self, wanted: SequenceOf) -> None:
        assert self._source
        if not (reference := self._find_set(self._set)).path:
            stored = StoredSequences(self.project.sets, find_referred_set(self.project.sets, reference))
            self._show_panel(wanted.show(stored.view(wanted.index)))
            return
        request = SequenceRequest(reference, wanted.index, wanted.name, self._source.created)

        def show(answer: bytes) -> None:
            self._show_panel(wanted.show(unpack_values(answer, FileSequence).view(request)))

        self._ask(f"Reading {reference.name}", "sequence-for-app", request, show)

    def _ask(self, title: str, command: str, request: object, show: Callable[[bytes], None]) -> None:
        """The command answers in the file that holds the request."""
        folder = tempfile.TemporaryDirectory()
        file = Path(folder.name, "request")
        file.write_bytes(pack_values(request))

        def finish(answer: Any) -> None:
            with folder, app_of(self).report_errors():
                if isinstance(answer, InputError):
                    raise answer
                if answer is not None:
                    show(file.read_bytes())

        self.app.push_screen(Busy(title, [command, str(file)]), finish)
