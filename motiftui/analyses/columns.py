"""Columns that several analyses' tables share, for `tabulate`."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from motiftui.formats.writing.documents import strand_sign
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.results.table import Kind

Column = tuple[str, str, Kind, Callable[[Any], Any]]

PVALUE: Column = ("log10_pvalue", "p-value", "log10", attrgetter("log10_pvalue"))
EVALUE: Column = ("log10_evalue", "E-value", "log10", attrgetter("log10_evalue"))
FOLD: Column = ("enrichment", "Fold", "number", attrgetter("enrichment"))
TARGETS: Column = ("target_share", "Targets", "share", attrgetter("target_share"))
CONTROLS: Column = ("control_share", "Controls", "share", attrgetter("control_share"))

MOTIF: Column = ("id", "Motif", "text", attrgetter("label"))
NAME: Column = ("name", "Name", "text", attrgetter("name"))
CONSENSUS: Column = ("consensus", "Consensus", "text", attrgetter("motif.consensus"))

QUERY: list[Column] = [
    ("motif", "Motif", "text", attrgetter("label")),
    ("motif_name", "Motif name", "text", attrgetter("name")),
]
ALIGNMENT: list[Column] = [
    ("similarity", "Similarity", "number", attrgetter("similarity")),
    ("offset", "Offset", "count", attrgetter("offset")),
    ("strand", "Strand", "text", lambda match: strand_sign(match.strand)),
]


def read_from(part: Callable[[Any], Any], *columns: Column) -> list[Column]:
    """These columns of a part of each row. They are empty where that part is None."""

    def compose(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
        return lambda row: None if (value := part(row)) is None else read(value)

    return [(key, title, kind, compose(read)) for key, title, kind, read in columns]


def by_index(motifs: Sequence[LabelledMotif]) -> Callable[[Any], LabelledMotif]:
    """Reads the motif that a row's `index` points to."""
    return lambda row: motifs[row.index]
