"""Motif files of an analysis that makes motifs."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from motiftui.formats.motifs.registry import MOTIF_WRITERS
from motiftui.formats.writing.writer import Writer
from motiftui.model.motif import Motif

Result = TypeVar("Result")


def make_motif_writers(choose: Callable[[Result], Sequence[Motif]]) -> dict[str, Writer[Result]]:
    """One for each format, of the motifs that `choose` takes from a result."""

    def adapt(writer: Writer[Sequence[Motif]]) -> Writer[Result]:
        return Writer(writer.description, lambda result: writer.write(choose(result)))

    return {name: adapt(writer) for name, writer in MOTIF_WRITERS.items()}
