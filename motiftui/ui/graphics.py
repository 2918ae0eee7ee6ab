"""Logos as images, by Kitty's protocol or as Sixel, where the terminal says that it shows them.

The question is sent as the app starts, and nothing waits for the answer. textual-image's widgets are not used:
importing them waits for the terminal, and eats the keys that are typed meanwhile.
"""

import base64
import fcntl
import io
import os
import re
import struct
import termios
import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from rich.color import Color, ColorSystem
from rich.console import COLOR_SYSTEMS
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from motiftui.logos.pictures import GALLERY, PLACEHOLDER_LENGTH, PLACEHOLDERS
from motiftui.ui.textual_internals import TerminalAnswer
from motiftui.ui.theme import THEME

if TYPE_CHECKING:
    from PIL.Image import Image

Encoder = Callable[["Image", int], str]  # one row of cells, and how many they are

_ASK = "\x1b[16t\x1b[c"  # a cell's size in pixels, then the device attributes
_SIXEL_ATTRIBUTE = "4"
_SIXEL_COLOURS = 16  # all that a VT340, or xterm as one, has
# Others may print this question, or know the protocol without its Unicode placeholders. Kitty before 0.28 ignores it.
_KITTY_TERMINALS = ("xterm-kitty", "xterm-ghostty")
_ASK_KITTY = "\x1b_Ga=q,i=1,U=1,f=24,s=1,v=1;AAAA\x1b\\"
_FREE_KITTY_IMAGES = f"\x1b_Ga=d,d=R,x=1,y={0xFFFFFF},q=2\x1b\\"  # only the app's screen has them
_KITTY_CELL, _KITTY_ZERO, _KITTY_CHUNK = "\U0010eeee", "\u0305", 4096
_SAVE_CURSOR, _RESTORE_CURSOR = "\x1b7", "\x1b8"  # with the colours
_LARGEST_CELL = 200  # pixels


class ImagesAvailable(Message):
    """Logos that are drawn from now on are images, or images of another size."""


def may_show_images() -> bool:
    """tmux claims Sixel whatever terminal it is shown on, and a session moves between terminals."""
    multiplexed = os.environ.get("TMUX") or os.environ.get("TERM", "").startswith(("screen", "tmux"))
    return not multiplexed and os.environ.get("MOTIFTUI_IMAGES") != "0"


class ImageDriver(LinuxDriver):
    _cell = _reported_cell = (0, 0)
    _is_kitty = False
    _encode: Encoder | None = None

    def start_application_mode(self) -> None:
        super().start_application_mode()
        if self.input_tty and not self._encode:
            self.write(_ASK_KITTY + _ASK if os.environ.get("TERM") in _KITTY_TERMINALS else _ASK)

    def stop_application_mode(self) -> None:
        if self._encode is _encode_kitty:  # it would keep them in memory until its window closes
            self.write(_FREE_KITTY_IMAGES)
        super().stop_application_mode()

    def ask_cell_size(self) -> None:
        """A resize may be a change of font, after which the old images would not fit their cells."""
        if self._encode:
            self.write(_ASK)

    def process_message(self, message: Message) -> None:
        if not isinstance(message, TerminalAnswer):
            super().process_message(message)
        elif message.kind == "kitty":
            self._is_kitty = message.fields == ["OK"]
        elif message.kind == "cell":
            self._reported_cell = int(message.fields[1]), int(message.fields[0])
        else:
            self._choose_protocol(message.fields[1:])  # the first is the model

    def _choose_protocol(self, attributes: list[str]) -> None:
        cell = self._reported_cell if all(self._reported_cell) else _measure_cell(self.fileno)
        if cell == self._cell or not all(1 < pixels < _LARGEST_CELL for pixels in cell):
            return
        self._cell = cell
        if self._is_kitty:
            self._encode = _encode_kitty
        elif _SIXEL_ATTRIBUTE in attributes:
            colours = COLOR_SYSTEMS.get(self._app.console.color_system or "", ColorSystem.TRUECOLOR)
            self._encode = partial(_encode_sixel, Color.parse(str(THEME.background)).downgrade(colours))
        if self._encode:
            GALLERY.is_open = True
            self.send_message(ImagesAvailable())

    def write(self, data: str) -> None:
        super().write(PLACEHOLDERS.sub(self._replace, data) if self._encode else data)

    def _replace(self, match: re.Match[str]) -> str:
        return _encode_cells(match[0], self._cell, self._encode)


def _measure_cell(terminal: int) -> tuple[int, int]:
    rows, columns, width, height = struct.unpack("4H", fcntl.ioctl(terminal, termios.TIOCGWINSZ, bytes(8)))
    return width // max(columns, 1), height // max(rows, 1)


@lru_cache(maxsize=1024)
def _encode_cells(placeholders: str, cell: tuple[int, int], encode: Encoder) -> str:
    """It leaves the cursor and the colours as that many letters would."""
    count, image = len(placeholders) // PLACEHOLDER_LENGTH, GALLERY.draw_cells(placeholders, cell)
    if image is None or image.getbbox() is None:
        return " " * count
    return f"{_SAVE_CURSOR}{encode(image, count)}{_RESTORE_CURSOR}\x1b[{count}C"


def _encode_kitty(image: "Image", cells: int) -> str:
    """The image, then the cells that show it: their colour is its id (sw.kovidgoyal.net/kitty/graphics-protocol)."""
    image.save(png := io.BytesIO(), "png", compress_level=3)
    id = zlib.crc32(png.getvalue()) % 0xFFFFFF + 1  # so that the terminal keeps one copy, however often it is sent
    text = base64.b64encode(png.getvalue()).decode()
    chunks = [text[start : start + _KITTY_CHUNK] for start in range(0, len(text), _KITTY_CHUNK)]
    sent = ""
    for number, chunk in enumerate(chunks, 1):
        keys = f"a=T,U=1,f=100,i={id},p=1,c={cells},r=1," if number == 1 else ""
        sent += f"\x1b_G{keys}q=2,m={int(number < len(chunks))};{chunk}\x1b\\"
    colour = ";".join(map(str, id.to_bytes(3)))
    # The first cell is row 0, column 0, and the others follow on from it.
    return f"{sent}\x1b[38;2;{colour}m{_KITTY_CELL}{_KITTY_ZERO * 2}{_KITTY_CELL * (cells - 1)}"


def _encode_sixel(ground: Color, image: "Image", cells: int) -> str:
    from textual_image._sixel import SixelOptions, image_to_sixels

    sixels = image_to_sixels(image, SixelOptions(colors=_SIXEL_COLOURS), (*ground.get_truecolor(), 1.0))
    sixels = re.sub(r"(#\d+);2;\d+;\d+;\d+", r"\g<0>\1", sixels)  # in xterm, to define a colour is not to choose it
    # Sixels come six rows at a time. Mode 1 leaves those below the cell alone.
    return f"\x1b[{cells}X" + sixels.replace("\x1bP0;0;0q", "\x1bP0;1;0q", 1)
