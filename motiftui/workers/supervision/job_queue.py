"""What the supervisor needs of a project, which it reaches only through the service layer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Protocol

from motiftui.workers.directory import JobDirectory, Outcome
from motiftui.workers.slurm.options import SlurmOptions

JobKind = Literal["run", "result"]  # a search or an analysis; each kind has ids of its own


@dataclass(frozen=True)
class QueueEntry:
    """A job that is queued or running."""

    id: int
    token: int  # differs for each attempt
    status: str
    home: str  # the folder of job directories when it was queued
    threads: int | None
    cancelling: bool
    slurm: SlurmOptions | None  # None for a local job
    job: str | None
    kind: JobKind = "run"

    @cached_property
    def name(self) -> str:
        """Of its directory: numbers alone, so that nothing in a project file can point outside the folder."""
        return f"{self.kind}-{self.id:d}-{self.token:x}"

    @property
    def dispatched(self) -> bool:
        """Whether a worker or the scheduler may have it."""
        return self.status == "running" or self.job is not None

    @property
    def withdrawn(self) -> bool:
        """Whether it was cancelled before it was dispatched."""
        return self.cancelling and not self.dispatched

    def directory(self, home: Path) -> JobDirectory:
        return JobDirectory(home / self.name)


Ended = Sequence[tuple[QueueEntry, Outcome]]


class JobQueue(Protocol):
    """Lists come oldest first, analyses before runs.

    They are cheap while nothing changes, and however long the queue is.
    """

    home: Path  # the folder of job directories

    def exists(self) -> bool:
        """Whether the project file is still the one that was opened."""

    def in_flight(self, slurm: bool | None = None) -> bool:
        """Whether any job is queued or running: any at all, or any of this kind."""

    def begun(self, slurm: bool) -> list[QueueEntry]:
        """Those that are running, that the scheduler has, or that are to be cancelled."""

    def waiting(self, slurm: bool, limit: int) -> list[QueueEntry]:
        """The first of the others."""

    def stage(self, entry: QueueEntry, threads: int | None) -> None:
        """Write the job's directory and inputs."""

    def mark_running(self, entries: Sequence[QueueEntry]) -> None: ...

    def record_jobs(self, jobs: Sequence[tuple[QueueEntry, str | None]]) -> None:
        """Remember what the scheduler calls each job. With None, it waits to be sent."""

    def finish(self, ended: Ended) -> None:
        """Store outcomes, and remove their directories. Storing one twice changes nothing."""
