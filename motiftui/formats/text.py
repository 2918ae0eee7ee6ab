"""The one place where a user's file becomes text."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from xopen import xopen

from motiftui.model.errors import InputError

HEAD = 20_000  # characters, by which a file's format is told

_BLOCK = 1 << 22


class _CheckedReader(io.RawIOBase):
    """Gives one error for the many kinds that xopen's decompressors raise."""

    def __init__(self, source: Any, path: Path | str) -> None:
        self._source, self._path = source, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._source.readinto(buffer)
        except Exception as error:
            cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
            raise InputError(f"Cannot read {self._path}: {cause}.") from error


@contextmanager
def open_bytes(path: Path | str) -> Iterator[BinaryIO]:
    """A plain or compressed file. xopen gets it without its name, which it would trust above its content."""
    try:
        file = Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    with file, open(file.fileno(), "rb", closefd=False) as unnamed, xopen(unnamed, "rb", threads=0) as source:
        yield io.BufferedReader(_CheckedReader(source, path), 1 << 16)


@contextmanager
def open_text(path: Path | str) -> Iterator[TextIO]:
    """A plain or compressed UTF-8 file, with any line ends."""
    with open_bytes(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")


def read_head(path: Path | str) -> str:
    with open_text(path) as handle:
        return handle.read(HEAD)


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


def names_file(word: str) -> bool:
    """Or a pipe: anything but a folder."""
    path = os.path.expanduser(word)
    return os.path.exists(path) and not os.path.isdir(path)


def list_possible_files(values: Iterable[Any]) -> list[str]:
    """Every word of these options that may name a file: each whole, and its parts between commas."""
    words = [word for value in values for word in (value if isinstance(value, tuple) else [value])]
    return [part for word in words if isinstance(word, str) for part in dict.fromkeys([word, *word.split(",")]) if part]


def name_after_file(path: Path) -> str:
    """Its name without the suffixes of its format and compression."""
    compressed = path.suffix.lower() in (".gz", ".bz2", ".xz", ".zst", ".bgz")
    return Path(path.stem if compressed else path.name).stem
