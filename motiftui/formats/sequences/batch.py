"""What every sequence parser yields, and the cleaning that its text then gets."""

import re
import string
from typing import NamedTuple

from motiftui.formats.spreadsheets import Columns
from motiftui.model.errors import InputError

_WHITE_SPACE = string.whitespace.encode()
_DIGITS = string.digits.encode()
_ALLOWED = (string.ascii_letters + string.digits + "-*?_").encode()
_GAPS = bytes.maketrans(b".~", b"--")
_DIGIT_AMONG_LETTERS = re.compile(r"(?<=[A-Za-z])\d+[A-Za-z]")
_MANY_TEXTS = 1000  # from here, one call for all of a batch is quicker than one for each text


class Batch(NamedTuple):
    """Some records as their file has them."""

    headers: list[str]
    texts: list[str]  # of their sequences, with any spaces, digits and gaps
    columns: Columns | None = None  # of a table, which comes in one batch
    labels: tuple[str, ...] = ()  # the headings of its columns that are no measurement
    notes: tuple[str, ...] = ()


def strip_layout(texts: list[str]) -> list[bytes]:
    """Each text without white space."""
    if len(texts) < _MANY_TEXTS:
        return [text.encode().translate(None, _WHITE_SPACE) for text in texts]
    return "\0".join(texts).encode().translate(None, _WHITE_SPACE).split(b"\0")


def parse_row(text: str, where: str, digits_are_letters: bool = False) -> bytes:
    """Letters, stops, padding as "_" and gaps as "-". Position numbers are dropped, and anything else is refused."""
    row = text.encode().translate(_GAPS, _WHITE_SPACE)
    if row.translate(None, _ALLOWED):
        # Old DOS programs end a file with Ctrl-Z, and GenBank ends a record with //.
        row = "".join(text.split()).rstrip("\x1a").removesuffix("//").encode().translate(_GAPS)
        if invalid := row.translate(None, _ALLOWED):
            raise InputError(f"{where} holds {invalid.decode()[0]!r}, which is not a sequence letter.")
    if digits_are_letters:
        return row
    letters = row.translate(None, _DIGITS)
    if len(letters) < len(row) and (digit := _DIGIT_AMONG_LETTERS.search(text)):
        raise InputError(
            f"{where} holds {digit[0][0]!r} among its letters. If that is a modified base or residue, import the file "
            "with --alphabet and a MEME alphabet file."
        )
    return letters
