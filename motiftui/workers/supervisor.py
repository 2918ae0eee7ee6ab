"""The supervisor: it starts a project's queued runs, here or through SLURM, and records how each ends.

All that it knows is in the ledger and the run directories, so another can take over whenever one is killed.
"""

import fcntl
import os
import re
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from motiftui.workers.files import open_within
from motiftui.workers.ledger import Ledger
from motiftui.workers.local import LocalRuns
from motiftui.workers.pool import Pool
from motiftui.workers.slurm.runs import SlurmRuns

_TICK_SECONDS = 0.05
_SLURM_TICK_SECONDS = 0.25
_LINGER_SECONDS = 2  # keeps a worker warm for a script's next command


@contextmanager
def sole_supervisor(home: Path) -> Iterator[IO[bytes] | None]:
    """The project's lock, if it is free. It is held for the block, and by any process that inherits it."""
    home.mkdir(exist_ok=True)
    with open_within(home / "supervisor.lock", "ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield None
        else:
            yield lock


class Supervisor:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._pool = ledger, Pool()
        self._local, self._slurm = LocalRuns(ledger, self._pool), SlurmRuns(ledger)

    def serve(self) -> None:
        """Until nothing is left to do, or the project file has gone."""
        try:
            # The second look, after the lock is given up, catches a run that was queued at that very moment.
            while self._ledger.exists() and self._ledger.in_flight():
                with sole_supervisor(self._ledger.home) as lock:
                    if not lock:
                        return
                    self._serve_until_idle(lock)
        finally:
            self._pool.close()

    def settle(self) -> None:
        """Record the runs that have ended, without starting any or asking SLURM. The caller holds the lock."""
        self._local.settle()
        self._slurm.settle()
        if not self._ledger.in_flight():
            self._tidy()

    def _serve_until_idle(self, lock: IO[bytes]) -> None:
        last_busy = time.monotonic()
        slurm_step: Future[None] | None = None
        with ThreadPoolExecutor(1) as aside:  # a slow scheduler must not hold up local runs
            while self._ledger.exists() and os.fstat(lock.fileno()).st_nlink:  # a deleted lock keeps no one out
                if slurm_step and slurm_step.done():
                    slurm_step.result()
                    slurm_step = None
                if not slurm_step and self._ledger.in_flight(slurm=True):
                    slurm_step = aside.submit(self._slurm.step)
                self._local.settle()
                self._local.start()
                if self._ledger.in_flight(slurm=False):
                    last_busy = time.monotonic()
                elif time.monotonic() - last_busy > _LINGER_SECONDS:
                    self._pool.dismiss_idle()
                    if not (slurm_step or self._ledger.in_flight()):
                        self._tidy()
                        return
                self._pool.wait(_SLURM_TICK_SECONDS if slurm_step and not self._pool.busy else _TICK_SECONDS)

    def _tidy(self) -> None:
        """With no run in flight, nothing that we put in the folder is needed."""
        for path in self._ledger.home.iterdir():
            if re.fullmatch(r"(run-\d+|batch)-[0-9a-f]+", path.name):
                shutil.rmtree(path, ignore_errors=True)
            elif re.fullmatch(r"set-[0-9a-f]+(\.part)?", path.name):
                path.unlink(missing_ok=True)
