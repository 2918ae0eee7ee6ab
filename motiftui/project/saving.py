"""Saving a file, never over a project or one of its inputs."""

import os
from collections.abc import Iterable
from pathlib import Path

from motiftui.formats.writing.files import write_output
from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.runtime.outputs import check_output


def save(project: Project, pieces: Iterable[bytes], file: str, inputs: Iterable[str] = ()) -> Path:
    """Never over one of `inputs`, a project, or a file that one of this project's sets was read from."""
    path = Path(file).expanduser()
    write_output(path, pieces, protected_files(project, inputs))
    return path


def check_destination(file: str, protected: Iterable[str], is_folder: bool = False) -> Path:
    """Before the work starts. Returns the absolute path."""
    path = Path(file).expanduser().absolute()
    check_output(path, protected)
    if is_folder:
        nearest = next(each for each in (path, *path.parents) if os.path.lexists(each))
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(f"Cannot write in {file}: {nearest} is {'read-only' if nearest.is_dir() else 'a file'}.")
        return path
    if path.is_dir():
        raise InputError(f"Cannot write {file}: it is a folder.")
    if not os.path.lexists(path) and not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {file}: its folder does not exist, or is read-only.")
    return path


def protected_files(project: Project, inputs: Iterable[str]) -> list[str]:
    """As absolute paths, which a worker can use."""
    named = [os.path.abspath(os.path.expanduser(each)) for each in inputs]
    return [*named, *(file for info in project.sets.all() for file in info.files)]
