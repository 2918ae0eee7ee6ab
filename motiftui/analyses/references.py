"""An analysis's inputs as a project keeps them and a worker is sent them.

Motifs of runs and files are copied in, so that they outlast their source. Sets, libraries and large files are named.
Projects store these under the names of their fields, so none may be renamed, and a new one needs a default.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from motiftui.analyses.inputs import InputRun, Inputs, InputSet, Output, PastMotif, SetContents
from motiftui.datasets.groups.records import group_records
from motiftui.datasets.reading import ReadOptions, read_set
from motiftui.formats.motifs.references import load_motifs
from motiftui.formats.storage.checksum import checksum
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sites import Sites


@dataclass(frozen=True, eq=False)
class MotifReference:
    motifs: list[LabelledMotif] = field(default_factory=list)
    library: str | None = None  # such as jaspar:plants, in place of the motifs
    model: dict[str, NDArray[Any]] = field(default_factory=dict)  # of a whole run that has one, where it is wanted


@dataclass(frozen=True)
class SetReference:
    name: str
    id: int | None = None  # of a set in the project
    checksum: str = ""
    path: str | None = None  # of a file that is not
    reading: dict[str, Any] = field(default_factory=dict)  # the genome and the like, should that file hold peaks
    options: dict[str, Any] = field(default_factory=dict)  # how the analysis itself asks for that file to be read


@dataclass(frozen=True, eq=False)
class RunReference:
    id: int
    algorithm: str
    motifs: list[LabelledMotif]
    searched: SetReference
    truth: Sites | None
    model: dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class References:
    """Each under the name of its option."""

    motifs: dict[str, list[MotifReference]] = field(default_factory=dict)
    sets: dict[str, list[SetReference]] = field(default_factory=dict)
    runs: dict[str, RunReference] = field(default_factory=dict)
    paths: dict[str, str] = field(default_factory=dict)

    def all_sets(self) -> Iterator[SetReference]:
        yield from (each for references in self.sets.values() for each in references)
        yield from (run.searched for run in self.runs.values())

    def files(self) -> list[str]:
        """That are still to be read."""
        return [*self.paths.values(), *(each.path for each in self.all_sets() if each.path)]

    def libraries(self) -> set[str]:
        return {each.library for references in self.motifs.values() for each in references if each.library}


@dataclass(frozen=True, eq=False)
class Sources:
    """Where the things that are only named can be had."""

    load_set: Callable[[SetReference], SetContents]
    history: list[PastMotif] = field(default_factory=list)
    library_copies: dict[str, Path] = field(default_factory=dict)


def open_inputs(references: References, sources: Sources, output: Output | None, counts_groups: bool) -> Inputs:
    def open_set(reference: SetReference) -> InputSet:
        if reference.path:
            return InputSet(reference.name, partial(read_set_file, reference, counts_groups), path=Path(reference.path))
        return InputSet(reference.name, partial(sources.load_set, reference), id=reference.id)

    def open_motifs(reference: MotifReference) -> list[LabelledMotif]:
        if reference.library:
            return load_motifs(reference.library, copy=sources.library_copies.get(reference.library))
        return reference.motifs

    def open_run(run: RunReference) -> InputRun:
        searched = run.searched
        return InputRun(run.id, run.algorithm, run.motifs, open_set(searched), run.truth, run.model, searched.checksum)

    return Inputs(
        {name: [each for part in parts for each in open_motifs(part)] for name, parts in references.motifs.items()},
        {name: list(map(open_set, parts)) for name, parts in references.sets.items()},
        {name: open_run(run) for name, run in references.runs.items()},
        {name: Path(path) for name, path in references.paths.items()},
        sources.history,
        output,
        {name: parts[0].model for name, parts in references.motifs.items() if parts and parts[0].model},
    )


def read_set_file(reference: SetReference, grouped: bool = False) -> SetContents:
    """If `grouped`, sequences that overlap in the genome are related, as after an import."""
    options, fallback = ReadOptions.parse(reference.options), ReadOptions.parse(reference.reading)
    records = read_set(Path(reference.path or ""), options, fallback)
    if grouped and records.origins:  # without those, the letters tell all, and are read when they are needed
        records = group_records(records)
    return SetContents(records.encoded(), records.origins, checksum(records), records.history, tuple(records.notes))
