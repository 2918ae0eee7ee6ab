"""Logos in a terminal's cells.

A position is drawn as well as its space allows: as letter shapes; when narrower, as a pile of typed letters; and when
positions outnumber columns, wrapped onto bands, or as a last resort as a bar chart of information.
"""

import math
import string
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from rich.text import Text

from motiftui.logos.geometry import Layout, Letter, choose_ticks, lay_out, letter_colours, max_information, place_words
from motiftui.logos.glyphs import draw_glyph
from motiftui.model.alphabet import Alphabet
from motiftui.model.gaps import Gap
from motiftui.model.matrices import ProbabilityMatrix

_QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"  # bits: top left, top right, bottom left, bottom right
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_ASCII_EIGHTHS = " ...:::##"
_AXIS_STYLE = "dim"
_UNIT = "bits"

# For each pitch, the columns that a position takes: the width of its letters and of their pen, in pixels.
_BLOCK_FONTS = {2: (3, 1), 3: (5, 1), 4: (6, 2), 5: (8, 2), 6: (10, 2), 7: (11, 3), 8: (13, 3), 9: (16, 4)}
_ASCII_FONTS = {4: (3, 1), 5: (4, 1), 6: (5, 1), 7: (5, 1), 8: (6, 2)}
# Twenty letters need more pixels across to tell them apart than four do.
_FINE_BLOCK_FONTS = _BLOCK_FONTS | {2: None, 4: (6, 1)}
_FINE_ASCII_FONTS = _ASCII_FONTS | {4: None, 5: None}
# The fewest pixels of height in which a letter keeps its shape.
_MIN_HEIGHT = dict.fromkeys("ACJLTUV", 3) | dict.fromkeys("DFGHIKMNOPWXY", 4) | dict.fromkeys("BEQRSZ", 5)
_MIN_HEIGHT |= dict.fromkeys(string.ascii_lowercase + string.digits, 5)

Piece = tuple[str, str]  # what one position shows in one row, and the letter whose colour it takes


def colour_letters(letters: str, alphabet: Alphabet) -> Text:
    """Letters of either case in their logo colours. Wildcards and punctuation stay plain."""
    palette = letter_colours(alphabet)
    runs = groupby(letters, lambda letter: palette.get(alphabet.normalise_case(letter), ""))
    return Text.assemble(*(("".join(run), colour) for colour, run in runs))


