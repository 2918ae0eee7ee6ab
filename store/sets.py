"""Queries on sequence sets and their records."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from .database import Row, Store
from .sql import insert, update

RECORD_COLUMNS = ("name", "description", "chromosome", "start", "strand", "letters", "aligned")

_RUNS_USING = "SELECT id FROM runs WHERE set_id = :id UNION SELECT run_id FROM run_inputs WHERE set_id = :id"


def add(store: Store, row: Row, lengths: bytes, truth: bytes | None) -> int:
    with store.writing() as db:
        id = insert(db, "sets", row)
        insert(db, "set_arrays", {"set_id": id, "lengths": lengths, "truth": truth})
        return id


def add_records(store: Store, id: int, first: int, columns: Mapping[str, Iterable[Any]]) -> None:
    """From index `first`. Leave out the columns that are null: binding None costs more than all the rest."""
    sql = f"INSERT INTO records (id, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})"
    with store.writing() as db:
        db.conn.executemany(sql, zip(count((id << 32) + first), *columns.values()))


def every(store: Store) -> list[Row]:
    return store.rows("SELECT * FROM sets ORDER BY id")


def names(store: Store) -> set[str]:
    with store.reading() as db:
        return {name for (name,) in db.execute("SELECT name FROM sets")}


def find(store: Store, column: str, value: Any) -> list[Row]:
    return store.rows(f"SELECT * FROM sets WHERE {column} = ? ORDER BY id", [value])


def change(store: Store, id: int, changes: Row) -> None:
    with store.writing() as db:
        update(db, "sets", id, changes)


def put_extra(store: Store, id: int, name: str, packed: bytes) -> None:
    with store.writing() as db:
        db.execute("INSERT OR REPLACE INTO set_extras VALUES (?, ?, ?)", [id, name, packed])


def extra(store: Store, id: int, name: str) -> bytes | None:
    return store.value("SELECT packed FROM set_extras WHERE set_id = ? AND name = ?", [id, name])


def runs_using(store: Store, id: int) -> list[Row]:
    return store.rows(f"SELECT id, status FROM runs WHERE id IN ({_RUNS_USING})", {"id": id})


def delete(store: Store, id: int) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM records WHERE id >= ? AND id < ?", [id << 32, (id + 1) << 32])
        db.execute("DELETE FROM sets WHERE id = ?", [id])


def array(store: Store, id: int, column: str) -> bytes | None:
    return store.value(f"SELECT {column} FROM set_arrays WHERE set_id = ?", [id])


def records(store: Store, id: int, columns: Sequence[str], indices: Sequence[int] | None = None) -> list[tuple]:
    """All of them, or those at `indices` in that order."""
    select = f"SELECT {', '.join(columns)} FROM"
    with store.reading() as db:
        if indices is None:
            return db.execute(f"{select} records WHERE id >= ? AND id < ?", [id << 32, (id + 1) << 32]).fetchall()
        chosen = "json_each(?) AS chosen CROSS JOIN records ON records.id = ? + chosen.value ORDER BY chosen.key"
        return db.execute(f"{select} {chosen}", [json.dumps(indices), id << 32]).fetchall()


def find_record(store: Store, id: int, text: str, after: int) -> int | None:
    """The index of the next record whose name holds the text."""
    sql = "SELECT id - ? FROM records WHERE id > ? AND id < ? AND instr(lower(name), lower(?)) LIMIT 1"
    return store.value(sql, [id << 32, (id << 32) + after, (id + 1) << 32, text])


def stretches(store: Store, id: int, places: Iterable[tuple[int, int, int]]) -> list[bytes]:
    """The letters at each (record, start, end), without reading the rest of a long record."""
    found: list[Any] = []
    with store.reading() as db:
        for index, start, end in places:
            with db.conn.blobopen("records", "letters", (id << 32) + index, readonly=True) as blob:
                found.append(blob[max(start, 0) : end])
    return found
