"""Bars and plots in characters."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np
from rich.text import Text

from motiftui.views.text import ACCENT, QUIET, WARNING

CURVE = "━"
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def render_bar(fraction: float, width: int) -> Text:
    full = round(min(max(fraction, 0), 1) * width)
    return Text.assemble(("█" * full, ACCENT), ("░" * (width - full), QUIET))


def render_plot(
    values: Sequence[float], width: int, height: int, floor: float | None = None, curve: Sequence[float] = ()
) -> list[Text]:
    """Columns that fill the width, under a labelled axis. Where values outnumber them, each shows its highest.

    A `curve` has a height for each value, and is drawn as a line across the columns.
    """
    series = np.asarray(values, float)
    low, high = series.min() if floor is None else floor, max([series.max(), *curve])
    labels = [f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}" for value in (high, low)]
    gutter = max(map(len, labels))
    plot_width = max(width - gutter - 2, 1)
    firsts = np.arange(plot_width) * len(series) // plot_width
    columns = np.maximum.reduceat(series, firsts)
    curve_rows = np.full(plot_width, -1)
    if curve:
        heights = np.maximum.reduceat(np.asarray(curve), firsts)
        curve_rows[heights > 0] = np.minimum((heights - low) / ((high - low) or 1) * height, height - 1)[heights > 0]
    lowest_bar = 1 if floor is None else 0  # in eighths of a row; without a floor, the smallest value still shows
    eighths = np.round((columns - low) / ((high - low) or 1) * (8 * height - lowest_bar)) + lowest_bar
    row_labels = {0: labels[1], height - 1: labels[0]}
    lines = []
    for row in reversed(range(height)):
        label = row_labels.get(row, "")
        levels = np.clip(eighths - 8 * row, 0, 8).astype(int).tolist()
        cells = [
            (CURVE, f"{WARNING} on {ACCENT}" if level >= 4 else WARNING) if row == at else (_EIGHTHS[level], ACCENT)
            for level, at in zip(levels, curve_rows.tolist(), strict=True)
        ]
        runs = [("".join(cell for cell, _ in run), style) for style, run in groupby(cells, itemgetter(1))]
        lines.append(Text.assemble((f"{label:>{gutter}} {'┤' if label else '│'}", QUIET), *runs))
    return lines


def render_histogram(
    counts: Sequence[float], ticks: tuple[str, str, str], width: int, height: int, curve: Sequence[float] = ()
) -> list[Text]:
    """`ticks` are the labels for the left, the middle and the right."""
    lines = render_plot(counts, width, height, floor=0, curve=curve)
    gutter = lines[0].plain.index("┤") + 1
    left, middle, right = ticks
    axis = left + middle.center(width - gutter)[len(left) : -len(right)] + right
    return [*lines, Text(" " * gutter + axis, QUIET)]
