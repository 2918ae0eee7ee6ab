"""The parts of a MOTIFS argument that need no project: files and libraries."""

import os
from pathlib import Path

from motiftui.formats.motifs.libraries import check_known_motifs, is_library, library_names, load_library
from motiftui.formats.motifs.readers import read_motifs
from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import InputError
from motiftui.model.labelled import LabelledMotif

_SMALLEST_COLLECTION = 50  # a file of fewer motifs is the user's own finding, to be tried on whatever they choose


def names_file(reference: str) -> bool:
    return os.path.exists(os.path.expanduser(reference)) and not os.path.isdir(os.path.expanduser(reference))


def load_motifs(reference: str, alphabet: Alphabet | None = None, copy: Path | None = None) -> list[LabelledMotif]:
    """From a file or a library, or from a `copy` of its file. A collection must suit the sequences' `alphabet`."""
    if is_library(reference) and not names_file(reference):
        library = load_library(reference, copy)
        motifs, is_collection = library.motifs, True
    elif names_file(reference) or any(mark in reference.partition(":")[0] for mark in "./"):
        motifs = read_motifs(copy or reference)
        is_collection = len(motifs) >= _SMALLEST_COLLECTION and not motifs[0].single_strand
    else:
        libraries = ", ".join(library_names())
        raise InputError(f"There is no run, file or library called {reference!r}. The libraries are: {libraries}.")
    if alphabet and is_collection:
        check_known_motifs(reference, motifs[0].alphabet, alphabet)
    return [LabelledMotif(motif.id or motif.name, motif) for motif in motifs]
