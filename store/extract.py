"""Copying some runs, with all that they refer to, into a project of their own."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from .database import Store

_RUNS = "SELECT value FROM json_each(:runs)"
_SETS = f"SELECT set_id FROM runs WHERE id IN ({_RUNS}) UNION SELECT set_id FROM run_inputs WHERE run_id IN ({_RUNS})"
_ROWS = {  # parents first
    "sets": f"WHERE id IN ({_SETS})",
    **dict.fromkeys(("set_arrays", "set_extras"), f"WHERE set_id IN ({_SETS})"),
    "records": f"JOIN ({_SETS}) ON id >= set_id << 32 AND id < (set_id + 1) << 32",
    "runs": f"WHERE id IN ({_RUNS})",
    **dict.fromkeys(("run_inputs", "reports", "motifs", "sites", "models"), f"WHERE run_id IN ({_RUNS})"),
}
_LEFT_BEHIND = {"sweep_id": "NULL", "home": "''", "slurm": "NULL", "job": "NULL"}  # they mean nothing elsewhere
_BLOCK = 1 << 20


def extract_runs(store: Store, ids: Sequence[int]) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        extract = store.another(Path(folder, "extract.db"))
        with store.reading() as source, extract.writing() as target:
            for table, rows in _ROWS.items():
                _copy(source, target, table, rows, ids)
        target.close()
        with extract.path.open("rb") as handle:
            yield from iter(partial(handle.read, _BLOCK), b"")


def _copy(source: Database, target: Database, table: str, rows: str, ids: Sequence[int]) -> None:
    names = list(target[table].columns_dict)
    columns = [_LEFT_BEHIND.get(name, f"+{table}.{name}") for name in names]  # with +, JSON stays text
    found = source.execute(f"SELECT {', '.join(columns)} FROM {table} {rows}", {"runs": json.dumps(ids)})
    target.conn.executemany(f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})", found)
