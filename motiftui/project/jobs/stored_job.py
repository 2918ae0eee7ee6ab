"""What a run and a kept result have in common."""

from dataclasses import dataclass, fields
from typing import Any

from motiftui.project.layouts import slurm_from_json
from motiftui.project.store import Row
from motiftui.workers.slurm.options import SlurmOptions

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


def read_job_fields(row: Row) -> dict[str, Any]:
    """The fields of a `StoredJob`, from a row of the runs or of the results."""
    return {field.name: row[field.name] for field in fields(StoredJob)} | {
        "slurm": None if row["slurm"] is None else slurm_from_json(row["slurm"]),
        "bad_input": bool(row["bad_input"]),
    }
