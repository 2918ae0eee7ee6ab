"""What the user's terminal can show."""

import os
import sys
import unicodedata

from rich.cells import cell_len

_ASCII_SUBSTITUTES = {
    "-": "─▔·", "|": "│┃║┤├▏▕▎▊▌▐", "+": "┌┐└┘╭╮╰╯┬┴┼", "#": "█▇▆▀", ":": "▅▄▃", ".": "░▂", "_": "▁",
    "~": "…", ">": "▶→", "<": "◀←", "^": "↑", "v": "↓", "*": "●•", "=": "━═▒▓",
}  # fmt: skip
_ASCII = {ord(glyph): plain for plain, glyphs in _ASCII_SUBSTITUTES.items() for glyph in glyphs}


def needs_ascii() -> bool:
    """By the variables, not the locale in force: over SSH they describe the terminal even if the server lacks it."""
    names = ["LC_ALL", "LC_CTYPE", "LANG"]
    if sys.flags.utf8_mode and os.environ.get("LC_CTYPE") == "C.UTF-8":
        names.remove("LC_CTYPE")  # Python put it there, in place of the C locale
    locale = next(filter(None, map(os.environ.get, names)), "C")
    return "utf8" not in locale.lower().replace("-", "")


def to_ascii(text: str) -> str:
    """The nearest ASCII text of the same width on screen."""
    text = text.translate(_ASCII)
    return text if text.isascii() else "".join(map(_transliterate, text))


def _transliterate(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0]
    return base if base.isascii() else "?" * cell_len(character)
