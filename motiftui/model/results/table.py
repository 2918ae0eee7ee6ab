"""A result as rows and columns, for a TSV file or for a screen that sorts and filters them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from numpy.typing import NDArray

from motiftui.model.mapped import Mapped
from motiftui.model.names.labelled import LabelledMotif

Row = TypeVar("Row")

# How to show a value. A position is 0-based, as in BED; a share runs from 0 to 1; log10 is of a p-, q- or E-value.
Kind = Literal["text", "count", "position", "number", "share", "log10"]


@dataclass(frozen=True, eq=False)
class TableColumn:
    key: str  # the heading in a file, on which scripts rely
    title: str  # the heading on a screen
    kind: Kind
    values: Sequence[Any] | NDArray[Any]  # None or NaN where there is none


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[TableColumn]
    motif_of: Callable[[int], LabelledMotif | None] = lambda row: None  # what each row is about

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def take(self, rows: Sequence[int]) -> "Table":
        columns = [replace(each, values=[each.values[row] for row in rows]) for each in self.columns]
        return Table(columns, lambda row: self.motif_of(rows[row]))


def tabulate(
    rows: Sequence[Row],
    columns: Iterable[tuple[str, str, Kind, Callable[[Row], Any]]],
    motif: Callable[[Row], LabelledMotif | None] = lambda row: None,
) -> Table:
    """Each column is a key, a title, a kind and a function that reads its value from a row, when it is needed."""
    return Table(
        [TableColumn(key, title, kind, Mapped(read, rows)) for key, title, kind, read in columns],
        lambda index: motif(rows[index]),
    )
