"""Queries that runs and kept results share. A job's kind names its table."""

from collections.abc import Sequence

from .database import Row, Store
from .sql import update

ACTIVE = "status IN ('queued', 'running')"

_TABLES = {"run": "runs", "result": "results"}
_THREADS = "max(1, CAST(json_extract(parameters, '$.threads') AS INTEGER)) AS threads"
_TOKEN = "CAST(token AS INTEGER)"
_ENTRY = f"id, status, home, {_TOKEN} AS token, slurm, job, cancelling, {_THREADS}"


def active(store: Store, kind: str, id: int | None = None) -> list[Row]:
    """All that are queued or running, or the one."""
    which = "" if id is None else f"AND id = {id:d}"
    return store.rows(f"SELECT {_ENTRY} FROM {_TABLES[kind]} WHERE {ACTIVE} {which} ORDER BY id")


def in_flight(store: Store, kind: str, slurm: bool, begun: bool, limit: int = -1) -> list[Row]:
    """The oldest that are so. Its time does not grow with the number of others."""
    state = "(slurm IS NOT NULL) = ? AND (status = 'running' OR job IS NOT NULL OR cancelling) = ?"
    sql = f"SELECT {_ENTRY} FROM {_TABLES[kind]} WHERE {ACTIVE} AND {state} ORDER BY id LIMIT ?"
    return store.rows(sql, [slurm, begun, limit])


def count_active(store: Store, kind: str) -> int:
    return store.value(f"SELECT count(*) FROM {_TABLES[kind]} WHERE {ACTIVE}")


def is_active(store: Store, kind: str, id: int, token: int) -> bool:
    return bool(store.rows(f"SELECT 1 FROM {_TABLES[kind]} WHERE id = ? AND {_TOKEN} = ? AND {ACTIVE}", [id, token]))


def named(store: Store, kind: str, name: str) -> list[int]:
    return [row["id"] for row in store.rows(f"SELECT id FROM {_TABLES[kind]} WHERE name = ? ORDER BY id", [name])]


def change(store: Store, kind: str, id: int, changes: Row) -> None:
    with store.writing() as db:
        update(db, _TABLES[kind], id, changes)


def request_cancel(store: Store, kind: str, ids: Sequence[int]) -> None:
    sql = f"UPDATE {_TABLES[kind]} SET cancelling = 1 WHERE id = ? AND {ACTIVE}"
    with store.writing() as db:
        db.conn.executemany(sql, [(id,) for id in ids])


def cancel_unstarted(store: Store, kind: str, attempts: Sequence[tuple[int, int]], now: float) -> None:
    """Each is an id and a token."""
    sql = f"UPDATE {_TABLES[kind]} SET status = 'cancelled', finished = ? WHERE id = ? AND {_TOKEN} = ? AND {ACTIVE}"
    with store.writing() as db:
        db.conn.executemany(sql, [(now, *attempt) for attempt in attempts])
