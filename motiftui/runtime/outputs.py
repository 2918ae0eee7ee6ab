"""Writing a user's output file: whole or not at all, and never over an input or a project."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from motiftui.model.errors import InputError

_SQLITE_HEADER = b"SQLite format 3\0"


def check_output(path: Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse a path that is, under any name or link, one of the inputs or a part of any project."""
    target = Path(os.path.realpath(path))
    for each in (target, *target.parents):
        if each.suffix == ".runs" and _is_database(each.with_suffix("")):
            raise InputError(f"{path} is among the working files of the project {each.stem}. Choose another name.")
    if _is_database(target) or _is_database(Path(str(target).removesuffix("-journal"))):
        raise InputError(f"{path} is a project or another database, and is never replaced. Choose another name.")
    if target.is_file() and any(_is_same_file(target, each) for each in inputs):
        raise InputError(f"{path} is an input, and is never replaced. Choose another name.")


@contextmanager
def open_output(path: Path, inputs: Iterable[str | Path] = ()) -> Iterator[BinaryIO]:
    """A file that takes the path's place, and its mode, only if the block ends without an error."""
    try:
        check_output(path, inputs)
        if _is_stream(path):
            with path.open("ab") as handle:
                yield handle
        else:
            with _replacing(Path(os.path.realpath(path))) as handle:
                yield handle
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _is_stream(path: Path) -> bool:
    """A pipe or a device; or /dev/stdout, even where the shell has sent that to a file."""
    return (path.exists() and not path.is_file()) or path.parent in (Path("/dev"), Path("/dev/fd"))


def _is_same_file(path: Path, other: str | Path) -> bool:
    other = os.path.expanduser(other)
    return os.path.exists(other) and path.samefile(other)


def _is_database(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as handle:
                return handle.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    return False


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """The content is written to a file with no name, of which a kill leaves nothing, and is named at the end."""
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only. Choose another name.")
    partial = path.with_name(f".motiftui-{os.getpid()}-{os.urandom(4).hex()}.part")
    try:
        with _open_unnamed(partial) as handle:
            yield handle
            handle.flush()
            _give_name(handle, partial)
        if path.exists():
            partial.chmod(stat.S_IMODE(path.stat().st_mode))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _open_unnamed(partial: Path) -> BinaryIO:
    try:
        return os.fdopen(os.open(partial.parent, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    except (AttributeError, OSError):  # NFS and macOS have no O_TMPFILE
        handle = partial.open("x+b")
        partial.unlink()
        return handle


def _give_name(handle: BinaryIO, partial: Path) -> None:
    folder = os.open(partial.parent, os.O_RDONLY)
    try:
        os.link(f"/proc/self/fd/{handle.fileno()}", partial.name, dst_dir_fd=folder, follow_symlinks=True)
    except OSError:  # only a file made by O_TMPFILE can be linked
        with partial.open("xb") as copy:
            handle.seek(0)
            shutil.copyfileobj(handle, copy)
    finally:
        os.close(folder)
