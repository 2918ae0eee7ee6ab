"""A project's analyses: each is a job, and then a kept result."""

import os
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from motiftui.analyses.references import References
from motiftui.analyses.registry import options_of
from motiftui.analyses.running import unpack_result
from motiftui.analyses.spec import AnalysisSpec
from motiftui.formats.storage.values import pack_values, unpack_values
from motiftui.formats.text import list_possible_files
from motiftui.model.errors import InputError
from motiftui.project.jobs.jobs import Jobs
from motiftui.project.jobs.outcomes import store_result
from motiftui.project.jobs.stored_job import StoredJob, StoredJobs, job_from_row
from motiftui.project.names import validate_name
from motiftui.project.store import Row, Store, result_queries
from motiftui.workers.analysis import Destination, request_to_permit
from motiftui.workers.directory import Outcome
from motiftui.workers.permits import permit_name, write_permit
from motiftui.workers.slurm.options import SlurmOptions

ORDERS = tuple(result_queries.ORDERS)


@dataclass(frozen=True)
class KeptResult(StoredJob):
    kind: str  # the analysis
    subject: str  # its arguments
    headline: str  # what it found
    output: str | None  # the file that it was asked to write

    @property
    def label(self) -> str:
        """As commands take it: a bare number is a run."""
        return f"a{self.id}"

    @property
    def mention(self) -> str:
        return f"analysis {self.label}"

    @property
    def title(self) -> str:
        return f"Result {self.label}: {self.name or f'{self.kind} {self.subject}'}"

    @property
    def options(self) -> AnalysisSpec:
        return options_of(self.kind).parse(self.parameters)

    @property
    def command(self) -> str:
        """The command line that repeats it."""
        return self.options.command(self.kind)

    def check_done(self) -> None:
        if self.status != "done":
            raise InputError(self.describe_status())


@dataclass(frozen=True, eq=False)
class AnalysisRequest:
    """An analysis whose inputs have been found, and which is not yet queued."""

    kind: str
    options: AnalysisSpec
    references: References

    def files(self) -> list[str]:
        """Every word that may name a file that it reads."""
        values = [getattr(self.options, each.name) for each in self.options.parameters() if each.option.source]
        return [*self.references.files(), *list_possible_files(values)]


class Results(StoredJobs[KeptResult]):
    kind = "result"
    _id_prefix = "a"

    def __init__(self, store: Store, jobs: Jobs) -> None:
        super().__init__(store)
        self._jobs = jobs

    def ids(self, text: str = "", order: str = "id") -> list[int]:
        return result_queries.ids(self._store, text.split(), order)

    def many(self, ids: Sequence[int]) -> list[KeptResult]:
        return [
            job_from_row(KeptResult, row, output=(row["destination"] or {}).get("path"))
            for row in result_queries.get(self._store, ids)
        ]

    def load(self, kept: KeptResult) -> Any:
        """The `Result` of its analysis."""
        kept.check_done()
        packed = result_queries.part(self._store, kept.id, "result")
        try:
            return unpack_result(kept.kind, packed)
        except ValueError as error:
            raise InputError(f"Result {kept.label} cannot be read: {error}. Rerun it.") from error

    def references(self, kept: KeptResult) -> References:
        packed = result_queries.part(self._store, kept.id, "inputs")
        try:
            return unpack_values(packed, References)
        except ValueError as error:
            raise InputError(f"The inputs of result {kept.label} cannot be read: {error}.") from error

    def list_inputs(self, kept: KeptResult) -> list[str]:
        """The files that it read, which no export of it may replace."""
        return AnalysisRequest(kept.kind, kept.options, self.references(kept)).files()

    def log(self, kept: KeptResult) -> str:
        if directory := self._jobs.directory(kept.id, "result"):
            return directory.log()
        return result_queries.part(self._store, kept.id, "log").decode(errors="replace")

    def submit(
        self,
        request: AnalysisRequest,
        name: str | None = None,
        slurm: SlurmOptions | None = None,
        destination: Destination | None = None,
    ) -> KeptResult:
        id = self.queue(request, name, slurm, destination)
        self._jobs.ensure_supervisor()
        return self.get(id)

    def queue(
        self,
        request: AnalysisRequest,
        name: str | None = None,
        slurm: SlurmOptions | None = None,
        destination: Destination | None = None,
    ) -> int:
        """Without waking the supervisor."""
        inputs = pack_values(request.references)
        with self._store.writing():
            attempt = self._jobs.new_attempt(slurm)
            id = self._add(request, inputs, name, attempt | {"destination": destination and asdict(destination)})
            if outside := request_to_permit(request.references, inputs, destination):
                self._jobs.home.mkdir(exist_ok=True)
                write_permit(self._jobs.home / permit_name(attempt["token"]), outside)
        return id

    def keep(self, request: AnalysisRequest, name: str | None, outcome: Outcome) -> KeptResult:
        """One that has been run without a worker."""
        with self._store.writing():
            id = self._add(request, pack_values(request.references), name, self._jobs.new_attempt(None))
            store_result(self._store, id, outcome, "")
        return self.get(id)

    def delete(self, kept: KeptResult) -> None:
        with self._store.deleting():
            self.get(kept.id).check_ended("Cancel it first.")
            result_queries.delete(self._store, kept.id)

    def _add(self, request: AnalysisRequest, inputs: bytes, name: str | None, columns: Row) -> int:
        row = {
            "kind": request.kind,
            "name": validate_name(name) if name else "",
            "parameters": request.options.values(),
            "subject": _describe_subject(request.options),
            "created": time.time(),
        }
        id = result_queries.add(self._store, row | columns)
        result_queries.add_part(self._store, id, "inputs", inputs)
        return id


def _describe_subject(options: AnalysisSpec) -> str:
    """Its arguments, without their folders, and the options that stand in for any that was left out."""
    words = [os.path.basename(word) for word in options.argument_words()]
    if not all(getattr(options, name) for name in options.arguments):
        words += options.flags(but=options.arguments)
    return " ".join(words)
