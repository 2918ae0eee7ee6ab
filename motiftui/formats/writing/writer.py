"""An entry in a table of output formats."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

Content = TypeVar("Content")


@dataclass(frozen=True)
class Writer(Generic[Content]):
    description: str  # as the list of formats shows it
    write: Callable[[Content], Iterator[str]]
