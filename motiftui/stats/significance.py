"""The one threshold for every verdict on a p-value or E-value."""

import math
from collections.abc import Iterable
from itertools import takewhile
from typing import Protocol, TypeVar

LOG10_SIGNIFICANT = math.log10(0.05)


class _Tested(Protocol):
    @property
    def log10_evalue(self) -> float: ...


Row = TypeVar("Row", bound=_Tested)


def is_significant(log10_value: float | None) -> bool:
    """Of a p-value or E-value. None, where there was no test, is not significant."""
    return log10_value is not None and log10_value <= LOG10_SIGNIFICANT


def take_significant(rows: Iterable[Row]) -> list[Row]:
    """From rows that have the lowest E-value first. The rest, often thousands, are not read."""
    return list(takewhile(lambda row: is_significant(row.log10_evalue), rows))
