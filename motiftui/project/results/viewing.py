"""One sequence of an analysed set, for the app to show: from the project, or from a file that was not imported."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.inputs import InputSet
from motiftui.analyses.references import SetReference, read_set_file
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.records import Origin
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.sets import Sets


@dataclass(frozen=True, eq=False)
class ViewedSequence:
    index: int
    name: str
    length: int
    origin: Origin | None
    read: Callable[[int, int], str]  # its letters from a start to an end


@dataclass(frozen=True, eq=False)
class StoredSequences:
    sets: Sets
    info: SetInfo

    @cached_property
    def _lengths(self) -> NDArray[np.int64]:
        return self.sets.lengths(self.info)

    def view(self, index: int) -> ViewedSequence:
        def read(start: int, end: int) -> str:
            return "".join(self.sets.subsequences(self.info, [(index, start, end)]))

        name, origins = "".join(self.sets.names(self.info, [index])), self.sets.origins(self.info, [index])
        return ViewedSequence(index, name, int(self._lengths[index]), origins[0] if origins else None, read)


@dataclass(frozen=True)
class SequenceRequest:
    set: SetReference  # of a file
    index: int
    name: str
    analysed: float  # when, in seconds since the epoch


@dataclass(frozen=True, eq=False)
class FileSequence:
    letters: NDArray[np.uint8]  # ASCII
    origins: list[Origin]  # its own, if it has one

    def view(self, request: SequenceRequest) -> ViewedSequence:
        def read(start: int, end: int) -> str:
            return self.letters[start:end].tobytes().decode("ascii", "replace")

        return ViewedSequence(request.index, request.name, len(self.letters), next(iter(self.origins), None), read)


def read_requested_sequence(request: SequenceRequest) -> FileSequence:
    """As a scan reads it, so that a genome is streamed. This loads the engine, so the app leaves it to a command."""
    from motiftui.analyses.scan.sources import open_source

    path = Path(request.set.path or "")
    changed = InputError(f"{path} has changed since the analysis, so its sites may have moved. Run the analysis again.")
    with suppress(OSError):  # reading it says why
        if os.path.getmtime(path) > request.analysed:
            raise changed
    target = InputSet(request.set.name, partial(read_set_file, request.set), path)
    source, origins = open_source(target), []
    if isinstance(source, SequenceSet):
        is_there = request.index < len(source) and source.names[request.index] == request.name
        pieces = [source.subset(np.array([request.index]))] if is_there else []
        origins = (target.origins or [])[request.index : request.index + 1]
    else:
        pieces = []
        for name, offset, piece in source:
            if pieces and not offset:
                break
            if name == request.name:
                pieces.append(piece)
    if not pieces:
        raise changed
    letters = b"".join(piece.codes.tobytes().translate(piece.alphabet.decoding()) for piece in pieces)
    return FileSequence(np.frombuffer(letters, np.uint8), origins)
