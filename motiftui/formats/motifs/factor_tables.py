"""The tables in which a collection says which factor each of its matrices is of."""

from collections.abc import Sequence
from dataclasses import replace

from motiftui.formats.motifs.entry import content_lines
from motiftui.formats.spreadsheets import simplify_heading, split_rows
from motiftui.formats.text import normalise_text, read_text
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif

LARGEST_FILE = 1_000_000_000

# In CIS-BP's TF_Information.txt and RBP_Information.txt, and in ATtRACT_db.txt.
_ID_COLUMNS = ("motifid", "matrixid", "id")
_NAME_COLUMNS = ("tfname", "rbpname", "genename", "name")
_FAMILY_COLUMNS = ("familyname", "family")


def name_from_table(motifs: Sequence[Motif], file: str) -> list[Motif]:
    """Where several factors share a motif, the first names it. CIS-BP marks with D those that it was measured for."""
    by_id: dict[str, dict[str, str]] = {}
    for row in sorted(_read_rows(file), key=lambda row: _find_cell(row, ("tfstatus", "rbpstatus")) != "D"):
        if _find_cell(row, _NAME_COLUMNS):
            by_id.setdefault(_find_cell(row, _ID_COLUMNS), row)
    if not any(motif.id in by_id for motif in motifs):
        raise InputError(
            f"{file} names none of the motifs: it needs a Name column, and an ID column with ids such as {motifs[0].id}"
        )
    return [
        replace(motif, name=_find_cell(found, _NAME_COLUMNS), family=_find_cell(found, _FAMILY_COLUMNS))
        if (found := by_id.get(motif.id))
        else motif
        for motif in motifs
    ]


def _read_rows(file: str) -> list[dict[str, str]]:
    """Those below the first line that has the heading of an id."""
    lines = normalise_text(read_text(file, LARGEST_FILE), file).split("\n")
    rows = iter(split_rows([line for line in lines if content_lines(line)], file))
    for row in rows:
        headings = list(map(simplify_heading, row))
        if any(heading in _ID_COLUMNS for heading in headings):
            return [dict(zip(headings, below, strict=False)) for below in rows]
    return []


def _find_cell(row: dict[str, str], columns: Sequence[str]) -> str:
    return next((text for column in columns if (text := row.get(column, "")) not in ("", "N/A")), "")
