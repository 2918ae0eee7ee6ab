"""Lines of text made a column at a time, for files of millions of rows.

A column is an array of byte strings, or several that stand side by side. Their padding is dropped at the end.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.writing.numbers import LOG10_ROUNDS_UP
from motiftui.formats.writing.tables import FORMULA_STARTS, escape_cell

Cells = NDArray[np.bytes_]
Column = bytes | Cells | list["Column"]  # plain bytes are the same in every row


def join_columns(columns: Sequence[Column], rows: int, end: bytes | Cells = b"\n") -> str:
    """A line for each row, with tabs between the columns."""
    parts = _flatten([[column, b"\t"] for column in columns])
    parts[-1] = end
    lines = np.empty(rows, [("", np.asarray(part).dtype) for part in parts])
    for name, part in zip(lines.dtype.names or (), parts, strict=True):
        lines[name] = part
    return lines.tobytes().translate(None, b"\0").decode()


def format_names(names: Sequence[str], indices: NDArray[np.integer], escape: Callable[[str], str] = str) -> Cells:
    """`escape(names[index])` for each index. Each distinct one is escaped once."""
    used, inverse = index_distinct(indices)
    return np.array([escape(names[index]).encode() for index in used], "S")[inverse]


def format_texts(texts: Sequence[str]) -> Cells:
    """Cells of a table, which must hold no line ends. Few need escaping, so they are searched all at once."""
    joined = "\n" + "\n".join(texts)
    if any(f"\n{start}" in joined for start in FORMULA_STARTS):
        joined = "\n" + "\n".join(map(escape_cell, texts))
    return np.array(joined.encode().split(b"\n")[1 : len(texts) + 1], "S")


def index_distinct(indices: NDArray[np.integer]) -> tuple[list[int], NDArray[np.int64]]:
    """As `np.unique` with its inverse, but without sorting."""
    lowest = int(indices.min()) if len(indices) else 0
    present = np.bincount(indices - lowest) > 0
    return (np.flatnonzero(present) + lowest).tolist(), (present.cumsum() - 1)[indices - lowest]


def format_counts(values: NDArray[np.integer]) -> Column:
    """Whole numbers that are not negative, four digits at a time."""
    table = _digit_table(4)
    groups: list[Column] = []
    rest = values.astype(np.int64)
    while True:
        higher = rest // 10_000
        cells = table[rest - 10_000 * higher + 10_000 * (higher == 0)]
        groups.append(np.where(rest > 0, cells, b"") if groups else cells)
        rest = higher
        if not rest.any():
            return groups[::-1]


def format_decimals(values: NDArray[np.floating], absent: bytes = b"") -> Column:
    """To six significant figures and at most six decimals, without trailing zeros."""
    known = np.isfinite(values)
    sizes = np.abs(np.where(known, values, 0.0), dtype=float)
    units = 10 ** np.searchsorted([1, 10, 100, 1e3, 1e4, 1e5], sizes, side="right")
    millionths = np.rint(sizes * 1e6 / units).astype(np.int64) * units
    whole, fraction = np.divmod(millionths, 10**6)
    first, second = np.divmod(fraction, 1000)
    table = _digit_table(3)
    column: Column = [
        choose((values < 0) & (millionths > 0), b"-"),
        format_counts(whole),
        choose(fraction > 0, b"."),
        table[first + 2000 * (second == 0)],
        table[second + 2000],
    ]
    return keep_where(known, column, absent)


def format_powers(logs: NDArray[np.floating]) -> Column:
    """Numbers from their logarithms, as `format_scientific` writes one; empty where there is none."""
    known = np.isfinite(logs)
    logs = np.where(known, logs.astype(float).round(4), 0.0)
    exponents = np.floor(logs + LOG10_ROUNDS_UP).astype(np.int64)
    mantissas = _mantissa_table()[np.rint(100 * 10 ** (logs - exponents)).astype(np.int64)]
    signs = np.array([b"+", b"-", b"+0", b"-0"])[(exponents < 0) + 2 * (abs(exponents) < 10)]
    return keep_where(known, [mantissas, signs, format_counts(abs(exponents))])


def choose(condition: NDArray[np.bool_], text: bytes) -> Cells:
    return np.array([b"", text])[condition.view(np.uint8)]


def keep_where(kept: NDArray[np.bool_], column: Column, absent: bytes = b"") -> Column:
    if kept.all():
        return column
    return [*(np.where(kept, part, b"") for part in _flatten(column)), choose(~kept, absent)]


def _flatten(column: Column) -> list[bytes | Cells]:
    return [part for each in column for part in _flatten(each)] if isinstance(column, list) else [column]


@cache
def _digit_table(digits: int) -> Cells:
    """Every number of so many digits, three times: in full, without leading zeros, and without trailing ones."""
    full = (np.arange(10**digits)[:, None] // 10 ** np.arange(digits)[::-1] % 10 + ord("0")).astype(np.uint8)
    texts = full.view(f"S{digits}").ravel()
    short = np.strings.lstrip(texts, b"0")
    short[0] = b"0"
    return np.concatenate([texts, short, np.strings.rstrip(texts, b"0")])


@cache
def _mantissa_table() -> Cells:
    return np.array([f"{hundredths / 100:.2f}e" for hundredths in range(1000)], "S")
