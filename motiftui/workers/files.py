"""Files in a folder of jobs. It may have come from someone else, so no link in it is followed."""

import errno
import os
from pathlib import Path
from typing import IO


def open_within(path: Path, mode: str = "rb") -> IO[bytes]:
    """Raises OSError if the file or its folder is a symbolic link. Never waits on a pipe."""
    _refuse_linked_folder(path)
    return open(path, mode, opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o666))


def read_within(path: Path) -> bytes:
    with open_within(path) as handle:
        return handle.read() or b""


def text_within(path: Path) -> str:
    """Empty if it cannot be read."""
    try:
        return read_within(path).decode(errors="replace")
    except OSError:
        return ""


def write_atomically(path: Path, data: bytes, durable: bool = True) -> None:
    _refuse_linked_folder(path)
    partial = path.with_name(f"{path.name}.part")
    try:
        with open_within(partial, "wb") as handle:
            handle.write(data)
            if durable:
                handle.flush()
                os.fsync(handle.fileno())
        partial.replace(path)
    except OSError:
        partial.unlink(missing_ok=True)
        raise


def _refuse_linked_folder(path: Path) -> None:
    if path.parent.is_symlink():
        raise OSError(errno.ELOOP, f"{path.parent.name} is a symbolic link", str(path))
