"""Queries on runs and sweeps."""

import json
from collections.abc import Sequence

from .database import Row, Store
from .jobs import ACTIVE
from .sql import contains, insert, search_date

_JOINS = "JOIN sets ON sets.id = runs.set_id LEFT JOIN sweeps ON sweeps.id = runs.sweep_id"
_HELD_OUT = "SELECT json_extract(fields, '$.score.held_out') FROM motifs WHERE run_id = runs.id AND rank = 1"
_COLUMNS = f"runs.*, sets.name AS set_name, sweeps.name AS sweep_name, ({_HELD_OUT}) AS held_out"
_SEARCHED = ("runs.id", "runs.name", "note", "algorithm", "status", "sets.name", "sweeps.name", "consensus", "factor")
ORDERS = {
    "id": "runs.id DESC",
    "name": "runs.name = '', runs.name COLLATE NOCASE",
    "algorithm": "algorithm",
    "set": "sets.name COLLATE NOCASE",
    "status": "status",
    "evalue": "log10_evalue IS NULL, log10_evalue",
    "auroc": "auroc DESC",
    "accuracy": "correlation DESC",
    "seconds": "seconds DESC",
}


def add(store: Store, row: Row, inputs: Sequence[Row]) -> int:
    with store.writing() as db:
        id = insert(db, "runs", row)
        for each in inputs:
            insert(db, "run_inputs", {"run_id": id, **each})
        return id


def ids(store: Store, words: Sequence[str] = (), order: str = "id", sweep_id: int | None = None) -> list[int]:
    condition = contains([*_SEARCHED, *search_date(words, "runs.created")], words)
    if sweep_id is not None:
        condition += f" AND sweep_id = {sweep_id:d}"
    with store.reading() as db:
        sql = f"SELECT runs.id FROM runs {_JOINS} WHERE {condition} ORDER BY {ORDERS[order]}, runs.id DESC"
        return [id for (id,) in db.execute(sql, words)]


def get(store: Store, ids: Sequence[int]) -> list[Row]:
    """Those that exist, in the order given."""
    chosen = "json_each(?) AS chosen CROSS JOIN runs ON runs.id = chosen.value"
    return store.rows(f"SELECT {_COLUMNS} FROM {chosen} {_JOINS} ORDER BY chosen.key", [json.dumps(ids)])


def outside_sweeps(store: Store, latest: int) -> list[int]:
    """The ids of those in flight, and of the latest."""
    alone = "SELECT id FROM runs WHERE sweep_id IS NULL"
    sql = f"{alone} AND {ACTIVE} UNION SELECT * FROM ({alone} ORDER BY id DESC LIMIT ?)"
    return [row["id"] for row in store.rows(sql, [latest])]


def status_counts(store: Store) -> dict[str, int]:
    return {row["status"]: row["n"] for row in store.rows("SELECT status, count(*) AS n FROM runs GROUP BY status")}


def inputs(store: Store, id: int) -> list[Row]:
    return store.rows("SELECT parameter, set_id, content FROM run_inputs WHERE run_id = ?", [id])


def report(store: Store, id: int) -> Row | None:
    return next(iter(store.rows("SELECT notes, accuracy, details, log FROM reports WHERE run_id = ?", [id])), None)


def add_report(store: Store, id: int, report: Row) -> None:
    with store.writing() as db:
        insert(db, "reports", {"run_id": id, **report})


def add_model(store: Store, id: int, packed: bytes) -> None:
    with store.writing() as db:
        insert(db, "models", {"run_id": id, "packed": packed})


def model(store: Store, id: int) -> bytes | None:
    return store.value("SELECT packed FROM models WHERE run_id = ?", [id])


def clear_results(store: Store, id: int) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM motifs WHERE run_id = ?", [id])
        db.execute("DELETE FROM reports WHERE run_id = ?", [id])
        db.execute("DELETE FROM models WHERE run_id = ?", [id])


def delete(store: Store, ids: Sequence[int]) -> None:
    """A sweep goes with its last run."""
    with store.writing() as db:
        db.conn.executemany("DELETE FROM runs WHERE id = ?", [(id,) for id in ids])
        db.execute("DELETE FROM sweeps WHERE NOT EXISTS (SELECT 1 FROM runs WHERE sweep_id = sweeps.id)")


def add_sweep(store: Store, row: Row) -> int:
    with store.writing() as db:
        return insert(db, "sweeps", row)


def sweeps(store: Store) -> list[Row]:
    """Each with `counts`, of its runs by status."""
    with store.reading() as db:
        found = {row["id"]: {**row, "counts": {}} for row in db.query("SELECT * FROM sweeps ORDER BY id")}
        sql = "SELECT sweep_id, status, count(*) FROM runs WHERE sweep_id IS NOT NULL GROUP BY sweep_id, status"
        for id, status, count in db.execute(sql):
            found[id]["counts"][status] = count
    return list(found.values())
