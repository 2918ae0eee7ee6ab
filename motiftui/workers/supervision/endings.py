"""How jobs end, in the same way here and under SLURM."""

import dataclasses
import time
from collections.abc import Sequence
from pathlib import Path

from motiftui.workers.directory import Ending, JobDirectory, Outcome
from motiftui.workers.supervision.job_queue import JobQueue, QueueEntry

_MOVED = "The project was moved or copied while this run was queued or running."
_PAGE_SIZE = 100


class CancelGrace:
    """A cancelled job's worker is given a moment to save its motifs and stop by itself."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._asked_at: dict[str, float] = {}  # by the job directory's name

    def ask_to_stop(self, directory: JobDirectory) -> bool:
        """Returns whether it is time to kill the worker, or no worker has the job."""
        directory.cancel()
        waited = time.monotonic() - self._asked_at.setdefault(directory.path.name, time.monotonic())
        return waited > self._seconds or not directory.claimed

    def keep_only(self, entries: Sequence[QueueEntry]) -> None:
        for name in self._asked_at.keys() - {entry.name for entry in entries}:
            del self._asked_at[name]


def stopped_job_outcome(entry: QueueEntry, home: Path) -> Outcome | None:
    """Of a job that no worker has: its own result, else a cancel or a move. None if none of them explains it."""
    directory = entry.directory(home)
    if outcome := directory.outcome():
        return outcome
    if entry.cancelling:
        return partial_outcome(directory, "cancelled")
    if has_moved(entry, home):
        return _moved_job_outcome(entry, home)
    return None


def partial_outcome(directory: JobDirectory, status: Ending, error: str | None = None) -> Outcome:
    """With the motifs that its worker last saved."""
    found = directory.outcome("found") or Outcome(status)
    return dataclasses.replace(found, status=status, error=error, finished=time.time())


def has_moved(entry: QueueEntry, home: Path) -> bool:
    """Such a job is never started: the original project may still run it, and it may be a stranger's."""
    return entry.home != str(home)


def _moved_job_outcome(entry: QueueEntry, home: Path) -> Outcome:
    """Of a moved job. Its old directory is only read."""
    return entry.directory(Path(entry.home)).outcome() or partial_outcome(entry.directory(home), "interrupted", _MOVED)


def end_moved_queue(queue: JobQueue, slurm: bool) -> None:
    while moved := [entry for entry in queue.waiting(slurm, _PAGE_SIZE) if has_moved(entry, queue.home)]:
        queue.finish([(entry, _moved_job_outcome(entry, queue.home)) for entry in moved])


def stage_or_fail(queue: JobQueue, entry: QueueEntry, threads: int | None) -> bool:
    """Stage a job, or else fail it, so that it never holds up those behind it."""
    try:
        queue.stage(entry, threads)
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        queue.finish([(entry, Outcome("failed", error=f"Its input could not be written: {cause}."))])
        return False
    return True
