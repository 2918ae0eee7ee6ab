"""An analysis, in a worker."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from motiftui.analyses.inputs import Output, PastMotif, SetContents
from motiftui.analyses.references import References, SetReference, Sources, open_inputs
from motiftui.analyses.registry import options_of, part_of
from motiftui.analyses.running import pack_result, run_analysis
from motiftui.formats.storage.values import pack_values, prepare_type, unpack_values
from motiftui.formats.writing.files import write_output
from motiftui.formats.writing.folders import write_folder
from motiftui.model.errors import InputError
from motiftui.model.sets.history import Step
from motiftui.model.sets.records import Origin
from motiftui.runtime.context import Context, Reporter
from motiftui.runtime.warmth import kept_warm
from motiftui.workers.directory import Task, read_shared_set
from motiftui.workers.engine.identity import current_umask
from motiftui.workers.files import read_within
from motiftui.workers.permits import NOT_PERMITTED, is_permitted

REFERENCES, PROVISIONS = "references", "provisions"  # files in its directory


@dataclass(frozen=True)
class Destination:
    """A file for the worker to write."""

    format: str
    path: str  # absolute
    protected: list[str]  # files that it may not replace
    umask: int = field(default_factory=current_umask)  # of whoever asked for it


@dataclass(frozen=True, eq=False)
class Provisions:
    """What the project adds, as the job starts, to the references that it keeps."""

    origins: dict[int, list[Origin]] = field(default_factory=dict)  # by set id
    history: list[PastMotif] = field(default_factory=list)
    libraries: dict[str, str] = field(default_factory=dict)  # their copies, beside the sets
    destination: Destination | None = None
    permit: str = ""  # its name, beside the sets
    set_histories: dict[int, tuple[Step, ...]] = field(default_factory=dict)


def request_to_permit(references: References, packed: bytes, destination: Destination | None) -> bytes | None:
    """None where it uses no file outside the project. `packed` are the references."""
    return packed + pack_values(destination) if destination or references.files() else None


def analyse(task: Task, threads: int, reporter: Reporter) -> tuple[bytes, str]:
    """The packed result, and its headline. The current folder is the job's."""
    _prepare()
    packed = read_within(Path(REFERENCES))
    references = unpack_values(packed, References)
    provisions = unpack_values(read_within(Path(PROVISIONS)), Provisions)
    request = request_to_permit(references, packed, provisions.destination)
    if request and not is_permitted(Path("..", provisions.permit), request):
        raise InputError(NOT_PERMITTED)

    def load_set(reference: SetReference) -> SetContents:
        sequences = read_shared_set(task.sets[str(reference.id)])
        id = reference.id or 0
        return SetContents(sequences, provisions.origins.get(id), reference.checksum, provisions.set_histories[id])

    output = None
    if destination := provisions.destination:
        writers = (partial(_write, destination, each) for each in (write_output, write_folder))
        output = Output(destination.format, Path(destination.path), *writers)
    copies = {library: Path("..", name) for library, name in provisions.libraries.items()}
    kind = task.algorithm
    options = options_of(kind).parse(task.parameters)
    inputs = open_inputs(references, Sources(load_set, provisions.history, copies), output, options.counts_groups)
    result = run_analysis(kind, options, inputs, Context(threads, reporter))
    return pack_result(kind, result), part_of(kind, "export").headline(result)


def _write(destination: Destination, write: Callable[[Path, Any, list[str]], None], content: Any) -> None:
    own = os.umask(destination.umask)
    try:
        write(Path(destination.path), content, destination.protected)
    finally:
        os.umask(own)


@kept_warm
def _prepare() -> None:
    prepare_type(Provisions)
