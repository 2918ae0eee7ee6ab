"""The supervisor's view of a project: jobs go out as directories, and their outcomes come in as rows."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from threading import Lock
from time import time

from motiftui.project.jobs.outcomes import store_result, store_run
from motiftui.project.jobs.staging import stage_analysis, stage_run
from motiftui.project.layouts import slurm_from_json
from motiftui.project.rows import from_row
from motiftui.project.sets.sets import Sets
from motiftui.project.store import Row, Store, job_queries
from motiftui.workers.permits import permit_name
from motiftui.workers.slurm.options import SlurmOptions
from motiftui.workers.supervision.job_queue import Ended, JobKind, QueueEntry

_KINDS: tuple[JobKind, ...] = ("result", "run")
_JOBS_IN_A_TRANSACTION = 500  # others wait while it is open


class ProjectJobQueue:
    def __init__(self, store: Store, sets: Sets) -> None:
        self._store, self._sets = store, sets
        self.home = Path(f"{store.path}.runs")
        self._staging = Lock()  # local and SLURM jobs are staged by two threads, and share files
        self._inode: int | None = None
        self._lists: dict[tuple[object, ...], tuple[int | None, list[QueueEntry]]] = {}

    def exists(self) -> bool:
        try:
            inode = self._store.path.stat().st_ino
        except OSError:
            return False
        self._inode = self._inode or inode
        return inode == self._inode

    def active(self, kind: JobKind = "run") -> list[QueueEntry]:
        return self._entries(job_queries.active, kind)

    def entry(self, id: int, kind: JobKind = "run") -> QueueEntry | None:
        return next(iter(self._entries(job_queries.active, kind, id)), None)

    def in_flight(self, slurm: bool | None = None) -> bool:
        states = product(_KINDS, (False, True) if slurm is None else (slurm,), (False, True))
        return any(self._entries(job_queries.in_flight, *state, 1) for state in states)

    def begun(self, slurm: bool) -> list[QueueEntry]:
        return [entry for kind in _KINDS for entry in self._entries(job_queries.in_flight, kind, slurm, True)]

    def waiting(self, slurm: bool, limit: int) -> list[QueueEntry]:
        lists = [self._entries(job_queries.in_flight, kind, slurm, False, limit) for kind in _KINDS]
        return [entry for entries in lists for entry in entries][:limit]

    def stage(self, entry: QueueEntry, threads: int | None) -> None:
        if entry.slurm is not None:
            SlurmOptions.parse(entry.slurm.values())  # the file may have been edited since they were checked
        stage = stage_analysis if entry.kind == "result" else stage_run
        with self._staging:
            stage(self._store, self._sets, entry, self.home, threads)

    def mark_running(self, entries: Sequence[QueueEntry]) -> None:
        self._change([(entry, {"status": "running", "started": time()}) for entry in entries])

    def record_jobs(self, jobs: Sequence[tuple[QueueEntry, str | None]]) -> None:
        self._change([(entry, {"job": job}) for entry, job in jobs])

    def finish(self, ended: Ended) -> None:
        # These have nothing to store, and may be a whole sweep.
        unstarted = [entry for entry, _ in ended if entry.withdrawn]
        for kind in {entry.kind for entry in unstarted}:
            attempts = [(entry.id, entry.token) for entry in unstarted if entry.kind == kind]
            job_queries.cancel_unstarted(self._store, kind, attempts, time())
        self._withdraw_permits(unstarted)
        ended = [(entry, outcome) for entry, outcome in ended if not entry.withdrawn]
        for first in range(0, len(ended), _JOBS_IN_A_TRANSACTION):
            part = ended[first : first + _JOBS_IN_A_TRANSACTION]
            with self._store.writing():
                for entry, outcome in part:
                    if job_queries.is_active(self._store, entry.kind, entry.id, entry.token):
                        log = entry.directory(self.home).log()
                        if entry.kind == "result":
                            store_result(self._store, entry.id, outcome, log)
                        else:
                            store_run(self._store, self._sets, entry.id, outcome, log)
            for entry, _ in part:
                entry.directory(self.home).remove()
            self._withdraw_permits([entry for entry, _ in part])

    def _withdraw_permits(self, entries: Sequence[QueueEntry]) -> None:
        for entry in entries:
            if entry.kind == "result":
                with suppress(OSError):  # it may have needed none
                    (self.home / permit_name(entry.token)).unlink()

    def _entries(self, query: Callable[..., list[Row]], kind: JobKind, *arguments: object) -> list[QueueEntry]:
        """Read again only once the project has changed."""
        revision = self._store.revision()
        read_at, entries = self._lists.get((query, kind, *arguments), (None, []))
        if revision is None or revision != read_at:
            entries = [_entry_from_row(kind, row) for row in query(self._store, kind, *arguments)]
            fresh = {key: entry for key, entry in self._lists.items() if entry[0] == revision}
            self._lists = fresh | {(query, kind, *arguments): (revision, entries)}
        return entries

    def _change(self, changes: Sequence[tuple[QueueEntry, Row]]) -> None:
        if changes:
            with self._store.writing():
                for entry, change in changes:
                    job_queries.change(self._store, entry.kind, entry.id, change)


def _entry_from_row(kind: JobKind, row: Row) -> QueueEntry:
    slurm = None if row["slurm"] is None else slurm_from_json(row["slurm"])
    return from_row(QueueEntry, row, slurm=slurm, kind=kind)
