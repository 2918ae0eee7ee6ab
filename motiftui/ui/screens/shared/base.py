"""What screens share: the two bars, and a list with a live preview."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.screen import Screen
from textual.widgets import Input

from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.fields import Entry
from motiftui.ui.widgets.bars import KeyBar, TabBar
from motiftui.ui.widgets.lines import Lines
from motiftui.ui.widgets.table import Table
from motiftui.views.parts.text import Canvas, Cell, Column, wrap_text

_ORDER_NAMES = {"evalue": "E-value", "auroc": "AUROC", "accuracy": "MCC", "seconds": "Time"}


class Page(Screen[Any]):
    FIRST_KEYS: ClassVar[str] = "esc"  # those that a narrow key bar must show
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back", "back", tooltip="Go back")]

    _loaded_state: tuple[Any, ...] = ()

    @property
    def project(self) -> Project:
        return app_of(self).project

    def compose(self) -> ComposeResult:
        yield TabBar()
        yield from self.body()
        yield KeyBar(self.FIRST_KEYS.split())

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def load(self) -> None:
        """Show the project as it is now."""

    def tick(self) -> None:
        """Called several times a second while runs are in flight."""

    def set_in_view(self) -> int | None:
        """The id of the set that a new run should start with."""
        return None

    def reload(self) -> None:
        self.query_one(TabBar).refresh()
        state = self._state()
        try:
            self.load()
            self._loaded_state = state
        except InputError as error:
            app_of(self).show_message(str(error), error=True)

    def on_screen_resume(self) -> None:
        if self._loaded_state != self._state():
            self.reload()

    def _state(self) -> tuple[Any, ...]:
        """What a screen's content depends on. A locked project has no revision, and never counts as unchanged."""
        return self.project.revision() or object(), tuple(app_of(self).marked), tuple(app_of(self).group)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return len(self.app.screen_stack) > 1 if action == "back" else True

    def action_back(self) -> None:
        self.app.pop_screen()


