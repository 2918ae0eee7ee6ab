"""Drawings as plain SVG, which is hundreds of times quicker to make than a matplotlib figure. Lengths are pixels."""

import base64
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from motiftui.units import blank_controls

INK, GREY = "#1f2328", "#6e7781"
FONT_SIZE, LETTER_WIDTH = 12, 7.0  # the second is a generous mean


class Drawing(NamedTuple):
    width: float
    height: float
    body: str

    @property
    def document(self) -> str:
        size = f'width="{self.width:.0f}" height="{self.height:.0f}" viewBox="0 0 {self.width:.0f} {self.height:.0f}"'
        font = f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font} fill="{INK}">{self.body}</svg>\n'

    @property
    def uri(self) -> str:
        return embed_svg(self.document)


def embed_svg(document: str) -> str:
    """As the source of an image in a page."""
    return "data:image/svg+xml;base64," + base64.b64encode(document.encode()).decode()


def draw_text(x: float, y: float, text: str, anchor: str = "middle", colour: str = INK, upright: bool = False) -> str:
    """`upright` text reads from the bottom to the top."""
    printable = blank_controls(text)  # XML allows no control characters
    turn = f' transform="rotate(-90 {x:.1f} {y:.1f})"' if upright else ""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}"{turn}>{escape(printable)}</text>'


def draw_line(points: Sequence[tuple[float, float]], colour: str = GREY, width: float = 1) -> str:
    listed = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{listed}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def draw_box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'


def draw_caption(text: str) -> Drawing:
    return Drawing(LETTER_WIDTH * len(text) + 8, 24, draw_text(4, 18, text, "start"))


def join_down(drawings: Sequence[Drawing]) -> Drawing:
    top, parts = 0.0, []
    for each in drawings:
        parts.append(f'<g transform="translate(0 {top:.0f})">{each.body}</g>')
        top += each.height
    return Drawing(max(each.width for each in drawings), top, "".join(parts))


def join_across(drawings: Sequence[Drawing]) -> Drawing:
    left, parts = 0.0, []
    for each in drawings:
        parts.append(f'<g transform="translate({left:.0f} 0)">{each.body}</g>')
        left += each.width
    return Drawing(left, max(each.height for each in drawings), "".join(parts))
