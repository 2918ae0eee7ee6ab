"""Plots with labelled axes, as plain SVG."""

import math
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from motiftui.algorithms.affinity.account import Account
from motiftui.logos.geometry import AMBER, RED, TEAL
from motiftui.model.results.report import Lengths
from motiftui.model.sites import Sites
from motiftui.reports.svg import GREY, Drawing, draw_box, draw_line, draw_text
from motiftui.units import choose_round_numbers

_LEFT, _WIDTH, _RIGHT, _ABOVE, _HEIGHT, _BELOW = 62.0, 236.0, 18.0, 20.0, 100.0, 42.0
_SCATTER_HEIGHT = 180.0
_POSITION_BINS = 20


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    whole: bool = True  # whether its ticks must be whole numbers

    def place(self, value: float) -> float:
        """From 0 to 1."""
        return (value - self.low) / ((self.high - self.low) or 1)

    def list_ticks(self) -> list[float]:
        scale = 1.0 if self.whole else 10.0 ** (2 - math.floor(math.log10(self.high - self.low or 1)))
        return [each / scale for each in choose_round_numbers(self.low * scale, self.high * scale, 6)]


class Frame(NamedTuple):
    x: Axis
    y: Axis
    height: float = _HEIGHT

    def locate(self, x: float, y: float) -> tuple[float, float]:
        return _LEFT + self.x.place(x) * _WIDTH, _ABOVE + (1 - self.y.place(y)) * self.height

    def draw(self, marks: Sequence[str]) -> Drawing:
        base, right = _ABOVE + self.height, _LEFT + _WIDTH
        parts = [*marks, draw_line([(_LEFT, _ABOVE), (_LEFT, base), (right, base)])]
        for tick in self.x.list_ticks():
            x = self.locate(tick, 0)[0]
            parts += [draw_line([(x, base), (x, base + 4)]), draw_text(x, base + 17, f"{tick:,.7g}", colour=GREY)]
        for tick in self.y.list_ticks():
            y = self.locate(0, tick)[1]
            parts += [draw_line([(_LEFT - 4, y), (_LEFT, y)]), draw_text(_LEFT - 7, y + 4, f"{tick:,.7g}", "end", GREY)]
        parts += [
            draw_text(_LEFT + _WIDTH / 2, base + 34, self.x.label),
            draw_text(13, base - self.height / 2, self.y.label, upright=True),
        ]
        return Drawing(right + _RIGHT, base + _BELOW, "".join(parts))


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
    step, bar = middles[1] - middles[0] if len(middles) > 1 else 1, 0.9 * _WIDTH / len(middles)
    across = Axis(x_label, middles[0] - step / 2, middles[-1] + step / 2)
    frame, marks = Frame(across, Axis(y_label, 0, max([*heights, *expected, 1]))), []
    for middle, height in zip(middles, heights, strict=True):
        x, y = frame.locate(middle, height)
        marks.append(draw_box(x - bar / 2, y, bar, _ABOVE + _HEIGHT - y, RED if middle in marked else TEAL))
    if expected:
        right = _LEFT + _WIDTH
        marks += [
            draw_line(list(map(frame.locate, middles, expected)), AMBER, 2),
            draw_line([(right - 76, 8), (right - 58, 8)], AMBER, 2),
            draw_text(right, 12, "expected", "end", GREY),
        ]
    return frame.draw(marks)


def draw_positions(sites: Sites, lengths: Lengths) -> Drawing:
    """Sites from the start to the end of their sequences, each taken as equally long."""
    starts = np.asarray(lengths)[sites["sequence"]] - (sites["end"] - sites["start"]) + 1
    counts, edges = np.histogram(100 * (sites["start"] + 0.5) / starts, _POSITION_BINS, (0, 100))
    return draw_bars(((edges[1:] + edges[:-1]) / 2).tolist(), counts.tolist(), "Position (% of the length)", "Sites")


def draw_predictions(account: Account) -> Drawing:
    """Held-out sequences' measurements against a binding model's predictions."""
    labels = "Predicted", "Measured" if account.has_scores else "Share of targets"
    x, y = (
        Axis(label, min(values, default=0), max(values, default=1), whole=False)
        for label, values in zip(labels, (account.predicted, account.measured), strict=True)
    )
    frame = Frame(x, y, _SCATTER_HEIGHT)
    points = map(frame.locate, account.predicted, account.measured)
    return frame.draw([f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.2" fill="{TEAL}" opacity=".6"/>' for x, y in points])
