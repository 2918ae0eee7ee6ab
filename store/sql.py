"""Statements that the queries share. Names of tables and columns are ours, never a user's."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from sqlite_utils import Database


def insert(db: Database, table: str, row: Mapping[str, Any]) -> int:
    """Several times faster than `Table.insert`, which inspects the schema on each call."""
    marks = ", ".join("?" * len(row))
    return db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", _values(row)).lastrowid or 0


def update(db: Database, table: str, id: int, changes: Mapping[str, Any]) -> None:
    db.execute(f"UPDATE {table} SET {' = ?, '.join(changes)} = ? WHERE id = ?", [*_values(changes), id])


def search_date(words: Sequence[str], column: str = "created") -> list[str]:
    """The date, for `contains`, if a word may be part of one: it is slow to work out for every row."""
    wanted = any(re.fullmatch(r"\d*-[\d-]*|\d{4}", word) for word in words)
    return [f"date({column}, 'unixepoch', 'localtime')"] if wanted else []


def contains(columns: Sequence[str], words: Sequence[str]) -> str:
    """A condition that each word, bound in order, is in one of the columns, whatever its case."""
    conditions = []
    for number in range(1, len(words) + 1):
        escaped = f"replace(replace(replace(?{number}, '!', '!!'), '%', '!%'), '_', '!_')"
        # LIKE on each column is three times as fast as searching the columns joined together.
        conditions.append(" OR ".join(f"{column} LIKE '%' || {escaped} || '%' ESCAPE '!'" for column in columns))
    return " AND ".join(f"({each})" for each in conditions) or "1"


def _values(row: Mapping[str, Any]) -> list[Any]:
    return [json.dumps(value) if isinstance(value, dict | list) else value for value in row.values()]
