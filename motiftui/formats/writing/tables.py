"""A table as tab-separated text."""

import math
from collections.abc import Iterator
from typing import Any

from motiftui.model.results.table import Table

FORMULA_STARTS = ("=", "+", "-", "@", '"')


def write_table(table: Table) -> Iterator[str]:
    yield "\t".join(_format_cell(column.key) for column in table.columns) + "\n"
    for row in zip(*(column.values for column in table.columns), strict=True):
        yield "\t".join(map(_format_cell, row)) + "\n"


def _format_cell(value: Any) -> str:
    if isinstance(value, str):
        return value if value in ("+", "-") else escape_cell(" ".join(value.split()))
    if value is None or not math.isfinite(value):
        return ""
    return str(int(value)) if value == int(value) and abs(value) < 2**53 else f"{value:.6g}"


def escape_cell(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and would read on past an opening quote."""
    return f"'{name}" if name.startswith(FORMULA_STARTS) else name
