"""Bars and plots in characters."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np
from rich.text import Text

from motiftui.logos.stacks import EIGHTHS
from motiftui.units import choose_round_numbers, format_tick
from motiftui.views.parts.text import ACCENT, QUIET, WARNING

CURVE = "━"
# Both denser and redder, so that a heat map reads without colour.
_BLOCKS, _ASCII_BLOCKS = "░▒▓█", ":+*#"
_HEAT_COLOURS = ("#a9a274", "#e3a33b", "#f2702a", "#ff2f45")
SHADES = len(_BLOCKS)


def render_shade(shade: int, width: int, ascii: bool) -> Text:
    return Text((_ASCII_BLOCKS if ascii else _BLOCKS)[shade] * width, _HEAT_COLOURS[shade])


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
    labels = [format_tick(value) for value in (high, low, (high + low) / 2)]
    if (series % 1 == 0).all() and (high + low) / 2 % 1:  # counts have no halves
        labels[2] = format_tick(round((high + low) / 2)) if high - low >= height else ""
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
    row_labels = {0: labels[1], height - 1: labels[0]} | ({height // 2: labels[2]} if height >= 7 else {})
    lines = []
    for row in reversed(range(height)):
        label = row_labels.get(row, "")
        levels = np.clip(eighths - 8 * row, 0, 8).astype(int).tolist()
        cells = [
            (CURVE, f"{WARNING} on {ACCENT}" if level >= 4 else WARNING) if row == at else (EIGHTHS[level], ACCENT)
            for level, at in zip(levels, curve_rows.tolist(), strict=True)
        ]
        runs = [("".join(cell for cell, _ in run), style) for style, run in groupby(cells, itemgetter(1))]
        lines.append(Text.assemble((f"{label:>{gutter}} {'┤' if label else '│'}", QUIET), *runs))
    return lines


def render_distribution(
    counts: Sequence[float], positions: Sequence[int], title: Text, width: int, height: int, curve: Sequence[float] = ()
) -> list[Text]:
    """A histogram over an axis with round ticks and a title, in `height` lines. Each count has a position."""
    rows = max(height - 3, 2)
    gutter = render_plot(counts, 1, rows, 0, curve)[0].plain.index("┤") + 1
    room = max(width - gutter, 1)
    room = room // len(counts) * len(counts) or room  # bars of one width
    lines = render_plot(counts, gutter + room, rows, 0, curve)
    low, high = positions[0], positions[-1]
    most = max(room // (max(len(f"{low:,}"), len(f"{high:,}")) + 3) + 1, 2)
    rule, labels = ["─"] * room, ""
    for tick in choose_round_numbers(low, high, most):
        column = min(int((np.interp(tick, positions, range(len(counts))) + 0.5) * room / len(counts)), room - 1)
        rule[column], label = "┬", f"{tick:,}"
        start = min(gutter + column - len(label) // 2, width - len(label))
        if start > len(labels):
            labels = labels.ljust(start) + label
    axis = Text(" " * (gutter - 1) + "└" + "".join(rule), QUIET)
    indent = max(min(gutter + (room - title.cell_len) // 2, width - title.cell_len), 0)
    return [*lines, axis, Text(labels, QUIET), Text.assemble(" " * indent, title)]
