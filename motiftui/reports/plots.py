"""Bar plots with labelled axes, as plain SVG."""

from collections.abc import Container, Sequence

import numpy as np

from motiftui.logos.geometry import AMBER, RED, TEAL
from motiftui.model.report import Lengths
from motiftui.model.sites import Sites
from motiftui.reports.svg import GREY, Drawing, draw_box, draw_line, draw_text
from motiftui.units import choose_round_numbers

_LEFT, _WIDTH, _RIGHT, _ABOVE, _HEIGHT, _BELOW = 58.0, 240.0, 18.0, 20.0, 100.0, 42.0
_POSITION_BINS = 20


def draw_bars(
    middles: Sequence[float],
    heights: Sequence[float],
    x_label: str,
    y_label: str,
    *,
    expected: Sequence[float] = (),
    marked: Container[float] = (),
) -> Drawing:
    """The `middles` are evenly spaced. `expected` is drawn as a line, and the bars at the `marked` middles in red."""
    step = middles[1] - middles[0] if len(middles) > 1 else 1
    low, high, tallest = middles[0] - step / 2, middles[-1] + step / 2, max([*heights, *expected, 1])
    base, right, bar = _ABOVE + _HEIGHT, _LEFT + _WIDTH, _WIDTH / len(middles)

    def across(x: float) -> float:
        return _LEFT + (x - low) / (high - low) * _WIDTH

    def up(y: float) -> float:
        return base - y / tallest * _HEIGHT

    parts = [
        draw_box(across(x) - 0.45 * bar, up(y), 0.9 * bar, base - up(y), RED if x in marked else TEAL)
        for x, y in zip(middles, heights, strict=True)
        if y
    ]
    if expected:
        parts += [
            draw_line([(across(x), up(y)) for x, y in zip(middles, expected, strict=True)], AMBER, 2),
            draw_line([(right - 76, 8), (right - 58, 8)], AMBER, 2),
            draw_text(right, 12, "expected", "end", GREY),
        ]
    parts.append(draw_line([(_LEFT, _ABOVE), (_LEFT, base), (right, base)]))
    for x in choose_round_numbers(low, high, 6):
        parts += [
            draw_line([(across(x), base), (across(x), base + 4)]),
            draw_text(across(x), base + 17, f"{x:,}", colour=GREY),
        ]
    for y in choose_round_numbers(0, tallest, 6):
        parts += [
            draw_line([(_LEFT - 4, up(y)), (_LEFT, up(y))]),
            draw_text(_LEFT - 7, up(y) + 4, f"{y:,}", "end", GREY),
        ]
    parts += [
        draw_text(_LEFT + _WIDTH / 2, base + 34, x_label),
        draw_text(13, base - _HEIGHT / 2, y_label, upright=True),
    ]
    return Drawing(right + _RIGHT, base + _BELOW, "".join(parts))


def draw_positions(sites: Sites, lengths: Lengths) -> Drawing:
    """Sites from the start to the end of their sequences, each taken as equally long."""
    starts = np.asarray(lengths)[sites["sequence"]] - (sites["end"] - sites["start"]) + 1
    counts, edges = np.histogram(100 * (sites["start"] + 0.5) / starts, _POSITION_BINS, (0, 100))
    return draw_bars(((edges[1:] + edges[:-1]) / 2).tolist(), counts.tolist(), "Position (% of the length)", "Sites")
