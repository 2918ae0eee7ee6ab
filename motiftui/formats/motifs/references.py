"""The parts of a MOTIFS argument that need no project: files and libraries."""

from dataclasses import replace
from pathlib import Path

from motiftui.formats.motifs.libraries import is_library, library_names, load_library
from motiftui.formats.motifs.readers import read_motifs
from motiftui.formats.text import names_file
from motiftui.model.errors import InputError
from motiftui.model.names.labelled import LabelledMotif

_SMALLEST_COLLECTION = 50  # a file of fewer motifs is the user's own finding, to be tried on whatever they choose


def load_motifs(reference: str, copy: Path | None = None) -> list[LabelledMotif]:
    """From a file or a library, or from a `copy` of its file."""
    if is_library(reference) and not names_file(reference):
        motifs = load_library(reference, copy).motifs
    elif names_file(reference) or any(mark in reference.partition(":")[0] for mark in "./"):
        motifs = read_motifs(copy or reference)
        if len(motifs) >= _SMALLEST_COLLECTION and not motifs[0].single_strand:
            motifs = [replace(motif, collection=Path(reference).name) for motif in motifs]
    else:
        libraries = ", ".join(library_names())
        raise InputError(f"There is no run, file or library called {reference!r}. The libraries are: {libraries}.")
    return [LabelledMotif(motif.id or motif.name, motif) for motif in motifs]
