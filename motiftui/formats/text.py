"""The one place where a user's file becomes text."""

import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from xopen import xopen

from motiftui.model.errors import InputError

_BLOCK = 1 << 22


@contextmanager
def open_text(path: Path | str) -> Iterator[TextIO]:
    """A plain or compressed UTF-8 file, with any line ends."""
    try:
        with xopen(Path(path).expanduser(), "rt", encoding="utf-8-sig", errors="replace", threads=0) as handle:
            yield handle
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def read_text(path: Path | str, limit: int) -> str:
    """The whole file, which is refused past `limit` characters."""
    too_large = InputError(f"{path} is too large: the limit for such a file is {limit / 1e6:,.0f} MB.")
    blocks, size = [], 0
    with open_text(path) as handle:
        if Path(path).expanduser().stat().st_size > limit:
            raise too_large
        while block := handle.read(_BLOCK):
            refuse_binary(block, str(path))
            blocks.append(block)
            if (size := size + len(block)) > limit:
                raise too_large
    return "".join(blocks)


def refuse_binary(text: str, source: str) -> None:
    if "\0" in text:
        raise InputError(f"{source} is not plain text. Save it as UTF-8 text, not as UTF-16 or a document.")


def normalise_text(text: str, source: str) -> str:
    """Without what pasting and joining leave: other line ends, byte-order marks, no-break spaces and colour codes."""
    refuse_binary(text, source)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = re.sub(r"\x1b(\[[\d;]*[A-Za-z])?", "", text)
    return text.replace("\ufeff", "").replace("\xa0", " ")
