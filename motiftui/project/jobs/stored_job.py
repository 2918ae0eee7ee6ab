"""What a run and a kept result have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from motiftui.project.layouts import slurm_from_json
from motiftui.project.names import validate_name, validate_note
from motiftui.project.rows import from_row
from motiftui.project.store import Row, Store, job_queries
from motiftui.workers.slurm.options import SlurmOptions
from motiftui.workers.supervision.job_queue import JobKind

ACTIVE_STATUSES = ("queued", "running")


@dataclass(frozen=True)
class StoredJob:
    id: int
    name: str
    note: str
    status: str
    parameters: dict[str, Any]
    version: str
    slurm: SlurmOptions | None
    job: str | None  # its id under SLURM
    created: float
    started: float | None
    finished: float | None
    seconds: float | None
    compile_seconds: float | None
    error: str | None
    bad_input: bool

    @property
    def active(self) -> bool:
        return self.status in ACTIVE_STATUSES


Job = TypeVar("Job", bound=StoredJob)


class StoredJobs(ABC, Generic[Job]):
    """A project's runs, or its kept results."""

    kind: ClassVar[JobKind]

    def __init__(self, store: Store) -> None:
        self._store = store

    @abstractmethod
    def ids(self, text: str = "", order: str = "id") -> list[int]:
        """Of those that mention each word of the text; the newest first, unless ordered otherwise."""

    @abstractmethod
    def many(self, ids: Sequence[int]) -> list[Job]:
        """Those that exist, in the order given."""

    def all(self) -> list[Job]:
        return self.many(self.ids()[::-1])

    def named(self, name: str) -> list[int]:
        """Their ids, the oldest first."""
        return job_queries.named(self._store, self.kind, name) if name else []

    def rename(self, job: Job, name: str) -> None:
        job_queries.change(self._store, self.kind, job.id, {"name": name.strip() and validate_name(name)})

    def set_note(self, job: Job, note: str) -> None:
        job_queries.change(self._store, self.kind, job.id, {"note": validate_note(note)})


def job_from_row(kind: type[Job], row: Row, **converted: Any) -> Job:
    slurm = None if row["slurm"] is None else slurm_from_json(row["slurm"])
    return from_row(kind, row, slurm=slurm, bad_input=bool(row["bad_input"]), **converted)
