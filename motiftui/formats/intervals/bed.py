"""Reading BED and narrowPeak, with the headers and separators that people and spreadsheets add."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from motiftui.formats.text import normalise_text, read_text
from motiftui.model.errors import InputError

LARGEST_FILE = 500_000_000
MOST_INTERVALS = 5_000_000

_NARROW_PEAK = ("chromosome", "start", "end", "name", "score", "strand", "signal", "p", "q", "summit")
_PEAK_COLUMNS = {column: index for index, column in enumerate(_NARROW_PEAK)}
_BED_COLUMNS = dict(islice(_PEAK_COLUMNS.items(), 6))
_HEADINGS = {
    "chromosome": "chr chrom chromosome seqname seqnames seqid sequence contig",
    "start": "start chromstart",
    "end": "end chromend stop",
    "name": "name id peakid peakname",
    "score": "score log10pvalue",
    "strand": "strand",
    "signal": "signal signalvalue foldenrichment",
    "summit": "peak summit",
    "absolute summit": "abssummit",  # MACS's table, which counts from 1
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}
_SUMMARY_ROW = re.compile(r'(?i)"?((grand |sub)?totals?|sum|average|mean):?"?($|[\s,;|])')  # a spreadsheet's
_LONGEST_PREAMBLE = 20  # lines of title, besides comments


class Interval(NamedTuple):
    chromosome: str
    start: int  # 0-based
    end: int  # exclusive
    name: str = ""
    score: float | None = None
    strand: int = 1
    signal: float | None = None
    summit: int | None = None  # on the chromosome


def read_intervals(path: Path | str) -> list[Interval]:
    intervals = list(islice(parse_intervals(read_text(path, LARGEST_FILE), str(path)), MOST_INTERVALS + 1))
    if len(intervals) > MOST_INTERVALS:
        raise InputError(f"{path} has too many intervals: the limit is {MOST_INTERVALS:,}.")
    return intervals


def parse_intervals(text: str, source: str = "The text") -> Iterator[Interval]:
    columns: dict[str, int] = {}
    titles: list[tuple[int, str]] = []
    started = False
    for number, line in enumerate(normalise_text(text, source).split("\n"), 1):
        line = line.strip()
        if not line.strip(',;"\t ') or re.match(r'"?(track|browser)\s+[^\d\s]', line):
            continue
        if started and _SUMMARY_ROW.match(line):
            continue
        cells = _split_cells(line)
        comment = cells[0].startswith("#")
        if comment or not any(cell.isdigit() for cell in cells):
            if named := _parse_heading(cells):
                columns = named
                continue
            if comment:
                continue
        try:
            yield _parse_interval(cells, columns or _infer_columns(cells))
            started = True
        except ValueError as error:
            # Before the first interval, a line is a title unless it looks like a damaged one.
            numeric_cells = sum(cell.lstrip("-")[:1].isdigit() for cell in cells[1:3])
            damaged = numeric_cells == 2 or ("\t" in line and any(map(str.isdigit, cells[1:3])))
            titles.append((number, line))
            if started or damaged:
                raise InputError(f"{source}, line {number}: {error}, in {line[:60]!r}.") from None
            if len(titles) > _LONGEST_PREAMBLE:
                break
    if titles and not started:
        number, line = titles[0]
        raise InputError(
            f"{source} is not BED: line {number} should be a chromosome, start and end, not {line[:60]!r}."
        )


def _split_cells(line: str) -> list[str]:
    separator = "\t" if "\t" in line else next((each for each in ";,|" if line.count(each) >= 2), None)
    words = line.split()
    if separator != "\t" and (separator is None or (len(words) > 2 and words[1].isdigit())):
        return [word.strip('"') for word in words]
    if '"' in line and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(separator)
    if len(cells) > 2 and not (" " in cells[0].strip() and words[1].isdigit()):
        return [cell.strip() for cell in cells]
    return words  # spaces, with a stray tab


def _parse_heading(cells: list[str]) -> dict[str, int]:
    """From a header that names at least the first three columns. Empty for any other line."""
    headings = [re.sub(r"[^a-z0-9]", "", cell.lower()) for cell in cells if cell != "#"]
    named = {_COLUMN_OF[heading]: index for index, heading in reversed([*enumerate(headings)]) if heading in _COLUMN_OF}
    return named if {"chromosome", "start", "end"} <= named.keys() else {}


def _infer_columns(cells: list[str]) -> dict[str, int]:
    used = len(cells) - next((index for index, cell in enumerate(reversed(cells)) if cell), 0)
    # Past the sixth column, only narrowPeak and broadPeak are known. BED9 has positions and a colour there.
    peaks = used in (9, 10) and cells[5] in ".+-*" and cells[6] != cells[1] and cells[8].count(",") < 2
    return _PEAK_COLUMNS if peaks else _BED_COLUMNS


def _parse_interval(cells: list[str], columns: dict[str, int]) -> Interval:
    row = {column: cells[index] for column, index in columns.items() if index < len(cells)}
    if not (row.get("chromosome") and "start" in row and "end" in row):
        raise ValueError("expected a chromosome, a start and an end")
    start, end = _parse_position(row["start"]), _parse_position(row["end"])
    summit = None
    if "absolute summit" in row:
        start, summit = max(start - 1, 0), _parse_position(row["absolute summit"]) - 1
    elif (offset := _parse_number(row.get("summit", ""))) is not None and offset.is_integer():
        if 0 <= offset <= end - start:
            summit = start + int(offset)
        elif start <= offset <= end:  # a position on the chromosome, not an offset
            summit = int(offset)
    if end < start:
        raise ValueError("the end comes before the start")
    name = "_".join(row.get("name", "").split())
    strand = -1 if row.get("strand") in ("-", "-1", "\N{MINUS SIGN}", "\N{EN DASH}") else 1
    score, signal = _parse_number(row.get("score", "")), _parse_number(row.get("signal", ""))
    return Interval(row["chromosome"], start, end, "" if name == "." else name, score, strand, signal, summit)


def _parse_position(cell: str) -> int:
    if cell.isdecimal() and len(cell) < 13:
        return int(cell)
    if re.fullmatch(r"\d{1,3}(,\d{3}){1,3}", cell):
        return int(cell.replace(",", ""))
    # R writes 100000 as 1e+05, exactly. A spreadsheet's 1.23E+06 has lost digits, and 1.000 may be a thousand.
    if re.fullmatch(r"\d{1,12}\.00?|\d(\.\d+)?e\+(0?\d|1[01])", cell) and float(cell).is_integer():
        return int(float(cell))
    raise ValueError(f"a position must be a whole number from 0 up, written in full, not {cell[:20]!r}")


def _parse_number(cell: str) -> float | None:
    grouped = re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d*)?", cell) if "," in cell else None
    try:
        value = float(cell.replace(",", "" if grouped else "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


class ChromosomeNames:
    """Finds a chromosome under the other conventions for its name: 1 for chr1, and MT for chrM."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = dict.fromkeys(names)
        self._loose = {self._normalise(name): name for name in reversed(self._exact)}

    def find(self, name: str) -> str | None:
        return name if name in self._exact else self._loose.get(self._normalise(name))

    @staticmethod
    def _normalise(name: str) -> str:
        key = name.rstrip("|").rpartition("|")[2].lower().removeprefix("chr")  # NCBI's gi|1|ref|NC_1.2| is NC_1.2
        return "m" if key == "mt" else key
