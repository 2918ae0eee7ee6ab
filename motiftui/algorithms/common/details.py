"""A motif's or a search's details as typed values, and the JSON in which they are stored and shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Self, get_args


def _unchanged(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Key:
    """How a field is stored. Projects and scripts rely on the name, so it must not change."""

    name: str
    write: Callable[[Any], Any] = _unchanged
    read: Callable[[Any], Any] = _unchanged


@dataclass(frozen=True)
class Details:
    """The base of a dataclass whose fields are each annotated with a Key. A field at its default is not stored."""

    def to_json(self) -> dict[str, Any]:
        stored = {}
        for name, default, key in self._list_fields():
            if (value := getattr(self, name)) != default:
                stored[key.name] = key.write(value)
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{name: key.read(stored[key.name]) for name, _, key in cls._list_fields() if key.name in stored})

    @classmethod
    @cache
    def _list_fields(cls) -> list[tuple[str, Any, Key]]:
        return [(each.name, each.default, get_args(each.type)[1]) for each in fields(cls)]
