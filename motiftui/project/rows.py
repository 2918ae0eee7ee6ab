"""Rows of the project file as dataclasses."""

from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

from motiftui.project.store import Row

Value = TypeVar("Value")


def from_row(kind: type[Value], row: Row, /, **converted: Any) -> Value:
    """Each field is the column of its name, unless it is among `converted`."""
    values = row | converted
    return kind(**{name: values[name] for name in _field_names(kind)})  # type: ignore[arg-type]  # a class is hashable


@cache
def _field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]
