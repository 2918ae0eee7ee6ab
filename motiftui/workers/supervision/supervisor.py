"""The supervisor: it starts a project's queued jobs, here or through SLURM, and records how each ends.

All that it knows is in the job queue and the job directories, so another can take over whenever one is killed.
"""

import fcntl
import os
import re
import shutil
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from motiftui.workers.files import open_within
from motiftui.workers.slurm.jobs import SlurmJobs
from motiftui.workers.supervision.job_queue import JobQueue
from motiftui.workers.supervision.local import LocalJobs
from motiftui.workers.supervision.pool import Pool

_TICK_SECONDS = 0.05
_SLURM_TICK_SECONDS = 0.25


@contextmanager
def supervisor_lock(home: Path) -> Iterator[IO[bytes] | None]:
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
    def __init__(self, queue: JobQueue) -> None:
        self._queue, self._pool = queue, Pool()
        self._local, self._slurm = LocalJobs(queue, self._pool), SlurmJobs(queue)

    def serve(self) -> None:
        """Until nothing is left to do, or the project file has gone."""
        try:
            # The second look, after the lock is given up, catches a job that was queued at that very moment.
            while self._queue.exists() and self._queue.in_flight():
                with supervisor_lock(self._queue.home) as lock:
                    if not lock:
                        return
                    self._serve_until_idle(lock)
        finally:
            self._pool.close()

    def collect_ended(self) -> None:
        """Record the jobs that have ended, without starting any or asking SLURM. The caller holds the lock."""
        self._local.collect_ended()
        self._slurm.collect_ended()
        if not self._queue.in_flight():
            self._remove_leftovers()

    def _serve_until_idle(self, lock: IO[bytes]) -> None:
        slurm_step: Future[None] | None = None
        with ThreadPoolExecutor(1) as slurm_thread:  # a slow scheduler must not hold up local jobs
            while self._queue.exists() and os.fstat(lock.fileno()).st_nlink:  # a deleted lock keeps no one out
                if slurm_step and slurm_step.done():
                    slurm_step.result()
                    slurm_step = None
                if not slurm_step and self._queue.in_flight(slurm=True):
                    slurm_step = slurm_thread.submit(self._slurm.step)
                self._local.collect_ended()
                self._local.start()
                if not self._queue.in_flight(slurm=False):
                    self._pool.dismiss_idle()
                    if not (slurm_step or self._queue.in_flight()):
                        self._remove_leftovers()
                        return
                self._pool.wait(_SLURM_TICK_SECONDS if slurm_step and not self._pool.busy else _TICK_SECONDS)

    def _remove_leftovers(self) -> None:
        """With no job in flight, nothing that we put in the folder is needed."""
        for path in self._queue.home.iterdir():
            if re.fullmatch(r"(run-\d+|result-\d+|batch)-[0-9a-f]+", path.name):
                shutil.rmtree(path, ignore_errors=True)
            elif re.fullmatch(r"(set|library)-[0-9a-f]+(\.part)?", path.name):
                path.unlink(missing_ok=True)
