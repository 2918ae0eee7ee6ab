"""The names that users give to sets, runs and sweeps."""

from collections.abc import Container
from itertools import count

from motiftui.model.errors import ParameterError

LONGEST_NAME = 200
LONGEST_NOTE = 10_000


def validate_name(name: str) -> str:
    name = name.strip()
    if not name or len(name) > LONGEST_NAME:
        raise ParameterError("name", f"must have from 1 to {LONGEST_NAME} characters")
    if not name.isprintable():
        raise ParameterError("name", "cannot hold tabs, line ends or other control characters")
    return name


def validate_note(note: str) -> str:
    if len(note) > LONGEST_NOTE:
        raise ParameterError("note", f"must have at most {LONGEST_NOTE:,} characters")
    return note.strip()


def unique_name(wanted: str, taken: Container[str]) -> str:
    """The wanted name, without control characters, shortened, and numbered if it is taken."""
    stem = "".join(filter(str.isprintable, wanted)).strip()[: LONGEST_NAME - 10] or "unnamed"
    return next(name for number in count(1) if (name := stem if number == 1 else f"{stem}-{number}") not in taken)
