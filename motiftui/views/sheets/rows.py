"""A sheet's rows, formatted, filtered and sorted."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from motiftui.logos.terminal import colour_letters
from motiftui.model.results.table import TableColumn
from motiftui.units import blank_controls, parse_log10
from motiftui.views.motifs import fit_motif_logo, render_evalue
from motiftui.views.parts.text import BAD, GOOD, Canvas, Cell, Column, flow_cells, label_value
from motiftui.views.sheets.sheet import Sheet

_BOUND = re.compile(r"([^<>]+)([<>])(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d{1,5})?)%?")  # such as fold>2
_ALWAYS_SHOWN = 2  # columns
_SAMPLED = 200
EFFECT_STYLES = {"gain": GOOD, "loss": BAD}


class SheetRows:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self._columns = sheet, sheet.table.columns
        self._all = range(len(sheet.table)) if sheet.rows is None else sheet.rows
        self._shown = list(sheet.shown or (each.key for each in self._columns))
        self._decimals = {each.key: _choose_decimals(each) for each in self._columns if each.kind == "number"}
        self._sorted: dict[str, Sequence[int]] = {"": self._all}
        self.columns = list(map(self._lay_out, self._columns))
        self.orders = ["", *(each.title for each in self._columns if each.key in self._shown)]

    def __len__(self) -> int:
        return len(self._all)

    def select(self, text: str, order: str) -> Sequence[int]:
        """The rows that hold each word of the text, and lie within each bound in it, such as e-value<1e-5."""
        if order not in self._sorted:
            self._sorted[order] = self._sort(next(each for each in self._columns if each.title == order))
        rows = self._sorted[order]
        for word in text.lower().split():
            if (within := self._apply_bound(word)) is not None:
                rows = np.asarray(rows, int)[within[np.asarray(rows, int)]].tolist()
            else:
                texts = self._texts
                rows = [row for row in rows if word in texts[row]]
        return rows

    def cells(self, row: int) -> list[Cell]:
        return [self._format(column, row) for column in self._columns]

    def label(self, row: int) -> str:
        """What the row is known by: its most needed cell."""
        return str(self._format(next(each for each in self._columns if each.key == self._shown[0]), row))

    def preview(self, row: int, canvas: Canvas) -> Sequence[Text]:
        if self.sheet.preview:
            return self.sheet.preview(row, canvas)
        pairs = zip(self._columns, self.cells(row), strict=True)
        values = flow_cells([label_value(each.title, str(cell)) for each, cell in pairs if cell], canvas.width)
        if (labelled := self.sheet.table.motif_of(row)) is None:
            return values
        return fit_motif_logo(labelled.motif, canvas.shorten(min(len(values), canvas.height // 4))) + values

    def _lay_out(self, column: TableColumn) -> Column:
        if column.key not in self._shown:
            return Column(column.title, max_width=0)
        priority = max(self._shown.index(column.key) + 1 - _ALWAYS_SHOWN, 0)
        return Column(column.title, column.kind != "text", max_width=40, priority=priority, min_width=14)

    def _format(self, column: TableColumn, row: int) -> Cell:
        value = column.values[row]
        if value is None:
            return ""
        if column.kind == "text":
            if column.key == "consensus" and (labelled := self.sheet.table.motif_of(row)):
                return colour_letters(blank_controls(value), labelled.motif.alphabet)
            return Text(str(value), EFFECT_STYLES.get(value, "")) if column.key == "effect" else str(value)
        if math.isnan(value):
            return ""
        if column.kind == "log10":
            return render_evalue(float(value))
        if column.kind == "share":
            return f"{value:.1%}"
        if column.kind == "number":
            return f"{value:,.{self._decimals[column.key]}f}"
        return f"{value + (column.kind == 'position'):,.0f}"

    @cached_property
    def _texts(self) -> list[str]:
        columns = [_as_list(each.values) for each in self._columns if each.kind == "text"]
        return [" ".join(filter(None, row)).lower() for row in zip(*columns, strict=True)] or [""] * len(
            self.sheet.table
        )

    def _sort(self, column: TableColumn) -> list[int]:
        """The best first: small p-values and large numbers. Rows with no value come last."""
        if column.kind == "text":
            texts = [each.lower() if each else "\U0010ffff" for each in _as_list(column.values)]
            return sorted(self._all, key=texts.__getitem__)
        rows = np.asarray(self._all, int)
        values = np.asarray(column.values, float)[rows]
        return rows[np.argsort(values if column.kind in ("log10", "position") else -values, kind="stable")].tolist()

    def _apply_bound(self, word: str) -> NDArray[np.bool_] | None:
        """Which of the table's rows pass; None where the word is no bound. Its name is the start of a heading."""
        if not (parts := _BOUND.fullmatch(word)):
            return None
        name, sign, number = parts.groups()
        named = [
            each
            for each in self._columns
            if each.kind != "text" and each.title.lower().replace(" ", "-").startswith(name)
        ]
        if not named:
            return None
        column = min(named, key=lambda each: each.key not in self._shown)
        values, bound = np.asarray(column.values, float), float(number)
        if column.kind == "log10":
            bound = -math.inf if (log10 := parse_log10(number)) is None else log10
        elif column.kind == "share":
            bound /= 100
        elif column.kind == "position":
            bound -= 1
        return values < bound if sign == "<" else values > bound


def _as_list(values: Sequence[Any] | NDArray[Any]) -> Sequence[Any]:
    return values.tolist() if isinstance(values, np.ndarray) else values


def _choose_decimals(column: TableColumn) -> int:
    """One number for the whole column, so that its points line up."""
    sample = np.abs(np.asarray(column.values[:: len(column.values) // _SAMPLED + 1], float))
    largest = sample[np.isfinite(sample)].max(initial=0)
    if largest <= 1:
        return 3
    return 2 if largest < 10 else 1
