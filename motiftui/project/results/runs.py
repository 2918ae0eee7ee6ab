"""A project's runs."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from numpy.typing import NDArray

from motiftui.algorithms.registry import spec_of
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.formats.motifs.libraries import JASPAR, check_library
from motiftui.formats.storage.motifs import PackedMotif, pack_motifs
from motiftui.formats.storage.values import unpack_values
from motiftui.formats.text import read_text
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.names.labelled import LabelledMotif
from motiftui.parameters import spell_command, spell_flag
from motiftui.project.jobs.jobs import Jobs
from motiftui.project.jobs.stored_job import StoredJob, StoredJobs, job_from_row
from motiftui.project.layouts import accuracy_from_json, slurm_from_json
from motiftui.project.names import validate_name
from motiftui.project.results.motifs import Motifs, StoredMotif
from motiftui.project.sets.importing import load_control_set
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.sets import Sets
from motiftui.project.store import Row, Store, extract_runs, job_queries, run_queries, setting_queries
from motiftui.stats.comparison.accuracy import Accuracy
from motiftui.workers.slurm.options import SlurmOptions

ORDERS = tuple(run_queries.ORDERS)
LARGEST_EXTRA_FILE = 50_000_000
MOST_INPUT_MOTIFS = 100  # of a run that is another job's input


@dataclass(frozen=True)
class Run(StoredJob):
    algorithm: str
    set_id: int
    set_name: str
    sweep_id: int | None
    sweep_name: str | None
    checksum: str  # of the set
    motif_count: int
    # Of the first motif.
    consensus: str | None
    factor: str | None
    log10_evalue: float | None
    auroc: float | None
    held_out: bool | None  # whether that is on sequences which the search did not see
    correlation: float | None  # with the true sites, where they are known

    @property
    def library(self) -> str:
        """That named its motifs, if any did."""
        return self.parameters.get("library") or JASPAR

    @property
    def description(self) -> str:
        return self.name or f"{self.algorithm} on {self.set_name}"

    @property
    def mention(self) -> str:
        return f"run {self.id}"

    @property
    def title(self) -> str:
        return f"Run {self.id}: {self.description}"

    @property
    def command(self) -> str:
        """The command line that repeats this run."""
        values = self.chosen_parameters() | {"seed": self.parameters["seed"]}
        flags = [word for name, value in values.items() for word in spell_flag(name, value)]
        return spell_command(["run", self.algorithm], [self.set_name], flags)

    def label_motif(self, stored: StoredMotif) -> LabelledMotif:
        """One of its own, as an analysis takes it."""
        return LabelledMotif(stored.label, stored.motif, self.id, self.checksum)

    def chosen_parameters(self) -> dict[str, Any]:
        """The parameters that differ from the defaults."""
        defaults = spec_of(self.algorithm)().values()
        return {name: value for name, value in self.parameters.items() if value != defaults.get(name)}


@dataclass(frozen=True)
class Report:
    notes: list[str] = field(default_factory=list)
    accuracy: Accuracy | None = None
    details: dict[str, Any] = field(default_factory=dict)
    log: str = ""


@dataclass(frozen=True)
class Request:
    """A run that has been checked and not yet queued."""

    algorithm: str
    target: SetInfo
    parameters: Spec
    prepared: Spec  # as the search will take them
    like: Run | None  # an earlier run, whose stored inputs stand in for the files that both name

    @classmethod
    def of(cls, algorithm: str, target: SetInfo, values: Mapping[str, Any], like: Run | None = None) -> "Request":
        parameters = spec_of(algorithm).parse({**values, "library": values.get("library") or target.library})
        if parameters.library:
            check_library(parameters.library, target.alphabet)
        return cls(algorithm, target, parameters, parameters.prepared(target.summary.shape), like)

    def estimate(self) -> Estimate:
        return self.prepared.estimate(self.target.summary.shape)

    def cautions(self) -> list[str]:
        return self.prepared.cautions(self.target.summary.shape)


class Runs(StoredJobs[Run]):
    kind = "run"

    def __init__(self, store: Store, sets: Sets, motifs: Motifs, jobs: Jobs) -> None:
        super().__init__(store)
        self._sets, self._motifs, self._jobs = sets, motifs, jobs

    def ids(self, text: str = "", order: str = "id", sweep_id: int | None = None) -> list[int]:
        return run_queries.ids(self._store, text.split(), order, sweep_id)

    def many(self, ids: Sequence[int]) -> list[Run]:
        return [
            job_from_row(Run, row, held_out=None if row["held_out"] is None else bool(row["held_out"]))
            for row in run_queries.get(self._store, ids)
        ]

    def outside_sweeps(self, latest: int) -> list[Run]:
        """The active runs that are in no sweep, and the latest such runs."""
        return self.many(run_queries.outside_sweeps(self._store, latest))

    def status_counts(self) -> dict[str, int]:
        return run_queries.status_counts(self._store)

    def report(self, run: Run) -> Report:
        if row := run_queries.report(self._store, run.id):
            accuracy = accuracy_from_json(row["accuracy"]) if row["accuracy"] else None
            return Report(row["notes"], accuracy, row["details"], row["log"])
        directory = self._jobs.directory(run.id)
        return Report(log=directory.log() if directory else "")

    def control(self, run: Run) -> SetInfo | None:
        """The set that it was given as such."""
        rows = run_queries.inputs(self._store, run.id)
        return next((self._sets.get(row["set_id"]) for row in rows if row["parameter"] == "control"), None)

    def extract(self, runs: Sequence[Run]) -> Iterator[bytes]:
        """The file of a project that holds only these runs, under the same ids, and their sets."""
        return extract_runs(self._store, [run.id for run in runs])

    def model(self, run: Run) -> dict[str, NDArray[Any]]:
        """What it fitted beyond its motifs; empty for most algorithms."""
        packed = run_queries.model(self._store, run.id)
        return unpack_values(packed, dict[str, NDArray[Any]]) if packed else {}

    def request_again(self, run: Run, changes: Mapping[str, Any]) -> Request:
        return Request.of(run.algorithm, self._sets.get(run.set_id), {**run.parameters, **changes}, run)

    def submit(self, request: Request, name: str | None = None, slurm: SlurmOptions | None = None) -> Run:
        (id,) = self.queue([request], name, slurm)
        self._jobs.ensure_supervisor()
        return self.get(id)

    def queue(
        self, requests: Sequence[Request], name: str | None, slurm: SlurmOptions | None, sweep_id: int | None = None
    ) -> list[int]:
        """All or none, with the files that they name, and without waking the supervisor."""
        shared = {"sweep_id": sweep_id, "name": validate_name(name) if name else "", "created": time.time()}
        read = cache(self._input)
        inputs = [list(self._inputs(request, read)) for request in requests]
        ids = []
        with self._store.writing():
            for set_id in {request.target.id for request in requests}:
                self._sets.get(set_id)  # someone may have deleted it since the check
            for request, rows in zip(requests, inputs, strict=True):
                row = {"set_id": request.target.id, "checksum": request.target.checksum}
                row |= {"algorithm": request.algorithm, "parameters": request.parameters.values()}
                ids.append(run_queries.add(self._store, shared | row | self._jobs.new_attempt(slurm), rows))
        return ids

    def requeue(self, run: Run, slurm: SlurmOptions | None) -> None:
        """In place, forgetting the attempt that did not finish."""
        forgotten = ("job", "started", "finished", "seconds", "compile_seconds", "error")
        summary = ("consensus", "factor", "log10_evalue", "auroc", "correlation")
        changes = dict.fromkeys(forgotten + summary) | dict.fromkeys(("cancelling", "bad_input", "motif_count"), 0)
        with self._store.writing():
            run_queries.clear_results(self._store, run.id)
            job_queries.change(self._store, self.kind, run.id, changes | self._jobs.new_attempt(slurm))

    def slurm_options(self, changes: Mapping[str, Any] | None = None) -> SlurmOptions:
        """Those of the project's last SLURM run, with changes."""
        last = slurm_from_json(setting_queries.get(self._store, "slurm"))
        return SlurmOptions.parse({**last.values(), **(changes or {})})

    def delete(self, ids: Sequence[int]) -> None:
        with self._store.deleting():
            for run in self.many(ids):
                run.check_ended("Cancel it first.")
            run_queries.delete(self._store, ids)

    def _inputs(self, request: Request, read: Callable[[str, str, SetInfo], Row]) -> Iterator[Row]:
        like = request.like
        kept = {row["parameter"]: row for row in run_queries.inputs(self._store, like.id)} if like else {}
        for parameter in request.parameters.parameters():
            name, value = parameter.name, getattr(request.parameters, parameter.name)
            if parameter.option.source and value is not None:
                unchanged = like and name in kept and like.parameters.get(name) == value
                try:
                    row = kept[name] if unchanged else read(parameter.option.source, value, request.target)
                except InputError as error:
                    raise ParameterError(name, str(error)) from error
                yield {**row, "parameter": name}

    def _input(self, source: str, value: str, target: SetInfo) -> Row:
        if source == "file":
            return {"content": read_text(value, LARGEST_EXTRA_FILE).encode()}
        if source == "run":
            motifs = self._motifs.of_run(self.get(value).id, most=MOST_INPUT_MOTIFS)
            if not motifs:
                raise InputError(f"Run {value} has no motifs.")
            return {"content": pack_motifs([PackedMotif.of(stored.motif) for stored in motifs])}
        return {"set_id": load_control_set(self._sets, value, target).id}
