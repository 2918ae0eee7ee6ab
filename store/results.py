"""Queries on the kept results of analyses."""

import json
from collections.abc import Sequence

from .database import Row, Store
from .sql import contains, insert, search_date

_SEARCHED = ("'a' || id", "name", "note", "kind", "status", "subject", "headline")
ORDERS = {
    "id": "id DESC",
    "name": "name = '', name COLLATE NOCASE",
    "analysis": "kind",
    "inputs": "subject COLLATE NOCASE",
    "status": "status",
}


def add(store: Store, row: Row) -> int:
    with store.writing() as db:
        return insert(db, "results", row)


def ids(store: Store, words: Sequence[str] = (), order: str = "id") -> list[int]:
    condition = contains([*_SEARCHED, *search_date(words)], words)
    with store.reading() as db:
        sql = f"SELECT id FROM results WHERE {condition} ORDER BY {ORDERS[order]}, id DESC"
        return [id for (id,) in db.execute(sql, words)]


def get(store: Store, ids: Sequence[int]) -> list[Row]:
    """Those that exist, in the order given."""
    chosen = "json_each(?) AS chosen CROSS JOIN results ON results.id = chosen.value"
    return store.rows(f"SELECT results.* FROM {chosen} ORDER BY chosen.key", [json.dumps(ids)])


def add_part(store: Store, id: int, name: str, packed: bytes) -> None:
    with store.writing() as db:
        insert(db, "result_parts", {"result_id": id, "name": name, "packed": packed})


def part(store: Store, id: int, name: str) -> bytes:
    """Empty where there is none."""
    with store.reading() as db:
        row = db.execute("SELECT rowid FROM result_parts WHERE result_id = ? AND name = ?", [id, name]).fetchone()
        if row is None:
            return b""
        with db.conn.blobopen("result_parts", "packed", row[0], readonly=True) as blob:  # a SELECT copies it twice
            return blob.read()


def delete(store: Store, id: int) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM results WHERE id = ?", [id])
