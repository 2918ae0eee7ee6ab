"""Logos as plain SVG. Their letters are outlines, and need no font."""

import io
from functools import cache
from pathlib import Path
from typing import Any

from motiftui.logos.fonts import find_font
from motiftui.logos.geometry import (
    GAP_SLOTS,
    LETTER_SHARE,
    Layout,
    choose_ticks,
    lay_out,
    letter_colours,
    max_information,
    place_letters,
)
from motiftui.model.matrices import reverse_complement
from motiftui.model.motif import Motif
from motiftui.reports.svg import GREY, LETTER_WIDTH, Drawing, draw_line, draw_text

_PITCH, _NARROWEST_PITCH, _WIDEST, _HEIGHT = 20.0, 7.0, 460.0, 84.0
_SMALL_PITCH, _SMALL_WIDEST, _SMALL_HEIGHT = 11.0, 230.0, 36.0
_LEFT, _ABOVE, _BELOW = 38.0, 8.0, 24.0


def draw_logo(motif: Motif, strand: int = 1, offset: int = 0, span: int = 0) -> Drawing:
    """With axes. Logos that are lined up start at an `offset` in a frame of `span` positions, and keep every column."""
    matrix = motif.matrix if strand > 0 else reverse_complement(motif.matrix)
    layout = lay_out(matrix, motif.alphabet, None if span else motif.oriented_gap(strand < 0), GAP_SLOTS)
    span = max(span, offset + len(layout.stacks))
    pitch, top = max(min(_PITCH, _WIDEST / span), _NARROWEST_PITCH), max_information(motif.alphabet)
    left, base, axis = _LEFT + offset * pitch, _ABOVE + _HEIGHT, _LEFT - 3
    parts = [
        _draw_letters(motif, layout, left, base, pitch, _HEIGHT),
        draw_line([(axis, _ABOVE), (axis, base)]),
        draw_line([(left, base + 2), (left + len(layout.stacks) * pitch, base + 2)]),
        draw_text(12, base - _HEIGHT / 2, "bits", colour=GREY, upright=True),
    ]
    for bits in range(int(top) + 1):
        y = base - bits / top * _HEIGHT
        parts += [draw_line([(axis - 4, y), (axis, y)]), draw_text(axis - 7, y + 4, str(bits), "end", GREY)]
    for position, slot in choose_ticks(layout, pitch / LETTER_WIDTH).items():
        parts.append(draw_text(left + (slot + 0.5) * pitch, base + 17, str(position), colour=GREY))
    return Drawing(_LEFT + span * pitch + 10, base + _BELOW, "".join(parts))


def draw_small_logo(motif: Motif) -> Drawing:
    """For a row of a table."""
    layout = lay_out(motif.matrix, motif.alphabet, motif.gap, GAP_SLOTS)
    pitch = min(_SMALL_PITCH, _SMALL_WIDEST / len(layout.stacks))
    letters = _draw_letters(motif, layout, 0, _SMALL_HEIGHT, pitch, _SMALL_HEIGHT)
    return Drawing(pitch * len(layout.stacks), _SMALL_HEIGHT, letters)


def _draw_letters(motif: Motif, layout: Layout, left: float, base: float, pitch: float, height: float) -> str:
    palette, parts = letter_colours(motif.alphabet), []
    for letter, x, foot, size in place_letters(layout, motif.alphabet, pitch, height):
        if size > 0.3:
            across, up = LETTER_SHARE * pitch / 100, (size - min(0.5, size / 4)) / 100
            place = f"matrix({across:.4f} 0 0 {-up:.4f} {left + x:.1f} {base - foot:.1f})"
            parts.append(f'<path transform="{place}" fill="{palette[letter]}" d="{_outline_letter(letter)}"/>')
    if motif.gap and layout.gap_slots:
        middle = left + (layout.gap_slots.start + GAP_SLOTS / 2) * pitch
        parts.append(draw_text(middle, base - 4, motif.gap.label(motif.alphabet.wildcard), colour=GREY))
    return "".join(parts)


@cache
def _outline_letter(letter: str) -> str:
    """A path that fills a square of side 100, with y upwards."""
    from fontTools.pens.boundsPen import BoundsPen
    from fontTools.pens.svgPathPen import SVGPathPen
    from fontTools.pens.transformPen import TransformPen

    font = _open_font(find_font(letter))
    glyphs = font.getGlyphSet()
    glyph = glyphs[font.getBestCmap()[ord(letter)]]
    bounds, path = BoundsPen(glyphs), SVGPathPen(glyphs, lambda value: str(round(value)))
    glyph.draw(bounds)
    left, bottom, right, top = bounds.bounds
    across, up = 100 / (right - left), 100 / (top - bottom)
    glyph.draw(TransformPen(path, (across, 0, 0, up, -left * across, -bottom * up)))
    return path.getCommands()


@cache
def _open_font(path: Path) -> Any:
    from fontTools.ttLib import TTFont

    return TTFont(io.BytesIO(path.read_bytes()), lazy=True)
