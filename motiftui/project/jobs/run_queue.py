"""The supervisor's view of a project: runs go out as directories, and their outcomes come in as rows."""

from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from time import time

import numpy as np

from motiftui.formats.stored import match_to_json, pack_sequences
from motiftui.model.sites import SITE
from motiftui.project.jobs.naming import guess_set_group, stage_library
from motiftui.project.layouts import accuracy_to_json, slurm_from_json
from motiftui.project.sets.sets import Sets
from motiftui.stats.evaluation import Accuracy, evaluate
from motiftui.workers.directory import Outcome, Task
from motiftui.workers.files import write_atomically
from motiftui.workers.run_queue import Ended, QueueEntry
from motiftui.workers.slurm.options import SlurmOptions
from store import motifs as motif_queries
from store import runs as run_queries
from store.database import Row, Store

_RUNS_IN_A_TRANSACTION = 500  # others wait while it is open


class ProjectRunQueue:
    def __init__(self, store: Store, sets: Sets) -> None:
        self._store, self._sets = store, sets
        self.home = Path(f"{store.path}.runs")
        self._inode: int | None = None
        self._lists: dict[tuple[object, ...], tuple[int | None, list[QueueEntry]]] = {}

    def exists(self) -> bool:
        try:
            inode = self._store.path.stat().st_ino
        except OSError:
            return False
        self._inode = self._inode or inode
        return inode == self._inode

    def active(self) -> list[QueueEntry]:
        return self._entries(run_queries.active)

    def entry(self, run_id: int) -> QueueEntry | None:
        return next(iter(self._entries(run_queries.active, run_id)), None)

    def in_flight(self, slurm: bool | None = None) -> bool:
        kinds = product((False, True) if slurm is None else (slurm,), (False, True))
        return any(self._entries(run_queries.in_flight, *kind, 1) for kind in kinds)

    def begun(self, slurm: bool) -> list[QueueEntry]:
        return self._entries(run_queries.in_flight, slurm, True)

    def waiting(self, slurm: bool, limit: int) -> list[QueueEntry]:
        return self._entries(run_queries.in_flight, slurm, False, limit)

    def stage(self, entry: QueueEntry, threads: int | None) -> None:
        if entry.slurm is not None:
            SlurmOptions.parse(entry.slurm.values())  # the file may have been edited since they were checked
        (run,) = run_queries.get(self._store, [entry.id])
        sets, names, files = {"": self._stage_set(run["set_id"])}, {}, {}
        for number, row in enumerate(run_queries.inputs(self._store, entry.id)):
            if row["set_id"] is not None:
                sets[row["parameter"]] = self._stage_set(row["set_id"])
            else:
                names[row["parameter"]] = f"input-{number}"
                files[f"input-{number}"] = row["content"]
        library, group = (
            stage_library(run["parameters"].get("library"), self.home),
            guess_set_group(self._sets, run["set_id"]),
        )
        task = Task(run["algorithm"], run["parameters"], threads, sets, names, library, group)
        entry.directory(self.home).stage(task, files)

    def mark_running(self, entries: Sequence[QueueEntry]) -> None:
        self._change([(entry, {"status": "running", "started": time()}) for entry in entries])

    def record_jobs(self, jobs: Sequence[tuple[QueueEntry, str | None]]) -> None:
        self._change([(entry, {"job": job}) for entry, job in jobs])

    def finish(self, ended: Ended) -> None:
        # These have nothing to store, and may be a whole sweep.
        if unstarted := {each.id: each.token for each, _ in ended if each.cancelling and not each.dispatched}:
            run_queries.cancel_unstarted(self._store, list(unstarted.items()), time())
            ended = [(entry, outcome) for entry, outcome in ended if entry.id not in unstarted]
        for first in range(0, len(ended), _RUNS_IN_A_TRANSACTION):
            part = ended[first : first + _RUNS_IN_A_TRANSACTION]
            with self._store.writing():
                for entry, outcome in part:
                    if run_queries.is_active(self._store, entry.id, entry.token):
                        self._ingest(entry, outcome)
            for entry, _ in part:
                entry.directory(self.home).remove()

    def _entries(self, query: Callable[..., list[Row]], *arguments: object) -> list[QueueEntry]:
        """Read again only once the project has changed."""
        revision = self._store.revision()
        read_at, entries = self._lists.get((query, *arguments), (None, []))
        if revision is None or revision != read_at:
            entries = [_entry_from_row(row) for row in query(self._store, *arguments)]
            fresh = {key: entry for key, entry in self._lists.items() if entry[0] == revision}
            self._lists = fresh | {(query, *arguments): (revision, entries)}
        return entries

    def _change(self, changes: Sequence[tuple[QueueEntry, Row]]) -> None:
        if changes:
            with self._store.writing():
                for entry, change in changes:
                    run_queries.change(self._store, entry.id, change)

    def _stage_set(self, set_id: int) -> str:
        info = self._sets.get(set_id)
        path = self.home / f"set-{info.checksum.encode().hex()[:48]}"
        if not path.exists():
            write_atomically(path, pack_sequences(self._sets.sequences(info)))
        return path.name

    def _ingest(self, entry: QueueEntry, outcome: Outcome) -> None:
        try:
            rows = [_motif_row(entry.id, index, outcome) for index in range(len(outcome.motifs))]
            accuracy = self._accuracy(entry.id, outcome)
        except (ValueError, LookupError, TypeError) as error:  # one bad result must not hold up all the others
            if error.__cause__:  # the project file is at fault, and the result will keep
                raise
            rows, accuracy, outcome = [], None, Outcome("failed", error=f"Its result cannot be read: {error}")
        motif_queries.add(self._store, zip(rows, (motif.sites for motif in outcome.motifs), strict=True))
        log = entry.directory(self.home).log()
        report = {
            "notes": outcome.notes,
            "details": outcome.details,
            "accuracy": accuracy_to_json(accuracy) if accuracy else None,
            "log": log,
        }
        run_queries.add_report(self._store, entry.id, report)
        columns = {
            "status": outcome.status,
            "error": outcome.error,
            "bad_input": outcome.bad_input,
            "started": outcome.started,
            "finished": outcome.finished,
            "seconds": outcome.seconds,
            "compile_seconds": outcome.compile_seconds,
        }
        changes: Row = {name: value for name, value in columns.items() if value is not None}
        if rows:
            changes |= {name: rows[0][name] for name in ("consensus", "factor", "log10_evalue", "auroc")}
        changes["motif_count"] = len(rows)
        changes["correlation"] = (accuracy.correlation or 0.0) if accuracy else None
        run_queries.change(self._store, entry.id, changes)

    def _accuracy(self, run_id: int, outcome: Outcome) -> Accuracy | None:
        """Of the first motif, where the set's true sites are known."""
        if not (outcome.motifs or outcome.status == "done"):
            return None
        info = self._sets.get(run_queries.get(self._store, [run_id])[0]["set_id"])
        if (truth := self._sets.truth(info)) is None:
            return None
        sites = np.frombuffer(outcome.motifs[0].sites if outcome.motifs else b"", SITE)
        return evaluate(sites, truth, self._sets.lengths(info))


def _entry_from_row(row: Row) -> QueueEntry:
    return QueueEntry(
        id=row["id"],
        token=row["token"],
        status=row["status"],
        home=row["home"],
        threads=row["threads"],
        cancelling=row["cancelling"],
        slurm=None if row["slurm"] is None else slurm_from_json(row["slurm"]),
        job=row["job"],
    )


def _motif_row(run_id: int, index: int, outcome: Outcome) -> Row:
    motif = outcome.motifs[index]
    matches = outcome.matches[index] if index < len(outcome.matches) else []
    return {
        "run_id": run_id,
        "rank": index + 1,
        "consensus": motif.consensus,
        "letters": motif.letters,
        "factor": motif.naming.label if motif.naming else None,
        "site_count": len(motif.sites) // SITE.itemsize,
        "log10_evalue": motif.log10_evalue,
        "auroc": motif.auroc,
        "matrix": motif.matrix,
        "fields": motif.fields,
        "matches": [match_to_json(match) for match in matches],
    }
