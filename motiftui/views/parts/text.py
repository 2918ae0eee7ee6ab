"""The small parts that views are made of. Text is never parsed as markup, so what users typed stays text."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import overload

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.text import Span, Text

from motiftui.logos.geometry import AMBER, BLUE, GREEN, RED, TEAL
from motiftui.units import blank_controls

QUIET, ACCENT, GOOD, WARNING, BAD = "#8f98a3", TEAL, GREEN, AMBER, RED
STATUS_STYLES = {
    "done": GOOD,
    "running": BLUE,
    "queued": QUIET,
    "failed": BAD,
    "cancelled": WARNING,
    "interrupted": BAD,
}

_PAGE_LINES = 64

Cell = str | Text


@dataclass(frozen=True)
class Canvas:
    """The space that a view has, in cells. The view may be longer than `height`, but what matters most fits."""

    width: int
    height: int
    ascii: bool = False

    def shorten(self, lines: int) -> "Canvas":
        return replace(self, height=self.height - lines)


@dataclass(frozen=True)
class Column:
    title: str
    right: bool = False
    max_width: int = 60  # cells; with 0 it is never shown, but a filter can say that it matched
    priority: int = 0  # in a narrow table, columns with the highest go first; 0 stays
    min_width: int = 18  # cells that a wider column may be squeezed to, so that another joins


class LazyLines(Sequence[Text]):
    """`head`, then `count` lines that are made a page at a time, as they are shown."""

    def __init__(
        self, count: int, make: Callable[[range], list[Text]], head: Sequence[Text] = (), start: int = 0
    ) -> None:
        self._count, self._make, self.head = count, make, head
        self.start = start  # the line that a screen opens at
        self._pages: dict[int, list[Text]] = {}

    def __len__(self) -> int:
        return len(self.head) + self._count

    @overload
    def __getitem__(self, index: int) -> Text: ...
    @overload
    def __getitem__(self, index: slice) -> list[Text]: ...
    def __getitem__(self, index: int | slice) -> Text | list[Text]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        if index < len(self.head):
            return self.head[index]
        page, line = divmod(range(self._count)[index - len(self.head)], _PAGE_LINES)
        if page not in self._pages:
            self._pages = dict(list(self._pages.items())[-3:])
            self._pages[page] = self._make(range(self._count)[page * _PAGE_LINES : (page + 1) * _PAGE_LINES])
        return self._pages[page][line]


def as_text(cell: Cell) -> Text:
    return Text(blank_controls(cell)) if isinstance(cell, str) else cell


def fit_cell(cell: Cell, width: int, right: bool = False) -> Text:
    text = Text(blank_controls(cell)) if isinstance(cell, str) else Text.assemble(cell)
    if (spare := width - text.cell_len) < 0:
        text.truncate(width, overflow="ellipsis")
    elif right:
        text.pad_left(spare)
    else:
        text.pad_right(spare)
    return text


def wrap_text(text: str, width: int, style: str = "") -> list[Text]:
    return [
        Text(line, style) for part in text.splitlines() for line in _wrap_line(blank_controls(part), max(width, 10))
    ]


def _wrap_line(text: str, width: int) -> list[str]:
    """Widths are in cells, as some letters take two. Breaks only at spaces, so that a --flag stays whole."""
    if cell_len(text) <= width:
        return [text.rstrip()]
    lines = [""]
    for spaces, word in re.findall(r"( *)([^ ]+)", text):
        if cell_len(joined := lines[-1] + spaces + word) <= width:
            lines[-1] = joined
        else:
            if not lines[-1]:
                lines.pop()
            lines += chop_cells(word, width)
    return lines


def render_heading(text: str, width: int) -> Text:
    title = fit_cell(Text(blank_controls(text), "bold"), min(cell_len(blank_controls(text)), width))
    return Text.assemble(title, (" " + "─" * width, QUIET))[: len(title) + width - title.cell_len]


def flow_cells(parts: Iterable[Cell], width: int, gap: str = " · ") -> list[Text]:
    """Put as many parts on each line as fit. Empty parts are skipped."""
    lines: list[Text] = []
    for part in map(as_text, filter(None, parts)):
        if lines and lines[-1].cell_len + len(gap) + part.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], (gap, QUIET), part)
        else:
            lines += part.divide(accumulate(map(len, chop_cells(part.plain, max(width, 2))[:-1])))
    return lines


def label_value(label: str, value: str, style: str = "") -> Text:
    return Text.assemble((f"{blank_controls(label)} ", QUIET), (blank_controls(value), style))


def render_facts(pairs: Mapping[str, str], width: int) -> list[Text]:
    """Labels in one column and values, wrapped, in another."""
    indent = min(max(map(cell_len, pairs), default=0), width // 2) + 2
    return [
        Text.assemble(fit_cell(Text("" if number else blank_controls(label), QUIET), indent), line)
        for label, value in pairs.items()
        for number, line in enumerate(wrap_text(value, width - indent))
    ]


def format_decimal(value: float | None, places: int = 3) -> str:
    return "-" if value is None else f"{value:.{places}f}"


def fit_columns(columns: Sequence[Column], rows: Sequence[Sequence[Cell]], width: int) -> list[int]:
    """Each column's width: 0 for one that is empty, or that does not fit."""
    needs = [max(map(cell_len, {str(row[index]) for row in rows}), default=1) for index in range(len(columns))]
    widths = [
        need and min(max(need, len(each.title)), each.max_width) for need, each in zip(needs, columns, strict=True)
    ]

    # Columns join by priority while they fit with the wide ones squeezed; those then get back what is left.
    shown = [0] * len(columns)
    for index in sorted(range(len(columns)), key=lambda index: columns[index].priority):
        shown[index] = widths[index]
        narrowest = (
            sum(min(each, column.min_width) + 2 for each, column in zip(shown, columns, strict=True) if each) - 2
        )
        if narrowest > width and columns[index].priority:
            shown[index] = 0
            break  # were a lesser one to take its place, a wider window would drop that again
    while sum(each + 2 for each in shown if each) - 2 > width and max(shown) > 4:
        shown[max(range(len(shown)), key=lambda index: (shown[index] > columns[index].min_width, shown[index]))] -= 1
    return shown


