"""Sweeps: many runs as one named group."""

import itertools
import math
import random
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from motiftui.algorithms.registry import spec_of
from motiftui.model.errors import InputError, ParameterError
from motiftui.project.jobs.jobs import Jobs
from motiftui.project.jobs.stored_job import ACTIVE_STATUSES
from motiftui.project.names import unique_name, validate_name
from motiftui.project.results.runs import Request, Run, Runs
from motiftui.project.rows import from_row
from motiftui.project.sets.info import SetInfo
from motiftui.project.store import Store, run_queries
from motiftui.units import format_count, format_duration
from motiftui.workers.slurm.options import SlurmOptions

MOST_RUNS = 20_000


@dataclass(frozen=True)
class Sweep:
    id: int
    name: str
    created: float
    varied: list[str]  # the parameters
    counts: dict[str, int]  # of its runs, by status

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def left(self) -> int:
        return sum(self.counts.get(status, 0) for status in ACTIVE_STATUSES)

    @property
    def status(self) -> str:
        """Queued or running while any run is; then cancelled, failed or interrupted if any run was; else done."""
        if self.left:
            return "running" if self.counts.get("queued") != self.total else "queued"
        return next((status for status in ("cancelled", "failed", "interrupted") if status in self.counts), "done")

    @property
    def tally(self) -> str:
        return ", ".join(f"{count:,} {status}" for status, count in self.counts.items())


@dataclass(frozen=True)
class Plan:
    requests: list[Request]
    varied: list[str]
    total: int  # more than the requests, where those are a sample

    def seconds(self) -> float:
        """On one core."""
        return sum(request.estimate().seconds for request in self.requests) * self.total / len(self.requests)

    def cost(self) -> str:
        return f"{format_count(self.total, 'run')}, about {format_duration(self.seconds())} on one core"


def parse_variation(text: str) -> tuple[str, list[str]]:
    """NAME=A,B,C, where a whole-number range may be written 6..12."""
    name, _, listed = text.partition("=")
    values: list[str] = []
    for value in filter(None, map(str.strip, listed.split(","))):
        first, dots, last = value.partition("..")
        if dots and first.isdecimal() and last.isdecimal() and len(value) < 30:
            if not 0 <= int(last) - int(first) < MOST_RUNS:
                raise ParameterError("vary", f"{value} must go from low to high, over at most {MOST_RUNS:,} values")
            values += map(str, range(int(first), int(last) + 1))
        else:
            values.append(value)
    if not name.strip() or not values:
        raise ParameterError("vary", f"must be like width=8,10,12 or width=8..12, not {text!r}")
    return name.strip().lstrip("-").replace("-", "_").lower(), values


def plan(
    algorithms: Sequence[str],
    targets: Sequence[SetInfo],
    fixed: Mapping[str, Any],
    variations: Sequence[str],
    like: Run | None = None,
    sample: int = MOST_RUNS,
) -> Plan:
    """Every combination, checked; or, for a quick forecast, a sample of them.

    An algorithm passes over the parameters that only the others have.
    """
    varied: dict[str, list[str]] = {}
    for name, values in map(parse_variation, variations):
        varied[name] = list(dict.fromkeys(varied.get(name, []) + values))
    algorithms = list(dict.fromkeys(varied.pop("algorithm", algorithms)))
    targets = list({target.id: target for target in targets}.values())
    known = {algorithm: set(spec_of(algorithm)().values()) for algorithm in algorithms}
    if unknown := sorted({*fixed, *varied}.difference(*known.values())):
        problem = f"is not a parameter of {' or '.join(algorithms)}"
        raise (
            ParameterError("vary", f"{unknown[0]} {problem}")
            if unknown[0] in varied
            else ParameterError(unknown[0], problem)
        )
    grids = {each: {name: values for name, values in varied.items() if name in known[each]} for each in known}
    total = len(targets) * sum(math.prod(map(len, grid.values())) for grid in grids.values())
    if total > MOST_RUNS:
        raise ParameterError("vary", f"makes {total:,} runs; the limit for a sweep is {MOST_RUNS:,}")
    requests = []
    sampled, numbers = set(random.Random(0).sample(range(total), min(sample, total))), itertools.count()
    for target, (algorithm, grid) in itertools.product(targets, grids.items()):
        shared = {name: value for name, value in fixed.items() if name in known[algorithm]}
        for point in itertools.product(*grid.values()):
            if next(numbers) not in sampled:
                continue
            chosen = dict(zip(grid, point, strict=True))
            try:
                requests.append(Request.of(algorithm, target, shared | chosen, like))
            except InputError as error:
                if total == 1:
                    raise
                where = "".join(f", {name}={value}" for name, value in chosen.items())
                raise InputError(f"{algorithm} on {target.name}{where}: {error}") from error
    return Plan(requests, list(varied), total)


class Sweeps:
    def __init__(self, store: Store, runs: Runs, jobs: Jobs) -> None:
        self._store, self._runs, self._jobs = store, runs, jobs

    def all(self) -> list[Sweep]:
        return [from_row(Sweep, row) for row in run_queries.sweeps(self._store)]

    def is_name(self, word: str) -> bool:
        return any(sweep.name == word for sweep in self.all())

    def get(self, key: int | str) -> Sweep:
        """By name, or by id."""
        sweeps = self.all()
        found = [each for each in sweeps if each.name == key] or [each for each in sweeps if str(each.id) == str(key)]
        if not found:
            raise InputError(f"There is no sweep {key!r} in {self._store.path}.")
        return found[0]

    def runs(self, sweep: Sweep) -> list[Run]:
        return self._runs.many(self._runs.ids(sweep_id=sweep.id)[::-1])

    def submit(self, plan: Plan, name: str | None = None, slurm: SlurmOptions | None = None) -> Sweep:
        with self._store.writing():
            taken = {sweep.name for sweep in self.all()}
            if name and validate_name(name) in taken:
                raise ParameterError("name", f"another sweep is called {name!r}")
            name = validate_name(name) if name else unique_name("-".join(["sweep", *plan.varied]), taken)
            id = run_queries.add_sweep(self._store, {"name": name, "created": time.time(), "varied": plan.varied})
            self._runs.queue(plan.requests, None, slurm, id)
        self._jobs.ensure_supervisor()
        return self.get(name)

    def cancel(self, sweep: Sweep) -> None:
        self._jobs.cancel(self._runs.ids(sweep_id=sweep.id))

    def resume(self, sweep: Sweep, slurm_changes: Mapping[str, Any] | None = None) -> int:
        """Queue again, where they ran before, the runs that ended without finishing. Returns how many."""
        with self._store.writing():
            missing = [run for run in self.runs(sweep) if not run.active and run.status != "done"]
            for run in missing:
                self._runs.requeue(
                    run, SlurmOptions.parse({**run.slurm.values(), **(slurm_changes or {})}) if run.slurm else None
                )
        self._jobs.ensure_supervisor()
        return len(missing)
