"""Saving a file for the user, compressed if its name says so."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from xopen import xopen

from motiftui.formats.writing.bgzip import compress_blocks
from motiftui.runtime.outputs import open_output

_COMPRESSIONS: dict[str, Literal["gz", "bz2", "xz", "zst"]] = {".gz": "gz", ".bz2": "bz2", ".xz": "xz"}


def write_output(path: Path, pieces: Iterable[bytes], inputs: Iterable[str] = ()) -> None:
    with open_output(path, inputs) as handle:
        compression = _COMPRESSIONS.get(path.suffix.lower())
        if compression == "gz":
            handle.writelines(compress_blocks(pieces))
        elif compression:
            # Any higher level would take longer than the scan that feeds it.
            with xopen(handle, "wb", compresslevel=1, threads=0, format=compression) as compressed:
                compressed.writelines(pieces)
        else:
            handle.writelines(pieces)


def format_suffix(path: str | None) -> str:
    """In lower case, without the dot, and before any that names a compression."""
    name = Path((path or "").lower())
    return (Path(name.stem) if name.suffix in _COMPRESSIONS else name).suffix[1:]
