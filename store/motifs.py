"""Queries on motifs and their sites."""

import json
from collections.abc import Iterable, Mapping, Sequence

from sqlite_utils import Database

from .database import Row, Store, contains, insert

_SEARCHED = ("motifs.consensus", "algorithm", "runs.name", "sets.name")
ORDERS = {
    "run": "run_id DESC",
    "evalue": "motifs.log10_evalue IS NULL, motifs.log10_evalue",
    "auroc": "motifs.auroc DESC",
    "sites": "site_count DESC",
}

Key = tuple[int, int]  # a run's id and the motif's rank in it


def add(store: Store, motifs: Iterable[tuple[Row, bytes]]) -> None:
    """Each motif comes with its packed sites."""
    with store.writing() as db:
        for row, packed in motifs:
            insert(db, "motifs", row)
            insert(db, "sites", {"run_id": row["run_id"], "rank": row["rank"], "packed": packed})


def named_in_format_1(store: Store) -> list[Key]:
    """Those whose stored factor is not the one that is shown."""
    with store.reading() as db:
        sql = "SELECT run_id, rank FROM motifs WHERE matches != '[]' AND json_type(fields, '$.naming') IS NULL"
        return db.execute(sql).fetchall()


def select_factor(db: Database, renamed: Mapping[Key, str] | None, key: str, stored: str) -> str:
    """SQL for the factor that is shown. `key` and `stored` are SQL too."""
    if not renamed:
        return stored
    db.conn.create_function("renamed", 2, lambda *key: renamed.get(key))
    return f"coalesce(renamed({key}), {stored})"


def keys(store: Store, words: Sequence[str], order: str, run_id: int | None, renamed: Mapping[Key, str]) -> list[Key]:
    tables = "motifs JOIN runs ON runs.id = run_id JOIN sets ON sets.id = set_id" if words else "motifs"
    with store.reading() as db:
        searched = [*_SEARCHED, select_factor(db, renamed, "run_id, rank", "motifs.factor")]
        condition = contains(searched, words) + ("" if run_id is None else f" AND run_id = {run_id:d}")
        sql = f"SELECT run_id, rank FROM {tables} WHERE {condition} ORDER BY {ORDERS[order]}, run_id DESC, rank"
        return db.execute(sql, words).fetchall()


def get(store: Store, keys: Sequence[Key], with_sites: bool) -> list[Row]:
    """Those that exist, in the order given."""
    columns, sites = ("motifs.*, packed", "JOIN sites USING (run_id, rank)") if with_sites else ("motifs.*", "")
    match = "motifs.run_id = json_extract(chosen.value, '$[0]') AND motifs.rank = json_extract(chosen.value, '$[1]')"
    sql = f"SELECT {columns} FROM json_each(?) AS chosen CROSS JOIN motifs ON {match} {sites} ORDER BY chosen.key"
    return store.rows(sql, [json.dumps(keys)])


def history(store: Store) -> list[tuple[int, int, str, str, str, str, bytes]]:
    columns = "run_id, rank, algorithm, sets.name, motifs.consensus, motifs.letters, matrix"
    tables = "motifs JOIN runs ON runs.id = run_id JOIN sets ON sets.id = set_id"
    with store.reading() as db:
        return db.execute(f"SELECT {columns} FROM {tables} ORDER BY run_id, rank").fetchall()
