"""Runs and analyses in flight: starting their supervisor, waiting for them and cancelling them."""

import os
import secrets
import select
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from motiftui import __version__
from motiftui.model.errors import InputError
from motiftui.project.jobs.job_queue import ProjectJobQueue
from motiftui.project.layouts import slurm_to_json
from motiftui.project.store import Row, Store, job_queries, setting_queries
from motiftui.workers.directory import JobDirectory, Progress
from motiftui.workers.processes import spawn
from motiftui.workers.slurm.options import SlurmOptions
from motiftui.workers.supervision.job_queue import JobKind, QueueEntry
from motiftui.workers.supervision.supervisor import Supervisor, supervisor_lock

_SUPERVISOR = "motiftui.project.jobs.supervise"
_SUPERVISOR_CHECK_SECONDS = 0.5
_REST_PER_SECOND_OF_WORK = 30  # listing a long queue must not take a core, or keep the supervisor from writing


class _SupervisorProcess:
    def __init__(self, project: Path, lock: int) -> None:
        complaints, theirs = os.pipe()
        self.complaints = os.fdopen(complaints, "rb")
        try:
            self.process = spawn(_SUPERVISOR, project, hurried=True, stdin=lock, stderr=theirs)
        finally:
            os.close(theirs)

    def check_ending(self) -> None:
        with self.complaints:
            lines = self.complaints.read().decode(errors="replace").strip().splitlines()
        if self.process.wait() > 0:
            raise InputError(f"The runs cannot go on. {''.join(lines[-1:])}")


class Jobs:
    def __init__(self, store: Store, queue: ProjectJobQueue) -> None:
        self._store, self._queue = store, queue
        self._supervisor: _SupervisorProcess | None = None
        self._supervisor_check = threading.Lock()

    @property
    def home(self) -> Path:
        return self._queue.home

    def active(self, kind: JobKind = "run") -> list[QueueEntry]:
        return self._queue.active(kind)

    def count(self, kind: JobKind = "run") -> int:
        return job_queries.count_active(self._store, kind)

    def new_attempt(self, slurm: SlurmOptions | None) -> Row:
        """The columns that put a job in the queue."""
        if slurm:
            setting_queries.put(self._store, "slurm", slurm_to_json(slurm))
        return {
            "status": "queued",
            "version": __version__,
            "home": str(self.home),
            "token": secrets.randbits(48),
            "slurm": slurm_to_json(slurm) if slurm else None,
        }

    @property
    def writable(self) -> bool:
        return self._store.writable

    def ensure_supervisor(self) -> None:
        """If no supervisor is at work, record the jobs that have ended, and start one for the rest."""
        with self._supervisor_check:
            if self._supervisor is not None:
                if self._supervisor.process.poll() is None:
                    return
                ended, self._supervisor = self._supervisor, None
                ended.check_ending()
            if self.writable and self._queue.in_flight():
                try:
                    self._collect_and_start()
                except OSError as error:
                    raise InputError(f"Cannot use {self.home}: {error.strerror}.") from error

    def _collect_and_start(self) -> None:
        with supervisor_lock(self.home) as lock:
            if not lock:
                return
            with suppress(InputError):  # on a full disk, say, one can still read; the supervisor will say why
                Supervisor(self._queue).collect_ended()
            if self._queue.in_flight():
                # It holds the lock while it starts up, so that no one else starts another.
                self._supervisor = _SupervisorProcess(self._store.path, lock.fileno())
                return
        if self._queue.in_flight():  # someone queued a job at that very moment, and found the lock taken
            self._collect_and_start()

    def wait(
        self, ids: Sequence[int], watch: Callable[[list[QueueEntry]], None] | None = None, kind: JobKind = "run"
    ) -> None:
        """Until these jobs have ended. `watch` is called at each poll with those that have not."""
        wanted, start, next_check = set(ids), time.monotonic(), 0.0
        while True:
            work = time.thread_time()
            if (now := time.monotonic()) >= next_check:
                self.ensure_supervisor()
                next_check = now + _SUPERVISOR_CHECK_SECONDS
            active = self.active(kind)
            if not (left := [entry for entry in active if entry.id in wanted]):
                return
            if not os.access(self._store.path, os.W_OK):
                raise InputError(f"{self._store.path} is read-only, or was moved, so its runs cannot be followed.")
            if watch:
                watch(left)
            rest = min(_REST_PER_SECOND_OF_WORK * (time.thread_time() - work), 5) if len(active) > 100 else 0
            self._sleep(max(rest, 0.05 if now - start < 3 else 0.1))

    def _sleep(self, seconds: float) -> None:
        """A supervisor of ours ends with the last job, and that cuts the wait short."""
        supervisor = self._supervisor
        if select.select([supervisor.complaints] if supervisor else [], [], [], seconds)[0]:
            time.sleep(0.002)  # it may be only a warning, which stays unread
            self.ensure_supervisor()

    def cancel(self, ids: Sequence[int], kind: JobKind = "run") -> None:
        """Asks, and returns at once. A job that has ended is left as it is."""
        wanted = set(ids)
        entries = [entry for entry in self.active(kind) if entry.id in wanted]
        if entries:
            job_queries.request_cancel(self._store, kind, ids)
            for entry in (entry for entry in entries if entry.status == "running"):
                entry.directory(self.home).cancel()
            self.ensure_supervisor()

    def progress(self, id: int, kind: JobKind = "run") -> Progress | None:
        directory = self.directory(id, kind)
        return directory.progress() if directory else None

    def directory(self, id: int, kind: JobKind = "run") -> JobDirectory | None:
        entry = self._queue.entry(id, kind)
        return entry.directory(self.home) if entry else None
