"""Saving a report's folder, which may hold an earlier report and files of the user's own."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from motiftui.formats.writing.files import write_output
from motiftui.model.errors import InputError
from motiftui.runtime.outputs import check_output

MANIFEST = ".motiftui-files"  # the checksum and name of each file that was written, as sha256sum lists them


def write_folder(folder: Path, files: Mapping[str, Iterable[str]], inputs: Sequence[str] = ()) -> None:
    """Nothing is written unless every file may be.

    An earlier report's files are removed, unless they have been edited. Any other file stays; where its name is
    needed, it is renamed.
    """
    for name in (*files, MANIFEST):
        check_output(folder / name, inputs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        ours = _find_unedited(folder)
        try:
            for name, pieces in files.items():
                path = folder / name
                if name not in ours and path.is_file():
                    _set_aside(path)
                write_output(path, map(str.encode, pieces), inputs)
                ours[name] = _checksum(path)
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
    """The checksum of each file that is as an earlier report left it, by its name."""
    manifest = folder / MANIFEST
    lines = manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else []
    listed = {name: checksum for checksum, _, name in (line.partition("  ") for line in lines)}
    return {
        path.name: listed[path.name]
        for path in folder.iterdir()
        if path.name in listed and path.is_file() and _checksum(path) == listed[path.name]
    }


def _checksum(path: Path) -> str:
    with path.open("rb") as handle:
        return hashlib.file_digest(handle, "sha256").hexdigest()


def _set_aside(path: Path) -> None:
    backups = (path.with_stem(f"{path.stem}.backup{number}") for number in count(1))
    path.rename(next(each for each in backups if not each.exists()))
