"""The outcomes of runs that leave no result of their own."""

import dataclasses
import time
from pathlib import Path

from motiftui.workers.directory import Ending, Outcome, RunDirectory
from motiftui.workers.run_queue import QueueEntry, RunQueue

_MOVED = "The project was moved or copied while this run was in flight."
_PAGE_SIZE = 100


def partial_outcome(directory: RunDirectory, status: Ending, error: str | None = None) -> Outcome:
    """With the motifs that its worker last saved."""
    found = directory.outcome("found") or Outcome(status)
    return dataclasses.replace(found, status=status, error=error, finished=time.time())


def has_moved(entry: QueueEntry, home: Path) -> bool:
    """Such a run is never started: the original project may still run it, and it may be a stranger's."""
    return entry.home != str(home)


def moved_run_outcome(entry: QueueEntry, home: Path) -> Outcome:
    """Of a moved run. Its old directory is only read."""
    return entry.directory(Path(entry.home)).outcome() or partial_outcome(entry.directory(home), "interrupted", _MOVED)


def end_moved_queue(queue: RunQueue, slurm: bool) -> None:
    while moved := [entry for entry in queue.waiting(slurm, _PAGE_SIZE) if has_moved(entry, queue.home)]:
        queue.finish([(entry, moved_run_outcome(entry, queue.home)) for entry in moved])


def stage_or_fail(queue: RunQueue, entry: QueueEntry, threads: int | None) -> bool:
    """Stage a run, or else fail it, so that it never holds up those behind it."""
    try:
        queue.stage(entry, threads)
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        queue.finish([(entry, Outcome("failed", error=f"Its input could not be written: {cause}."))])
        return False
    return True
