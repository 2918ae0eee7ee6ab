"""Telling, from the first rows of a table of intervals, its dialect and which column is which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from statistics import median_high

from motiftui.formats.intervals.dialects import (
    BED,
    BROAD_PEAK,
    GEM,
    HEADED_DIALECTS,
    PICARD,
    UNHEADED_DIALECTS,
    Dialect,
    Row,
)
from motiftui.formats.spreadsheets import simplify_heading

# As in chr1:100-200, chr1:100..200 or chr1_100_200.
LOCUS = re.compile(r"(\S+?)[:_.-]([\d,]+)(?:[-_.:\u2013]|\.\.)([\d,]+)(?:[:(]([-+*.])\)?)?")
SAM_HEADER = re.compile(r"\s*@(HD|SQ|RG|PG|CO)\t")  # as above Picard's intervals

_HEADINGS = {
    "chromosome": "chr chrom chromosome seqname seqnames seqid sequence contig",
    "start": "start chromstart",
    "end": "end chromend stop",
    "name": "name id peakid peakname geneid",
    "strand": "strand",
    "width": "width length",
    "attributes": "attributes",
}
_BED_SUFFIXES = {".bed", ".narrowpeak", ".broadpeak", ".gappedpeak", ".bedgraph"}


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    headings: list[str]  # one for each column
    roles: dict[str, int]  # the column of each of _HEADINGS that is there, or a "locus" or "point" for the first three

    def find(self, heading: str) -> int | None:
        simple = list(map(simplify_heading, self.headings))
        return simple.index(simplify_heading(heading)) if simplify_heading(heading) in simple else None


def has_bed_suffix(source: str) -> bool:
    return not _BED_SUFFIXES.isdisjoint(map(str.lower, PurePath(source).suffixes[-2:]))


def names_places(cells: Row) -> bool:
    """Whether a row is a header that says where the chromosome, start and end are."""
    return {"chromosome", "start", "end"} <= _assign_roles(cells).keys() or _is_picard(cells) or _is_gem(cells)


def _is_picard(heading: Row) -> bool:
    return bool(SAM_HEADER.match(f"{heading[0]}\t"))


def _is_gem(heading: Row) -> bool:
    return heading[0].lower() == "position" and any(cell.lower().endswith("ipvsemp") for cell in heading)


def detect_layout(heading: Row | None, rows: Sequence[Row], source: str) -> Layout:
    """`heading` is the last line above the rows that names their places, or else the line just above them."""
    if heading and _is_picard(heading):
        return Layout(PICARD, _number_unheaded(list(PICARD.columns), rows), _assign_roles(PICARD.columns))
    if heading and _is_gem(heading):  # its Strand is that of a motif match, not of the peak
        return Layout(GEM, _number_unheaded(list(heading), rows), {"point": 0})
    if heading and names_places(heading):
        headings = _with_row_names(heading, rows)
        return _detect_headed(headings, _assign_roles(headings), rows, heading[0][:1] == "#" or has_bed_suffix(source))
    if (locus := _find_locus(heading, rows)) is not None:
        headings = _with_row_names(heading, rows) if heading else []
        roles = {role: column for role, column in _assign_roles(headings).items() if role in ("name", "strand")}
        return _detect_headed(headings, {**roles, "locus": locus}, rows, False)
    # R writes V1, V2 and so on above a BED file that it has read, and may put row names before it.
    has_row_names = bool(heading and "V1" in heading[:2] and _with_row_names(heading, rows)[0] == "")
    usual_width = median_high(map(len, rows))  # a row that is cut short does not change the dialect
    row_names = [""] if has_row_names else []
    cells = [row[len(row_names) :] for row in rows if len(row) >= usual_width]
    dialect = next(each for each in UNHEADED_DIALECTS if each is BED or each.matches_rows(cells))
    if dialect.name == "narrowPeak" and ".broadpeak" in source.lower():  # its tenth column is some tool's addition
        dialect = BROAD_PEAK
    headings = [*row_names, *dialect.columns][: max(*map(len, rows), 3)]
    return Layout(dialect, _number_unheaded(headings, rows), _assign_roles(headings))


def _detect_headed(headings: list[str], roles: dict[str, int], rows: Sequence[Row], is_bed: bool) -> Layout:
    simple = " ".join(filter(None, map(simplify_heading, headings)))
    dialect = next(each for each in HEADED_DIALECTS if re.search(each.headings, simple))
    if (origin := _deduce_origin(roles, rows)) is not None:
        dialect = replace(dialect, origin=origin)
    elif dialect.origin is None and is_bed:
        dialect = replace(dialect, name="BED", origin=0)
    return Layout(dialect, _number_unheaded([heading.lstrip("# ") for heading in headings], rows), roles)


def _deduce_origin(roles: dict[str, int], rows: Sequence[Row]) -> int | None:
    """A start of 0 shows it, and so does a column of widths. Genome browsers, which count from 1, write 1,001."""
    if "locus" in roles:
        return 1 if any("," in "".join(row[roles["locus"] :][:1]) for row in rows) else None
    if any(row[roles["start"] : roles["start"] + 1] == ["0"] for row in rows):
        return 0
    try:
        extras = {int(row[roles["width"]]) - int(row[roles["end"]]) + int(row[roles["start"]]) for row in rows}
    except (LookupError, ValueError):
        return None
    return extras.pop() if extras in ({0}, {1}) else None


def _assign_roles(headings: Row) -> dict[str, int]:
    # HOMER puts its command line in the first heading.
    simple = [simplify_heading(heading.partition("(cmd")[0]) for heading in headings]
    found = {
        role: [simple.index(each) for each in names.split() if each in simple] for role, names in _HEADINGS.items()
    }
    return {role: columns[0] for role, columns in found.items() if columns}


def _with_row_names(heading: Row, rows: Sequence[Row]) -> list[str]:
    """R's `write.table` gives its row names no heading, which puts every other one over the wrong column."""
    headings = [cell for cell in heading if cell != "#"]
    if max(map(len, rows)) != len(headings) + 1 or heading[0].startswith("#"):
        return headings
    roles = _assign_roles(headings)
    places = [roles[role] + 1 for role in ("start", "end") if role in roles]
    shifted_fits = all(len(row) > column and row[column][:1].isdigit() for row in rows for column in places)
    return ["", *headings] if shifted_fits else headings


def _number_unheaded(headings: list[str], rows: Sequence[Row]) -> list[str]:
    padded = headings + [""] * (max(map(len, rows)) - len(headings))
    return [heading or f"column {number}" for number, heading in enumerate(padded, 1)]


def _find_locus(heading: Row | None, rows: Sequence[Row]) -> int | None:
    """The first or second column, if it holds whole places and the rows are not BED or SAF."""
    first = rows[0]
    is_saf = len(first) >= 5 and first[2].isdecimal() and first[3].isdecimal() and first[4] in ("+", "-", ".")
    is_bed = len(first) >= 3 and first[1].isdecimal() and first[2].isdecimal() and not heading
    if is_saf or is_bed:
        return None
    return next((column for column, cell in enumerate(first[:2]) if LOCUS.fullmatch(cell)), None)