def render_logo(
    matrix: ProbabilityMatrix,
    alphabet: Alphabet,
    *,
    width: int,
    height: int,
    ascii: bool = False,
    offset: int = 0,
    span: int | None = None,
    axis: bool = True,
    gap: Gap | None = None,
    words: Sequence[tuple[str, str]] = (),
) -> list[Text]:
    """Lines of one length, within `width` by `height` cells.

    The motif starts at position `offset` of a frame of `span` positions. Logos of one size and span line up.
    `words`, each a label and letters, are written under the positions in further lines.
    """
    label_width = max((len(label) + 1 for label, _ in words), default=0)
    width -= label_width
    gap_label = gap.label(alphabet.wildcard) if gap else ""
    layout = _make_room_for_gap(matrix, alphabet, gap, len(gap_label), width - 2, height)
    span = max(span or 0, offset + len(layout.stacks), 1)
    axis = axis and height >= 3 and width >= 8
    if width < 1 or height < 1:
        return []
    frame: list[list[Letter]] = [[]] * offset + layout.stacks
    frame += [[]] * (span - len(frame))
    axis_width, axis_height = (2, 1) if axis else (0, 0)
    plot_width = width - axis_width
    bands = math.ceil(span / plot_width)
    if bands > 1 and height // bands < 2 + axis_height:
        bands = 1
    per_band, rows = math.ceil(span / bands), height // bands - axis_height
    widest = min(max(_ASCII_FONTS), rows + 1) if ascii else min(max(_BLOCK_FONTS), (rows + 4) * 2 // 3)
    pitch = min(plot_width // per_band, widest) or plot_width / per_band
    max_bits, palette = max_information(alphabet), letter_colours(alphabet)
    gutter = _draw_bits_axis(rows, max_bits, plot_width - math.ceil(pitch * per_band), ascii) if axis else [""] * rows
    lines = []
    for first in range(0, span, per_band):
        band = frame[first : first + per_band]
        band += [[]] * (per_band - len(band))
        if pitch < 1:
            columns = _draw_bars(band, plot_width, rows, max_bits, ascii)
        else:
            columns = [_draw_position(stack, int(pitch), rows, max_bits, ascii, alphabet.size <= 5) for stack in band]
            marker = _draw_gap(gap_label, len(layout.gap_slots), int(pitch), rows, ascii)
            for slot, column in zip(layout.gap_slots, marker, strict=True):
                if 0 <= offset + slot - first < per_band:
                    columns[offset + slot - first] = column
        for label, pieces in zip(gutter, zip(*(column[::-1] for column in columns), strict=True), strict=True):
            styled = ((text, palette.get(letter, "")) for text, letter in pieces)
            lines.append(Text.assemble((label, _AXIS_STYLE), *styled, no_wrap=True))
        if axis:
            numbers = _draw_position_axis(layout, offset - first, per_band, pitch)
            lines.append(Text(" " * len(gutter[0]) + numbers, _AXIS_STYLE, no_wrap=True))
        for (label, _), letters in zip(words, place_words(layout, words), strict=True):
            slots = range(first - offset, first - offset + per_band) if pitch >= 1 else ()
            written = _write_word([letters.get(slot, (" ", False)) for slot in slots], int(pitch), palette)
            lines.append(Text.assemble(" " * len(gutter[0]), written, (f" {label}", _AXIS_STYLE), no_wrap=True))
    return lines


def _write_word(letters: list[tuple[str, bool]], pitch: int, palette: dict[str, str]) -> Text:
    """Letters that differ between the words are capitals, so that they show without colour too."""
    word = Text()
    for letter, differs in letters:
        if differs:
            word.append(_centre(letter, pitch)[: max(pitch - 1, 1)], f"bold reverse {palette.get(letter, '')}")
            word.append(" " * (pitch > 1))
        else:
            word.append(_centre(letter.lower(), pitch), palette.get(letter, ""))
    return word


def _make_room_for_gap(
    matrix: ProbabilityMatrix, alphabet: Alphabet, gap: Gap | None, label_length: int, plot_width: int, height: int
) -> Layout:
    """With the fewest slots for the gap that hold its label."""
    for slots in range(3, label_length + 1):
        layout = lay_out(matrix, alphabet, gap, slots)
        if slots * min(plot_width // len(layout.stacks), height, 3) > label_length:
            return layout
    return lay_out(matrix, alphabet, gap, label_length + 1)


def _draw_gap(label: str, slots: int, pitch: int, rows: int, ascii: bool) -> list[list[Piece]]:
    """The range of lengths over a bracket, cut into slots, each from the bottom row up."""
    left, line, right = "|-|" if ascii else "├─┤"
    size = slots * pitch - 1
    bracket = [left + line * (size - 2) + right] if rows > 1 else []
    lines = [each.ljust(size + 1) for each in (*bracket, label.center(size), *[""] * rows)][:rows]
    return [[(each[slot * pitch : (slot + 1) * pitch], "") for each in lines] for slot in range(slots)]


def _draw_position(
    stack: list[Letter], pitch: int, rows: int, max_bits: float, ascii: bool, few_letters: bool
) -> list[Piece]:
    """One position, from the bottom row up."""
    if few_letters:
        font = (_ASCII_FONTS if ascii else _BLOCK_FONTS).get(pitch)
    else:
        font = (_FINE_ASCII_FONTS if ascii else _FINE_BLOCK_FONTS).get(pitch)
    heights = [(letter, bits / max_bits * rows) for letter, bits in stack]
    pieces = _draw_block_stack(heights, pitch, font) if font and not ascii else _draw_ascii_stack(heights, pitch, font)
    if not pieces and heights and sum(size for _, size in heights) > 0.08:
        pieces = [(_centre(".", pitch) if ascii else _draw_sliver(pitch), heights[-1][0])]
    return (pieces + [(" " * pitch, "")] * rows)[:rows]


def _draw_sliver(pitch: int) -> str:
    return (_EIGHTHS[1] * max(pitch - 1, 1)).ljust(pitch)


def _centre(text: str, pitch: int) -> str:
    return (" " * ((pitch - len(text) - 1) // 2) + text).ljust(pitch)


def _apportion(heights: list[tuple[str, float]], total: int) -> list[tuple[str, int]]:
    """Round the heights to whole rows that add up to `total`, by largest remainder. Letters with none are left out."""
    shares = [0] * len(heights)
    for _ in range(total):
        shares[max(range(len(heights)), key=lambda index: (heights[index][1] - shares[index], index))] += 1
    return [(letter, share) for (letter, _), share in zip(heights, shares, strict=True) if share]


def _draw_ascii_stack(heights: list[tuple[str, float]], pitch: int, font: tuple[int, int] | None) -> list[Piece]:
    """Each letter is drawn with its own character, so it reads without colour."""
    pieces: list[Piece] = []
    for letter, rows in _apportion(heights, round(sum(size for _, size in heights))):
        if font and rows >= _MIN_HEIGHT[letter]:
            pixels = draw_glyph(letter, font[0], rows, (font[1], 1))[::-1].tolist()
            lines = ["".join(letter if inked else " " for inked in row) for row in pixels]
        elif rows == 1 and pitch > 3:
            lines = [_centre(letter, pitch)]
        else:
            lines = [letter * (font[0] if font else max(pitch - 1, 1))] * rows
        pieces += [(line.ljust(pitch), letter) for line in lines]
    return pieces


def _draw_block_stack(heights: list[tuple[str, float]], pitch: int, font: tuple[int, int]) -> list[Piece]:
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
        (_centre(letter if size >= 0.6 else letter.lower(), pitch), letter)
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


def _draw_bars(
    frame: list[list[Letter]], plot_width: int, rows: int, max_bits: float, ascii: bool
) -> list[list[Piece]]:
    """Each column is a bar for the most informative of the positions that fall in it."""
    bars = _ASCII_EIGHTHS if ascii else _EIGHTHS
    columns = []
    for column in range(plot_width):
        group = frame[column * len(frame) // plot_width : (column + 1) * len(frame) // plot_width]
        bits, letter = max((sum(each.bits for each in stack), stack[-1].letter if stack else "") for stack in group)
        eighths = round(8 * rows * bits / max_bits)
        columns.append([(bars[min(max(eighths - 8 * row, 0), 8)], letter) for row in range(rows)])
    return columns


def _draw_bits_axis(rows: int, max_bits: float, spare: int, ascii: bool) -> list[str]:
    """The bits axis, top row first. It names its unit where columns are to spare."""
    line, tick = "|+" if ascii else "│┤"
    step = 1 if rows > max_bits else 2
    marks = {
        min(int((1 - bits / max_bits) * rows), rows - 1): bits for bits in reversed(range(0, int(max_bits) + 1, step))
    }
    labels = [f"{marks[row]}{tick}" if row in marks else line for row in range(rows)]
    free = [row for row in range(rows) if row not in marks]
    if spare >= len(_UNIT) and free:
        labels[free[0]] = _UNIT + line
        return [label.rjust(len(_UNIT) + 1) + " " for label in labels]
    return [label.rjust(2) + (" " if spare > 0 else "") for label in labels]


def _draw_position_axis(layout: Layout, offset: int, span: int, pitch: float) -> str:
    """The motif's own positions, each under its letters."""
    length, line = round(span * pitch), ""
    for position, slot in choose_ticks(layout, pitch).items():
        index, label = offset + slot, str(position)
        start = min(int(index * pitch) + max(int(pitch) - len(label) - 1, 0) // 2, length - len(label))
        first_free = len(line) + 1 if line else 0
        if 0 <= index < span and start >= first_free:
            line = line.ljust(start) + label
    return line.ljust(length)
