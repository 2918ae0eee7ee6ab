"""True logos for a terminal that shows images.

A logo stays lines of text, so it scrolls and is covered like any other. Each of its cells holds a placeholder that
names the logo, the row and the column. Whoever writes to the terminal puts pixels in their place.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from motiftui.logos.fonts import find_font
from motiftui.logos.geometry import LETTER_SHARE, Letter, letter_colours, max_information
from motiftui.model.alphabet import Alphabet

if TYPE_CHECKING:
    from PIL.Image import Image

# A character of a private-use plane for the logo, then a variation selector, which takes no room, for each number.
_FIRST_LOGO, _MOST_LOGOS = 0xF0000, 20_000
_FIRST_SELECTOR, _MOST_CELLS = 0xE0100, 240
_SELECTOR = f"[{chr(_FIRST_SELECTOR)}-{chr(_FIRST_SELECTOR + _MOST_CELLS - 1)}]"
_LOGO = f"[{chr(_FIRST_LOGO)}-{chr(_FIRST_LOGO + _MOST_LOGOS - 1)}]"
PLACEHOLDERS = re.compile(f"(?P<row>{_LOGO}{_SELECTOR}){_SELECTOR}(?:(?P=row){_SELECTOR})*")  # a stretch of one row
PLACEHOLDER_LENGTH = 3

_FONT_PIXELS = 160


class Picture(NamedTuple):
    stacks: tuple[tuple[Letter, ...], ...]
    alphabet: Alphabet
    pitch: int  # the columns that a position takes
    rows: int


class Gallery:
    """The logos that have been given placeholders. None is, until the terminal is known to show images."""

    def __init__(self) -> None:
        self.is_open = False
        self._pictures: list[Picture] = []
        self._numbers: dict[Picture, int] = {}

    def reserve_cells(self, stacks: Sequence[list[Letter]], alphabet: Alphabet, pitch: int, rows: int) -> list[str]:
        """Placeholders for each row from the top; no rows where the logo is to be drawn in text."""
        if not self.is_open or max(len(stacks) * pitch, rows) > _MOST_CELLS or len(self._pictures) == _MOST_LOGOS:
            return []
        picture = Picture(tuple(map(tuple, stacks)), alphabet, pitch, rows)
        if picture not in self._numbers:
            self._numbers[picture] = len(self._pictures)
            self._pictures.append(picture)
        logo = chr(_FIRST_LOGO + self._numbers[picture])
        columns = [chr(_FIRST_SELECTOR + column) for column in range(len(stacks) * pitch)]
        return ["".join(logo + chr(_FIRST_SELECTOR + row) + column for column in columns) for row in range(rows)]

    def draw_cells(self, placeholders: str, cell: tuple[int, int]) -> "Image | None":
        """The pixels of a match of PLACEHOLDERS, on a clear ground. `cell` is a cell's width and height."""
        logo, row, column = map(ord, placeholders[:PLACEHOLDER_LENGTH])
        if logo - _FIRST_LOGO >= len(self._pictures):
            return None
        left, top = (column - _FIRST_SELECTOR) * cell[0], (row - _FIRST_SELECTOR) * cell[1]
        right = left + len(placeholders) // PLACEHOLDER_LENGTH * cell[0]
        return _draw_picture(self._pictures[logo - _FIRST_LOGO], cell).crop((left, top, right, top + cell[1]))


GALLERY = Gallery()  # a process has one terminal


@lru_cache(maxsize=32)
def _draw_picture(picture: Picture, cell: tuple[int, int]) -> "Image":
    from PIL import Image

    pitch, height = picture.pitch * cell[0], picture.rows * cell[1]
    image = Image.new("RGBA", (pitch * len(picture.stacks), height))
    palette, scale = letter_colours(picture.alphabet), height / max_information(picture.alphabet)
    width = max(min(round(LETTER_SHARE * pitch), pitch - 1), 1)
    for position, stack in enumerate(picture.stacks):
        bits_below = 0.0
        for letter, bits in stack:
            bottom, top = round(bits_below * scale), round((bits_below + bits) * scale)
            bits_below += bits
            size = top - bottom - (1 if top - bottom > 3 else 0)  # a pixel parts it from the next
            if size:
                shape = Image.new("RGBA", (width, size), palette[letter])
                shape.putalpha(_draw_letter(letter).resize(shape.size, Image.Resampling.HAMMING))
                image.paste(shape, (position * pitch, height - bottom - size))
    return image


@cache
def _draw_letter(letter: str) -> "Image":
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.truetype(find_font(letter), _FONT_PIXELS)
    mask = Image.new("L", (2 * _FONT_PIXELS, 2 * _FONT_PIXELS))
    ImageDraw.Draw(mask).text((_FONT_PIXELS // 2, 0), letter, 255, font)
    return mask.crop(mask.getbbox())
