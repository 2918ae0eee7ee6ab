"""What a run and a kept result have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from motiftui.model.errors import InputError
from motiftui.project.layouts import slurm_from_json
from motiftui.project.names import validate_name, validate_note
from motiftui.project.rows import from_row
from motiftui.project.store import Row, Store, job_queries
from motiftui.workers.slurm.options import SlurmOptions
from motiftui.workers.supervision.job_queue import JobKind

ACTIVE_STATUSES = ("queued", "running")

_MOST_DIGITS = 18  # that SQLite takes for an integer


@dataclass(frozen=True)
class StoredJob(ABC):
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

    @property
    @abstractmethod
    def mention(self) -> str:
        """As a sentence has it: "run 3" or "analysis a2"."""

    def describe_status(self) -> str:
        """A sentence on why it has no whole result."""
        state = f"is still {self.status}" if self.active else describe_ending(self.status)
        return f"{self.mention.capitalize()} {state}. {self.error or ''}".strip()

    def check_ended(self, advice: str = "") -> None:
        if self.active:
            raise InputError(f"{self.describe_status()} {advice}".strip())

    def check_active(self) -> None:
        if not self.active:
            raise InputError(f"{self.mention.capitalize()} has already ended.")


Job = TypeVar("Job", bound=StoredJob)


class StoredJobs(ABC, Generic[Job]):
    """A project's runs, or its kept results."""

    kind: ClassVar[JobKind]
    _id_prefix: ClassVar[str] = ""  # which users may write before an id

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

    def find(self, key: int | str) -> Job | None:
        """By its id, or else the latest of that name."""
        text = str(key).strip()
        number = text.removeprefix(self._id_prefix)
        found = self.many([int(number)]) if number.isdecimal() and len(number) <= _MOST_DIGITS else []
        if not found and isinstance(key, str):
            found = self.many(self.named(text)[-1:])
        return next(iter(found), None)

    def get(self, key: int | str) -> Job:
        if (found := self.find(key)) is None:
            raise InputError(f"There is no {self.kind} {str(key).strip()} in {self._store.path}.")
        return found

    def rename(self, job: Job, name: str) -> None:
        job_queries.change(self._store, self.kind, job.id, {"name": name.strip() and validate_name(name)})

    def set_note(self, job: Job, note: str) -> None:
        job_queries.change(self._store, self.kind, job.id, {"note": validate_note(note)})


def describe_ending(status: str) -> str:
    return "failed" if status == "failed" else f"was {status}"


def job_from_row(kind: type[Job], row: Row, **converted: Any) -> Job:
    slurm = None if row["slurm"] is None else slurm_from_json(row["slurm"])
    return from_row(kind, row, slurm=slurm, bad_input=bool(row["bad_input"]), **converted)
