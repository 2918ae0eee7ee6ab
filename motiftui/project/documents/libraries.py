"""Motif libraries."""

from motiftui.formats.motifs.libraries import Library
from motiftui.formats.writing.documents import Document


def library_document(library: Library) -> Document:
    return {
        "name": library.name,
        "alphabet": library.alphabet.name,
        "motif_count": len(library.motifs),
        "source": library.source,
    }


def library_contents_document(library: Library) -> Document:
    motifs = [
        {"id": motif.id, "name": motif.name, "family": motif.family, "consensus": motif.consensus}
        for motif in library.motifs
    ]
    return library_document(library) | {"motifs": motifs}
