"""One position of a logo in a terminal's cells: as letter shapes, or, when too narrow for them, as labelled bars."""

import string
from functools import lru_cache

from motiftui.logos.geometry import Letter, letter_colours, max_information
from motiftui.logos.glyphs import draw_glyph
from motiftui.model.alphabet import Alphabet

_QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"  # bits: top left, top right, bottom left, bottom right
EIGHTHS = " ▁▂▃▄▅▆▇█"

# For each pitch, the columns that a position takes: the width of its letters and of their pen, in pixels.
BLOCK_FONTS = {3: (5, 2), 4: (6, 2), 5: (8, 2), 6: (10, 2), 7: (11, 3), 8: (13, 3), 9: (16, 4)}
ASCII_FONTS = {4: (3, 1), 5: (4, 1), 6: (5, 1), 7: (5, 1), 8: (6, 2)}
# Twenty letters need more pixels across to tell them apart than four do.
_FINE_BLOCK_FONTS = BLOCK_FONTS | {3: None, 4: (6, 1)}
_FINE_ASCII_FONTS = ASCII_FONTS | {4: None, 5: None}
# The fewest pixels of height in which a letter keeps its shape.
_MIN_HEIGHT = dict.fromkeys("ACJLTUV", 3) | dict.fromkeys("DFGHIKMNOPWXY", 4) | dict.fromkeys("BEQRSZ", 5)
_MIN_HEIGHT |= dict.fromkeys(string.ascii_lowercase + string.digits, 5)

Piece = tuple[str, str]  # what one position shows in one row, and its style
_Line = tuple[str, str]  # the same, and the letter whose colour it takes


def draw_position(stack: list[Letter], alphabet: Alphabet, pitch: int, rows: int, ascii: bool) -> list[Piece]:
    """From the bottom row up."""
    if alphabet.size <= 5:
        font = (ASCII_FONTS if ascii else BLOCK_FONTS).get(pitch)
    else:
        font = (_FINE_ASCII_FONTS if ascii else _FINE_BLOCK_FONTS).get(pitch)
    heights = [(letter, bits / max_information(alphabet) * rows) for letter, bits in stack]
    palette = letter_colours(alphabet)
    if ascii or font:
        lines = (
            _draw_block_stack(heights, pitch, font) if font and not ascii else _draw_ascii_stack(heights, pitch, font)
        )
        pieces = [(text, palette[letter]) for text, letter in lines]
    else:
        pieces = _draw_labelled_bars(heights, pitch, palette)
    if not pieces and heights and sum(size for _, size in heights) > 0.08:
        sliver = centre(".", pitch) if ascii else (EIGHTHS[1] * max(pitch - 1, 1)).ljust(pitch)
        pieces = [(sliver, palette[heights[-1][0]])]
    return (pieces + [(" " * pitch, "")] * rows)[:rows]


def _draw_labelled_bars(heights: list[tuple[str, float]], pitch: int, palette: dict[str, str]) -> list[Piece]:
    """A bar of each letter's colour, with the letter typed at its foot: a font's C and G differ where strokes blur.

    The likeliest letter is lowest, so that the bottom row spells the motif.
    """
    pieces: list[Piece] = []
    edge, block = "", "█"
    if pitch > 1:  # half a column parts it from the next position; the letter's row is in reverse
        edge, block = " " * (pitch - 2) + "▐", "█" * (pitch - 1) + "▌"
    for letter, rows in reversed(_apportion(heights, round(sum(size for _, size in heights)))):
        pieces.append((letter + edge, f"bold reverse {palette[letter]}"))
        pieces += [(block, palette[letter])] * (rows - 1)
    return pieces


def centre(text: str, pitch: int) -> str:
    return (" " * ((pitch - len(text) - 1) // 2) + text).ljust(pitch)


def _apportion(heights: list[tuple[str, float]], total: int) -> list[tuple[str, int]]:
    """Round the heights to whole rows that add up to `total`, by largest remainder. Letters with none are left out."""
    shares = [0] * len(heights)
    for _ in range(total):
        shares[max(range(len(heights)), key=lambda index: (heights[index][1] - shares[index], index))] += 1
    return [(letter, share) for (letter, _), share in zip(heights, shares, strict=True) if share]


def _draw_ascii_stack(heights: list[tuple[str, float]], pitch: int, font: tuple[int, int] | None) -> list[_Line]:
    """Each letter is drawn with its own character, so it reads without colour."""
    pieces: list[_Line] = []
    for letter, rows in _apportion(heights, round(sum(size for _, size in heights))):
        if font and rows >= _MIN_HEIGHT[letter]:
            pixels = draw_glyph(letter, font[0], rows, (font[1], 1))[::-1].tolist()
            lines = ["".join(letter if inked else " " for inked in row) for row in pixels]
        elif rows == 1 and pitch > 3:
            lines = [centre(letter, pitch)]
        else:
            lines = [letter * (font[0] if font else max(pitch - 1, 1))] * rows
        pieces += [(line.ljust(pitch), letter) for line in lines]
    return pieces


def _draw_block_stack(heights: list[tuple[str, float]], pitch: int, font: tuple[int, int]) -> list[_Line]:
    """Letters too short for a shape are typed, one to a row. No cell holds two letters, as it has but one colour."""
    total = round(2 * sum(size for _, size in heights))
    tall: list[tuple[str, float]] = []
    short, needed = list(heights), 0
    while short:
        letter, size = short[-1]
        slot = _MIN_HEIGHT[letter] + (_MIN_HEIGHT[letter] % 2 if tall else 0)
        if 2 * size < slot - 0.7 or needed + slot > total:
            break
        tall.insert(0, short.pop())
        needed += slot
    free_rows = (total - needed) // 2 if tall else (total + 1) // 2
    rows = min(round(sum(size for _, size in short)), free_rows, len(short))
    pieces = [
        (centre(letter if size >= 0.6 else letter.lower(), pitch), letter)
        for letter, size in short[len(short) - rows :]
    ]
    left = total - 2 * rows
    for index, (letter, size) in enumerate(tall):
        pixels = left * size / sum(size for _, size in tall[index:])
        # A letter under another ends at a cell's edge, or one pixel short of it where it can spare one.
        under = index < len(tall) - 1
        slot = 2 * max(round(pixels / 2), (_MIN_HEIGHT[letter] + 1) // 2) if under else left
        gap = 1 if under and slot > _MIN_HEIGHT[letter] else 0
        pieces += [(line, letter) for line in _draw_block_letter(letter, pitch, font, max(slot - gap, 1))]
        left -= slot
    return pieces


@lru_cache(maxsize=4096)
def _draw_block_letter(letter: str, pitch: int, font: tuple[int, int], height: int) -> list[str]:
    width, pen = font[0], min(font[1], max(2, (height + 1) // 2))  # a squat letter in a broad pen is a blot
    if letter == "T":
        width -= (width - pen) % 2  # so that its stem is in the middle
    pixels = draw_glyph(letter, width, height, (pen, min(pen, 1 + height // 13))).tolist()
    padded = [row + [False] * (2 * pitch - width) for row in pixels]
    if height % 2:  # a cell holds two rows of pixels
        padded.insert(0, [False] * 2 * pitch)
    return [
        "".join(
            _QUADRANTS[upper[x] + 2 * upper[x + 1] + 4 * lower[x] + 8 * lower[x + 1]] for x in range(0, 2 * pitch, 2)
        )
        for upper, lower in zip(padded[-2::-2], padded[::-2], strict=True)
    ]
