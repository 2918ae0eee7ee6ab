"""An analysis, in a worker."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from motiftui.analyses.inputs import Output, PastMotif, SetContents
from motiftui.analyses.references import References, SetReference, Sources, open_inputs
from motiftui.analyses.registry import options_of, part_of
from motiftui.analyses.running import pack_result, run_analysis
from motiftui.formats.output import write_output
from motiftui.formats.values import prepare_type, unpack_values
from motiftui.model.records import Origin
from motiftui.runtime.context import Context, Reporter
from motiftui.runtime.warmth import kept_warm
from motiftui.workers.directory import Task, read_shared_set

REFERENCES, PROVISIONS = "references", "provisions"  # files in its directory


@dataclass(frozen=True)
class Destination:
    """A file for the worker to write."""

    format: str
    path: str  # absolute
    protected: list[str]  # files that it may not replace


@dataclass(frozen=True, eq=False)
class Provisions:
    """What the project adds, as the job starts, to the references that it keeps."""

    origins: dict[int, list[Origin]] = field(default_factory=dict)  # by set id
    history: list[PastMotif] = field(default_factory=list)
    libraries: dict[str, str] = field(default_factory=dict)  # their copies, beside the sets
    destination: Destination | None = None


def analyse(task: Task, threads: int, reporter: Reporter) -> tuple[bytes, str]:
    """The packed result, and its headline. The current folder is the job's."""
    _prepare()
    references = unpack_values(Path(REFERENCES).read_bytes(), References)
    provisions = unpack_values(Path(PROVISIONS).read_bytes(), Provisions)

    def load_set(reference: SetReference) -> SetContents:
        sequences = read_shared_set(task.sets[str(reference.id)])
        return SetContents(sequences, provisions.origins.get(reference.id or 0), reference.checksum)

    output = None
    if destination := provisions.destination:
        path = Path(destination.path)
        output = Output(destination.format, path, partial(write_output, path, inputs=destination.protected))
    copies = {library: Path("..", name) for library, name in provisions.libraries.items()}
    inputs = open_inputs(references, Sources(load_set, provisions.history, copies), output)
    kind = task.algorithm
    result = run_analysis(kind, options_of(kind).parse(task.parameters), inputs, Context(threads, reporter))
    return pack_result(kind, result), part_of(kind, "export").headline(result)


@kept_warm
def _prepare() -> None:
    prepare_type(Provisions)
