"""What an analysis is given for the options that name motifs, sets and runs. None of it needs a project."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from motiftui.formats.text import name_after_file
from motiftui.model.motif import Motif
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.history import Step
from motiftui.model.sets.records import Origin
from motiftui.model.sites import Sites


class SetContents(NamedTuple):
    sequences: SequenceSet
    origins: list[Origin] | None
    checksum: str
    history: tuple[Step, ...] = ()
    notes: tuple[str, ...] = ()  # what reading a file changed or left out


@dataclass(frozen=True, eq=False)
class InputSet:
    """A set or a file. It is read when first used, so an analysis may stream `path` instead."""

    name: str
    load: Callable[[], SetContents]
    path: Path | None = None  # of a file that is not in the project
    id: int | None = None  # of a set that is

    @cached_property
    def contents(self) -> SetContents:
        return self.load()

    @property
    def sequences(self) -> SequenceSet:
        return self.contents.sequences

    def gave(self, motif: LabelledMotif) -> bool:
        """Whether a run found the motif in these very sequences."""
        return bool(motif.searched) and motif.searched == self.contents.checksum

    @property
    def origins(self) -> list[Origin] | None:
        return self.contents.origins


@dataclass(frozen=True, eq=False)
class InputRun:
    id: int
    algorithm: str
    motifs: list[LabelledMotif]  # the first hundred, with their sites
    searched: InputSet
    truth: Sites | None = None  # the planted sites of that set
    model: dict[str, NDArray[Any]] = field(default_factory=dict)
    checksum: str = ""  # of the searched set, which need not be loaded for it


@dataclass(frozen=True, eq=False)
class PastMotif:
    label: str
    run_id: int
    algorithm: str
    set_name: str
    consensus: str
    letters: str
    matrix: NDArray[Any]


@dataclass(frozen=True)
class Output:
    """Where an analysis writes one of its `streamed` formats."""

    format: str
    path: Path | None  # absolute; None for standard output
    write: Callable[[Iterable[bytes]], object]  # call it once
    write_folder: Callable[[Mapping[str, Iterable[str]]], object] | None = None  # texts by their names, in its place


@dataclass(frozen=True, eq=False)
class Inputs:
    """Each under the name of its option, unless that is empty. An option of several words has them end to end."""

    motifs: dict[str, list[LabelledMotif]] = field(default_factory=dict)
    sets: dict[str, list[InputSet]] = field(default_factory=dict)
    runs: dict[str, InputRun] = field(default_factory=dict)
    paths: dict[str, Path] = field(default_factory=dict)  # absolute
    history: list[PastMotif] = field(default_factory=list)  # the motifs of all past runs, if it `reads_history`
    output: Output | None = None
    models: dict[str, dict[str, NDArray[Any]]] = field(default_factory=dict)  # of motifs, if it `reads_models`

    def plain_motifs(self, option: str = "motifs") -> list[Motif]:
        return [each.motif for each in self.motifs[option]]

    def set(self, option: str = "set") -> InputSet:
        return self.sets[option][0]

    def optional_sequences(self, option: str) -> SequenceSet | None:
        return self.set(option).sequences if option in self.sets else None


def name_sets(given: Sequence[InputSet]) -> dict[str, InputSet]:
    """A file is named as it would be if imported. Where names clash, each gets its place in the list."""
    names = [name_after_file(each.path) if each.path else each.name for each in given]
    return {
        f"{name} ({number})" if names.count(name) > 1 else name: each
        for number, (name, each) in enumerate(zip(names, given, strict=True), 1)
    }
