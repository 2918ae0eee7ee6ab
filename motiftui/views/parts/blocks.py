"""Blocks that the views of results share: their notes, and tables too long to format at once."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from rich.text import Text

from motiftui.views.parts.text import (
    QUIET,
    Cell,
    Column,
    LazyLines,
    fit_columns,
    render_table_heading,
    render_table_row,
    wrap_text,
)

_SAMPLED = 300  # rows that set the columns' widths


def render_notes(notes: Iterable[str], width: int, style: str = QUIET) -> list[Text]:
    return wrap_text("\n".join(notes), width, style)


def render_paragraphs(texts: Iterable[str], width: int, style: str = "") -> list[Text]:
    """With a blank line after each."""
    return [line for text in texts for line in (*wrap_text(text, width, style), Text())]


def render_long_table(
    head: Sequence[Text],
    columns: Sequence[Column],
    count: int,
    cells: Callable[[int], Sequence[Cell]],
    width: int,
    measured: Iterable[int] = (),
) -> LazyLines:
    """Under `head`. The columns fit rows spread evenly through the table, and the `measured` ones."""
    sample = [*np.linspace(0, count - 1, min(count, _SAMPLED)).astype(int).tolist(), *measured]
    widths = fit_columns(columns, list(map(cells, sample)), width)
    heading = [render_table_heading(columns, widths)] if count else []
    return LazyLines(
        count, lambda page: [render_table_row(cells(row), columns, widths) for row in page], [*head, *heading]
    )
