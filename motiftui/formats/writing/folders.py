"""Saving a report's folder, which may hold an earlier report and files of the user's own."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from motiftui.formats.writing.files import write_output
from motiftui.model.errors import InputError
from motiftui.runtime.outputs import check_output

MANIFEST = ".motiftui-files"  # the seal and name of each file that was written


def write_folder(folder: Path, files: Mapping[str, Iterable[str]], inputs: Sequence[str] = ()) -> None:
    """Nothing is written unless every file may be.

    An earlier report's files are removed, unless they have been edited. Any other file stays; where its name is
    needed, it is renamed.
    """
    for name in (*files, MANIFEST):
        check_output(folder / name, inputs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not _is_plain_file(folder / MANIFEST):
            _set_aside(folder / MANIFEST)
        ours = _find_unedited(folder)
        try:
            for name, pieces in files.items():
                path = folder / name
                if name not in ours:
                    _set_aside(path)
                write_output(path, map(str.encode, pieces), inputs)
                ours[name] = _seal(path)
            for name in ours.keys() - files.keys():
                with suppress(InputError):  # it is one of this report's inputs
                    check_output(folder / name, inputs)
                    (folder / name).unlink()
                    del ours[name]
        finally:
            write_output(folder / MANIFEST, [f"{ours[name]}  {name}\n".encode() for name in sorted(ours)])
    except OSError as error:
        raise InputError(f"Cannot write in the folder {folder}: {error.strerror}.") from error


def _find_unedited(folder: Path) -> dict[str, str]:
    """The seal of each file that is as an earlier report left it, by its name."""
    manifest = folder / MANIFEST
    lines = manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else []
    listed = {name: seal for seal, _, name in (line.partition("  ") for line in lines)}
    return {
        path.name: listed[path.name]
        for path in folder.iterdir()
        if path.name in listed and _is_plain_file(path) and _seal(path) == listed[path.name]
    }


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _seal(path: Path) -> str:
    """With the inode, a list that came from elsewhere cannot claim a file whose contents are well known."""
    with path.open("rb") as handle:
        return f"{os.fstat(handle.fileno()).st_ino}-{hashlib.file_digest(handle, 'sha256').hexdigest()}"


def _set_aside(path: Path) -> None:
    """Whatever has this name, if anything does. A link is renamed, and never followed."""
    if os.path.lexists(path):
        backups = (path.with_stem(f"{path.stem}.backup{number}") for number in count(1))
        path.rename(next(each for each in backups if not os.path.lexists(each)))
