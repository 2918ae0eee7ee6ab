"""What a word on the command line can mean: a run, one of its motifs, a sweep or a kept result."""

import re
from collections.abc import Sequence

from motiftui.cli.output import Session
from motiftui.model.errors import InputError
from motiftui.project.results.kept import KeptResult
from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import Sweep

Job = Run | Sweep | KeptResult


def resolve_job(session: Session, key: str, sweep: bool = False) -> Job:
    """Where several have the name, a run comes first, and then a sweep."""
    project = session.project
    project.jobs.ensure_supervisor()
    if not sweep and key.startswith("result:"):  # for where a run has taken its name
        return project.results.get(key.removeprefix("result:"))
    if not sweep and (key.strip().isdecimal() or project.runs.named(key)):
        return project.runs.get(key)
    if sweep or project.sweeps.is_name(key):
        return project.sweeps.get(key)
    if re.fullmatch(r"a\d+", key):
        return project.results.get(key)
    return project.results.find(key) or project.runs.get(key)


def resolve_single_job(session: Session, key: str) -> Run | KeptResult:
    if isinstance(job := resolve_job(session, key), Sweep):
        raise InputError(f"{key} is a sweep. Give one of its runs.")
    return job


def resolve_motif(session: Session, key: str) -> tuple[Run, int] | None:
    """Its run and rank, where the key is like 3.1 and is no run's name."""
    project = session.project
    if not (match := re.fullmatch(r"(\d{1,15})\.(\d{1,9})", key)) or project.runs.named(key):
        return None
    project.jobs.ensure_supervisor()
    return (run := project.runs.get(match[1])), project.motifs.one((run.id, int(match[2]))).rank


def resolve_runs(session: Session, keys: Sequence[str]) -> list[Run]:
    """A sweep stands for its runs."""
    runs = []
    for key in keys:
        if isinstance(job := resolve_job(session, key), KeptResult):
            raise InputError(f"{key} is the result of {job.kind}, not a run.")
        runs += [job] if isinstance(job, Run) else session.project.sweeps.runs(job)
    return runs
