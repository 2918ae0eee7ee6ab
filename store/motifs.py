"""Queries on motifs and their sites."""

import json
from collections.abc import Iterable, Sequence

from .database import Row, Store
from .sql import contains, insert

_JOINED = "motifs JOIN runs ON runs.id = run_id JOIN sets ON sets.id = set_id"
_SEARCHED = ("motifs.consensus", "motifs.factor", "algorithm", "runs.name", "sets.name")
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


def runs_named_by_format_1(store: Store) -> list[int]:
    """Those whose motifs have matches to known ones, but no naming."""
    sql = "SELECT DISTINCT run_id FROM motifs WHERE matches != '[]' AND NOT instr(fields, '\"naming\":')"
    return [row["run_id"] for row in store.rows(sql)]


def rename(store: Store, key: Key, factor: str | None, fields: Row) -> None:
    with store.writing() as db:
        sql = "UPDATE motifs SET factor = ?, fields = ? WHERE run_id = ? AND rank = ?"
        db.execute(sql, [factor, json.dumps(fields), *key])


def keys(store: Store, words: Sequence[str] = (), order: str = "run", run_id: int | None = None) -> list[Key]:
    tables = _JOINED if words else "motifs"
    condition = contains(_SEARCHED, words) + ("" if run_id is None else f" AND run_id = {run_id:d}")
    with store.reading() as db:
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
    with store.reading() as db:
        return db.execute(f"SELECT {columns} FROM {_JOINED} ORDER BY run_id, rank").fetchall()