class ListPage(Page):
    """Subclasses say what the rows are, and how each looks in the preview."""

    CAPTION: ClassVar[str]
    EMPTY: ClassVar[str]  # what to press when there is nothing to list
    FILTER_HINT: ClassVar[str] = "type to filter; enter keeps it, esc clears it"
    ORDERS: ClassVar[Sequence[str]] = ()
    ROWLESS_ACTIONS: ClassVar[Sequence[str]] = ()  # the subclass's actions that need no row under the cursor
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "open", tooltip="Open the row"),
        Binding("slash", "filter", "filter", tooltip="Filter the list; esc clears the filter"),
        Binding("s", "sort", "sort", tooltip="Sort by the next column"),
        Binding("S", "reverse", "Reverse the order", show=False),
        Binding("tab,shift+tab", "other_pane", "Move between the list and the preview", show=False),
        Binding("J", "scroll_preview(3)", "Scroll the preview down", show=False),
        Binding("K", "scroll_preview(-3)", "Scroll the preview up", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.table, self._preview = Table(), Lines(id="preview")
        self._filter = Entry("", self.FILTER_HINT)
        self._filter.id = "filter"
        self._order, self._reverse = 0, False
        self._previewed_key: Any = None
        self._key_to_select: Any = None

    def orders(self) -> Sequence[str]:
        return self.ORDERS

    def columns(self) -> Sequence[Column]:
        raise NotImplementedError

    def keys(self, text: str, order: str) -> Sequence[Any]:
        raise NotImplementedError

    def cells(self, keys: Sequence[Any]) -> Mapping[Any, Sequence[Cell]]:
        raise NotImplementedError

    def preview_title(self, key: Any) -> str:
        raise NotImplementedError

    def preview(self, key: Any, canvas: Canvas) -> Sequence[Text]:
        raise NotImplementedError

    def caption(self) -> str:
        return self.CAPTION

    def empty_lines(self, canvas: Canvas) -> Sequence[Text]:
        return centre_text(self.EMPTY, canvas)

    def body(self) -> ComposeResult:
        yield Container(Vertical(self.table, self._filter, id="list"), self._preview, id="panes")

    def select(self, key: Any) -> None:
        self._key_to_select = key
        if self.is_mounted:
            self.reload()

    def load(self) -> None:
        self._list_rows()
        self.show_preview()
        self.refresh_bindings()

    def _list_rows(self) -> None:
        order = self.orders()[self._order] if self.orders() else ""
        keys = self.keys(self._filter.value, order)
        if self._reverse:
            keys = keys[::-1]
        self.table.words = self._filter.value.lower().split()
        sorted_by = _ORDER_NAMES.get(order, order)  # that column always shows
        columns = [
            replace(each, priority=0) if each.title.lower() == sorted_by.lower() else each for each in self.columns()
        ]
        self.table.fill(columns, keys, self.cells, self._key_to_select)
        self._key_to_select = None
        caption = f"{self.caption()}, by {sorted_by}" if self._order else self.caption()
        self.table.set_caption(f"{caption}, reversed" if self._reverse else caption)
        empty = not keys and not self._filter.display
        self.query_one("#panes").set_class(empty, "-empty")
        if not empty and self.focused is None:
            self.table.focus()

    def show_preview(self) -> None:
        key = self.table.key
        if key is None:
            self._preview.show(lambda canvas: () if self._filter.display else self.empty_lines(canvas))
        else:
            self._preview.show(lambda canvas: self.preview(key, canvas), keep_place=key == self._previewed_key)
        self._preview.set_caption(self._preview_caption(key))
        self._previewed_key = key

    def _preview_caption(self, key: Any) -> str:
        if key is None and self._filter.display:
            return ""
        try:
            return self.caption() if key is None else self.preview_title(key)
        except InputError:  # the preview itself says why
            return ""

    def on_table_moved(self) -> None:
        if self.table.key != self._previewed_key:  # a held key moves on faster than previews are drawn
            self.show_preview()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "filter" and self._filter.display:
            return True
        if action == "back":
            return self._filter.display or super().check_action(action, parameters)
        if action in ("sort", "reverse") and not self.orders():
            return False
        return self.table.key is not None or action in self.ROWLESS_ACTIONS

    def action_filter(self) -> None:
        self._filter.display = True
        self._filter.focus()

    def action_back(self) -> None:
        if self._filter.display:
            self._filter.display, self._filter.value = False, ""
            self.table.focus()
            self.reload()
        else:
            super().action_back()

    @on(Input.Changed)
    def _apply_filter(self) -> None:
        with app_of(self).report_errors():
            self._list_rows()
        if self.table.key != self._previewed_key:
            self.show_preview()

    @on(Input.Submitted)
    def _keep_filter(self) -> None:
        self._filter.display = bool(self._filter.value)
        self.table.focus()

    def on_key(self, event: events.Key) -> None:
        if self.focused is self._filter and event.key in ("up", "down"):
            self.table.action_move(1 if event.key == "down" else -1)

    def action_sort(self) -> None:
        self._reorder((self._order + 1) % len(self.orders()), reverse=False)

    def action_reverse(self) -> None:
        self._reorder(self._order, not self._reverse)

    def _reorder(self, order: int, reverse: bool) -> None:
        self._order, self._reverse = order, reverse
        self.table.fill((), (), self.cells)  # so that the cursor starts at the top
        self.reload()

    def action_other_pane(self) -> None:
        (self._preview if self.focused is self.table else self.table).focus()

    def action_scroll_preview(self, lines: int) -> None:
        self._preview.action_move(lines)


def centre_text(text: str, canvas: Canvas) -> list[Text]:
    lines = wrap_text(text, min(canvas.width, 70))
    margin = " " * ((canvas.width - max(line.cell_len for line in lines)) // 2)
    return [Text()] * ((canvas.height - len(lines)) // 3) + [Text.assemble(margin, line) for line in lines]


def matches_filter(text: str, *fields: object) -> bool:
    """Whether each word of a filter is in the fields."""
    return all(word in " ".join(map(str, fields)).lower() for word in text.lower().split())
