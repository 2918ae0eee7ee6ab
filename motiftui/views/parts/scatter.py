"""A scatter plot in characters, with labelled axes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.text import Text

from motiftui.units import format_tick
from motiftui.views.parts.text import ACCENT, QUIET, Canvas

_WIDEST, _ROWS = 64, (7, 14)
_BRAILLE = 0x2800
_DOTS = np.array([[64, 4, 2, 1], [128, 32, 16, 8]])  # each dot's bit, by its column and its row from the bottom
_DENSITIES = " .oO@"


def render_scatter(xs: ArrayLike, ys: ArrayLike, titles: tuple[str, str], canvas: Canvas) -> list[Text]:
    """Each point is a Braille dot. In ASCII, a cell's mark grows with its number of points."""
    x_values, y_values = np.asarray(xs, float), np.asarray(ys, float)
    rows = int(np.clip(canvas.height // 2, *_ROWS))
    heights = np.linspace(y_values.min(), y_values.max(), rows)
    labels = {row: format_tick(heights[row]) for row in (0, rows // 2, rows - 1)}
    gutter = max(map(len, labels.values()))
    columns = max(min(canvas.width - gutter - 2, _WIDEST), 2)
    across, up = _place(x_values, 2 * columns), _place(y_values, 4 * rows)
    dots, counts = np.zeros((2, rows, columns), int)
    np.bitwise_or.at(dots, (up // 4, across // 2), _DOTS[across % 2, up % 4])
    np.add.at(counts, (up // 4, across // 2), 1)
    lines = [Text(titles[1], QUIET)]
    for row in reversed(range(rows)):
        if canvas.ascii:
            marks = [_DENSITIES[level] for level in np.digitize(counts[row], [1, 2, 5, 15])]
        else:
            marks = [chr(_BRAILLE + bits) if bits else " " for bits in dots[row].tolist()]
        axis = f"{labels.get(row, ''):>{gutter}} {'┤' if row in labels else '│'}"
        lines.append(Text.assemble((axis, QUIET), ("".join(marks), ACCENT)))
    low, high = format_tick(x_values.min()), format_tick(x_values.max())
    ticks = low + titles[0].center(max(columns - len(low) - len(high), len(titles[0]) + 2)) + high
    rule = "+" + "-" * columns if canvas.ascii else "└" + "─" * columns
    return [*lines, Text(" " * (gutter + 1) + rule, QUIET), Text(" " * (gutter + 2) + ticks[:columns], QUIET)]


def _place(values: NDArray[np.float64], steps: int) -> NDArray[np.int64]:
    return np.round((values - values.min()) / (np.ptp(values) or 1) * (steps - 1)).astype(np.int64)
