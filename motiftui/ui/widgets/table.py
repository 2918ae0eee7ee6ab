"""A table with a cursor, which fetches only the rows on screen."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message

from motiftui.model.errors import InputError
from motiftui.ui.context import app_of
from motiftui.ui.theme import SELECTED
from motiftui.ui.widgets.viewport import Viewport
from motiftui.views.parts.filters import MATCHED, explain_match, highlight_words
from motiftui.views.parts.text import (
    ACCENT,
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    fit_cell,
    fit_columns,
    render_table_heading,
    render_table_row,
)
from motiftui.views.sheets.sheet import Drawing

Fetch = Callable[[Sequence[Any]], Mapping[Any, Sequence[Cell]]]

_SCREEN_SHARE = 0.42  # the rest is for the preview
_DRAWING_SHARE = 0.62
_SPARE_ROWS = 10  # fetched on each side of those shown


class Table(Viewport):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Next row", show=False),
        Binding("up,k", "move(-1)", "Previous row", show=False),
        Binding("pagedown", "page(1)", "Next page", show=False),
        Binding("pageup", "page(-1)", "Previous page", show=False),
        Binding("home,g", "page(-1000000000)", "First row", show=False),
        Binding("end,G", "page(1000000000)", "Last row", show=False),
    ]

    class Moved(Message):
        """The cursor is on another row."""

    def __init__(self, titled: bool = True) -> None:
        super().__init__(titled=titled)
        self.keys: Sequence[Any] = ()
        self.marked: Container[Any] = ()
        self.words: Sequence[str] = ()  # of a filter, in lower case
        self.draw: Callable[[Canvas], Drawing] | None = None  # in place of the columns
        self._drawing: Drawing | None = None
        self._cursor = 0
        self.columns: Sequence[Column] = ()
        self._shown_columns: Sequence[Column] = ()
        self._fetch: Fetch = lambda keys: {}
        self._rows: dict[Any, Sequence[Cell]] = {}
        self._fetched = range(0)
        self._widths: list[int] = []
        self._drawn: dict[tuple[Any, bool, bool], Text] = {}  # by key, cursor and mark

    @property
    def key(self) -> Any:
        """Of the row under the cursor; None in an empty table."""
        return self.keys[self._cursor] if self.keys else None

    def fill(self, columns: Sequence[Column], keys: Sequence[Any], fetch: Fetch, cursor_on: Any = None) -> None:
        """The cursor stays with its row, if that is still there."""
        wanted, most = self.key if cursor_on is None else cursor_on, self.app.size.height
        resized = min(len(keys), most) != min(len(self.keys), most)
        self.columns, self.keys, self._fetch, self._fetched = columns, keys, fetch, range(0)
        self._go_to(keys.index(wanted) if wanted in keys else self._cursor)
        if resized:
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """A max-height in the style sheet would be ignored while the filter shows."""
        drawing = self._make_drawing(width)
        head, share = (len(drawing.head), _DRAWING_SHARE) if drawing else (1, _SCREEN_SHARE)
        return min(self._title_height + head + max(len(self.keys), 1), max(int(viewport.height * share), 3))

    def _make_drawing(self, width: int) -> Drawing | None:
        return self.draw(Canvas(width - 2, 1, app_of(self).ascii)) if self.draw and width else None

    @property
    def _head_height(self) -> int:
        return len(self._drawing.head) if self._drawing else 1

    def fit(self) -> None:
        self._fetched = range(0)
        self._go_to(self._cursor)

    def position(self) -> str:
        overflows = len(self.keys) + self._head_height > self.area.height > 0
        return f"{self._cursor + 1:,} of {len(self.keys):,}" if overflows else ""

    def row(self, y: int) -> Text:
        index = self.top + y - self._head_height
        if self._drawing and y < self._head_height:
            return Text.assemble("  ", self._drawing.head[y])
        if y == 0:
            return (
                Text.assemble("  ", render_table_heading(self._shown_columns, self._widths)) if self._widths else Text()
            )
        if index >= len(self.keys) or (cells := self._rows.get(key := self.keys[index])) is None:
            return Text("  Nothing matches." if y == self._head_height and not self.keys else "", QUIET)
        _, here, marked = state = key, index == self._cursor, key in self.marked
        if state not in self._drawn:
            gutter = (">" if here else " ", f"bold {ACCENT}"), ("*" if marked else " ", f"bold {WARNING}")
            drawn = (
                self._drawing.row(key) if self._drawing else render_table_row(cells, self._shown_columns, self._widths)
            )
            line = fit_cell(Text.assemble(*gutter, drawn), self.area.width)
            if here:
                line.stylize(f"bold {SELECTED}", 0, self._drawing.label_width + 1 if self._drawing else None)
            highlight_words(line, self.words)
            self._drawn[state] = line
        return self._drawn[state]

    def action_move(self, rows: int) -> None:
        before = self._cursor
        self._go_to(before + rows)
        if self._cursor != before:
            self.post_message(self.Moved())

    def _go_to(self, index: int) -> None:
        if not self._fetched:
            self._drawing = self._make_drawing(self.area.width)
        shown = max(self.area.height - self._head_height, 1)
        self._cursor = max(min(index, len(self.keys) - 1), 0)
        self.top = max(min(self.top, self._cursor, len(self.keys) - shown), self._cursor - shown + 1, 0)
        last = min(self.top + shown, len(self.keys)) - 1
        if self.area.width and not (self.top in self._fetched and last in self._fetched):
            self._fetched = range(max(self.top - _SPARE_ROWS, 0), last + _SPARE_ROWS)
            try:
                self._rows = dict(self._fetch(self.keys[self._fetched.start : self._fetched.stop]))
            except InputError:  # the screen's own reload reports why
                self._rows, self._fetched = {}, range(0)
            self._drawn.clear()
            self._lay_out(self.columns)
            if self.words and not self._drawing and any(self._explain_matches().values()):
                self._add_reasons()
        self.redraw()

    def _lay_out(self, columns: Sequence[Column]) -> None:
        self._shown_columns = columns
        self._widths = fit_columns(columns, list(self._rows.values()), self.area.width - 2)

    def _explain_matches(self) -> dict[Any, str]:
        return {key: explain_match(row, self.columns, self._widths, self.words) for key, row in self._rows.items()}

    def _add_reasons(self) -> None:
        """A last column says why each row matched. It may crowd out others that showed it, so it is filled twice."""
        plain = self._rows
        self._rows = {key: [*plain[key], reason] for key, reason in self._explain_matches().items()}
        self._lay_out([*self.columns, MATCHED])
        self._rows = plain
        self._rows = {key: [*plain[key], reason] for key, reason in self._explain_matches().items()}