def render_table_row(cells: Sequence[Cell], columns: Sequence[Column], widths: Sequence[int]) -> Text:
    """Put together as plain text, which is several times quicker than joining a Text for each cell."""
    line, spans = "", []
    for cell, column, width in zip(cells, columns, widths, strict=True):
        if not width:
            continue
        text = blank_controls(cell) if isinstance(cell, str) else cell.plain
        if (spare := width - (len(text) if text.isascii() else cell_len(text))) < 0:
            text = set_cell_size(text, width - 1) + "…"
        padding = " " * max(spare, 0)
        if column.right:
            line += padding
        if not isinstance(cell, str):
            for start, end, style in (Span(0, len(text), cell.style), *cell.spans):
                if style and start < len(text):
                    spans.append(Span(len(line) + start, len(line) + min(end, len(text)), style))
        line += text if column.right else text + padding
        line += "  "
    return Text(line[:-2], spans=spans)


def render_table_heading(columns: Sequence[Column], widths: Sequence[int]) -> Text:
    return render_table_row(
        [Text(blank_controls(column.title), f"bold {QUIET}") for column in columns], columns, widths
    )


def render_table(columns: Sequence[Column], rows: Sequence[Sequence[Cell]], width: int) -> LazyLines:
    widths = fit_columns(columns, rows, width)
    return LazyLines(
        len(rows),
        lambda page: [render_table_row(rows[each], columns, widths) for each in page],
        [render_table_heading(columns, widths)],
    )


def join_side_by_side(left: Sequence[Text], right: Sequence[Text], left_width: int) -> list[Text]:
    rows = range(max(len(left), len(right)))
    return [
        Text.assemble(
            fit_cell(left[row] if row < len(left) else "", left_width), right[row] if row < len(right) else ""
        )
        for row in rows
    ]
