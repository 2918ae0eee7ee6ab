"""Logos in a terminal's cells.

A position is drawn as well as its space allows: as an image, letter shapes or labelled bars; and when
positions outnumber columns, wrapped onto bands, or as a last resort as a bar chart of information.
"""

import math
from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from motiftui.logos.geometry import Layout, Letter, choose_ticks, lay_out, letter_colours, max_information, place_words
from motiftui.logos.pictures import GALLERY, PLACEHOLDER_LENGTH
from motiftui.logos.stacks import ASCII_FONTS, BLOCK_FONTS, EIGHTHS, Piece, centre, draw_position
from motiftui.model.alphabet import Alphabet
from motiftui.model.gaps import Gap
from motiftui.model.matrices import ProbabilityMatrix

_ASCII_EIGHTHS = " ...:::##"
_AXIS_STYLE = "dim"
_UNIT = "bits"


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
    widest = min(max(ASCII_FONTS), rows + 1) if ascii else min(max(BLOCK_FONTS), (rows + 4) * 2 // 3)
    pitch = min(plot_width // per_band, widest) or plot_width / per_band
    max_bits, palette = max_information(alphabet), letter_colours(alphabet)
    gutter = _draw_bits_axis(rows, max_bits, plot_width - math.ceil(pitch * per_band), ascii) if axis else [""] * rows
    lines = []
    for first in range(0, span, per_band):
        band = frame[first : first + per_band]
        band += [[]] * (per_band - len(band))
        if pitch < 1:
            columns = _draw_bars(band, alphabet, plot_width, rows, ascii)
        else:
            columns = _draw_band(band, alphabet, int(pitch), rows, ascii)
            marker = _draw_gap(gap_label, len(layout.gap_slots), int(pitch), rows, ascii)
            for slot, column in zip(layout.gap_slots, marker, strict=True):
                if 0 <= offset + slot - first < per_band:
                    columns[offset + slot - first] = column
        for label, pieces in zip(gutter, zip(*(column[::-1] for column in columns), strict=True), strict=True):
            lines.append(Text.assemble((label, _AXIS_STYLE), *pieces, no_wrap=True))
        if axis:
            numbers = _draw_position_axis(layout, offset - first, per_band, pitch)
            lines.append(Text(" " * len(gutter[0]) + numbers, _AXIS_STYLE, no_wrap=True))
        for (label, _), letters in zip(words, place_words(layout, words), strict=True):
            slots = range(first - offset, first - offset + per_band) if pitch >= 1 else ()
            written = _write_word([letters.get(slot, (" ", False)) for slot in slots], int(pitch), palette)
            lines.append(Text.assemble(" " * len(gutter[0]), written, (f" {label}", _AXIS_STYLE), no_wrap=True))
    return lines


def _draw_band(band: list[list[Letter]], alphabet: Alphabet, pitch: int, rows: int, ascii: bool) -> list[list[Piece]]:
    """Each position, from the bottom row up."""
    if not ascii and (cells := GALLERY.reserve_cells(band, alphabet, pitch, rows)):
        step = pitch * PLACEHOLDER_LENGTH
        return [[(row[start : start + step], "") for row in cells[::-1]] for start in range(0, len(cells[0]), step)]
    return [draw_position(stack, alphabet, pitch, rows, ascii) for stack in band]


def _write_word(letters: list[tuple[str, bool]], pitch: int, palette: dict[str, str]) -> Text:
    """Letters that differ between the words are capitals, so that they show without colour too."""
    word = Text()
    for letter, differs in letters:
        if differs:
            word.append(centre(letter, pitch)[: max(pitch - 1, 1)], f"bold reverse {palette.get(letter, '')}")
            if pitch > 1:
                word.append(" ")
        else:
            word.append(centre(letter.lower(), pitch), palette.get(letter, ""))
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


def _draw_bars(
    frame: list[list[Letter]], alphabet: Alphabet, plot_width: int, rows: int, ascii: bool
) -> list[list[Piece]]:
    """Each column is a bar for the most informative of the positions that fall in it."""
    bars = _ASCII_EIGHTHS if ascii else EIGHTHS
    max_bits, palette = max_information(alphabet), letter_colours(alphabet)
    columns = []
    for column in range(plot_width):
        group = frame[column * len(frame) // plot_width : (column + 1) * len(frame) // plot_width]
        bits, letter = max((sum(each.bits for each in stack), stack[-1].letter if stack else "") for stack in group)
        eighths = round(8 * rows * bits / max_bits)
        columns.append([(bars[min(max(eighths - 8 * row, 0), 8)], palette.get(letter, "")) for row in range(rows)])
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
