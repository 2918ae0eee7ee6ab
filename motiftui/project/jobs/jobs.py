"""Runs in flight: keeping a supervisor on them, and watching or cancelling them."""

import os
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from motiftui.model.errors import InputError
from motiftui.project import storage
from motiftui.project.jobs.ledger import ProjectLedger
from motiftui.workers.directory import Progress, RunDirectory
from motiftui.workers.ledger import Ticket
from motiftui.workers.processes import spawn
from motiftui.workers.supervisor import Supervisor, sole_supervisor

_SUPERVISOR = "motiftui.project.jobs.supervise"
_TEND_SECONDS = 0.5
_REST_PER_SECOND_OF_WORK = 30  # listing a long queue must not take a core, or keep the supervisor from writing


class Jobs:
    def __init__(self, store: storage.Store, ledger: ProjectLedger) -> None:
        self._store, self._ledger = store, ledger
        self._supervisor: subprocess.Popen[bytes] | None = None
        self._tending = threading.Lock()

    @property
    def home(self) -> Path:
        return self._ledger.home

    def active(self) -> list[Ticket]:
        return self._ledger.active()

    def count(self) -> int:
        counts = storage.runs.status_counts(self._store)
        return counts.get("queued", 0) + counts.get("running", 0)

    def tend(self) -> None:
        """If no supervisor is at work, record the runs that have ended, and start one for the rest."""
        with self._tending:
            if self._supervisor is not None:
                if self._supervisor.poll() is None:
                    return
                ended, self._supervisor = self._supervisor, None
                complaint = ended.communicate()[1].decode(errors="replace").strip().splitlines()
                if ended.returncode > 0:
                    raise InputError(f"The runs cannot go on. {''.join(complaint[-1:])}")
            if self._ledger.in_flight() and all(
                os.access(path, os.W_OK) for path in (self._store.path, self.home.parent)
            ):
                try:
                    self._stand_in()
                except OSError as error:
                    raise InputError(f"Cannot use {self.home}: {error.strerror}.") from error

    def _stand_in(self) -> None:
        with sole_supervisor(self.home) as lock:
            if not lock:
                return
            with suppress(InputError):  # on a full disk, say, one can still read; the supervisor will complain
                Supervisor(self._ledger).settle()
            if self._ledger.in_flight():
                # It holds the lock while it starts up, so that no one else starts another.
                self._supervisor = spawn(_SUPERVISOR, self._store.path, stdin=lock, stderr=subprocess.PIPE)
                return
        if self._ledger.in_flight():  # someone queued a run at that very moment, and found the lock taken
            self._stand_in()

    def wait(self, ids: Sequence[int], watch: Callable[[list[Ticket]], None] | None = None) -> None:
        """Until these runs have ended. `watch` hears, often, which have not."""
        wanted, start, next_tending = set(ids), time.monotonic(), 0.0
        while True:
            work = time.thread_time()
            if (now := time.monotonic()) >= next_tending:
                self.tend()
                next_tending = now + _TEND_SECONDS
            active = self.active()
            if not (left := [ticket for ticket in active if ticket.id in wanted]):
                return
            if not os.access(self._store.path, os.W_OK):
                raise InputError(f"{self._store.path} is read-only, or was moved, so its runs cannot be followed.")
            if watch:
                watch(left)
            rest = min(_REST_PER_SECOND_OF_WORK * (time.thread_time() - work), 5) if len(active) > 100 else 0
            time.sleep(max(rest, 0.02 if now - start < 3 else 0.1))

    def cancel(self, ids: Sequence[int]) -> None:
        """Asks, and returns at once. A run that has ended is left as it is."""
        wanted = set(ids)
        tickets = [ticket for ticket in self.active() if ticket.id in wanted]
        if tickets:
            storage.runs.request_cancel(self._store, ids)
            for ticket in (ticket for ticket in tickets if ticket.status == "running"):
                ticket.directory(self.home).cancel()
            self.tend()

    def progress(self, run_id: int) -> Progress | None:
        directory = self.directory(run_id)
        return directory.progress() if directory else None

    def directory(self, run_id: int) -> RunDirectory | None:
        ticket = self._ledger.ticket(run_id)
        return ticket.directory(self.home) if ticket else None
