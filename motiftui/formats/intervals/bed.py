"""Reading BED and every other table of intervals, with the titles and separators that people and spreadsheets add."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from motiftui.formats.intervals.dialects import Dialect, Row
from motiftui.formats.intervals.layout import LOCUS, Layout, detect_layout, names_places
from motiftui.formats.spreadsheets import SUMMARY_ROW, find_column, is_numeric
from motiftui.formats.text import normalise_text, read_text
from motiftui.model.errors import InputError

LARGEST_FILE = 500_000_000
MOST_INTERVALS = 5_000_000

_LONGEST_PREAMBLE = 20  # lines of title, besides comments
_SAMPLE_ROWS = 200  # by which the dialect is told
_BROWSER_LINE = re.compile(r'"?(track|browser)\s+[^\d\s]')
_BROWSER_REGION = re.compile(r"[^\s,;]+:\d{1,3}(,\d{3})*\D{1,2}\d{1,3}(,\d{3})+(?=\s|$)")  # its commas part no cells
_GFF_NAME = re.compile(r'(?:^|;) *(?:Name|ID|gene_id)[= ]"?([^;"]+)')


class Interval(NamedTuple):
    chromosome: str
    start: int  # 0-based
    end: int  # exclusive
    name: str = ""
    strand: int = 1
    summit: int | None = None  # on the chromosome, 0-based


@dataclass(frozen=True)
class IntervalTable:
    intervals: list[Interval]
    dialect: Dialect | None = None  # None for a file with no rows. Its origin is None where 0 was assumed.
    ranks: dict[str, list[str]] | None = None  # the cells of the columns that rank it, the first before the others
    measures: dict[str, list[str]] | None = None  # where the dialect has none of those, every column of numbers
    stranded: bool = False


def read_intervals(path: Path | str, origin: int | None = None, rank_by: str | None = None) -> IntervalTable:
    return parse_intervals(read_text(path, LARGEST_FILE), str(path), origin, rank_by)


def parse_intervals(
    text: str, source: str = "The text", origin: int | None = None, rank_by: str | None = None
) -> IntervalTable:
    """`origin` and `rank_by` override the dialect's."""
    lines = _read_lines(normalise_text(text, source).partition("\n##FASTA")[0])
    heading, first = _skip_preamble(lines, source)
    if first is None:
        return IntervalTable([])
    rows = (row for row in chain([first], lines) if _is_data(row[1], row[2]))
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not sample:
        return IntervalTable([])
    layout = detect_layout(heading, [cells for _, _, cells in sample], source)
    if origin is not None:
        layout = replace(layout, dialect=replace(layout.dialect, origin=origin))
    ranks = [find_column(layout.headings, rank_by, "rank_by")] if rank_by else _find_ranks(layout)
    kept: dict[int, list[str]] = {column: [] for column in ranks or _find_measures(layout, sample)}
    summit = layout.dialect.summit
    summit_columns = [column for column in map(layout.find, summit.columns if summit else ()) if column is not None]
    intervals, strands = [], set()
    for number, line, cells in chain(sample, rows):
        cells += [""] * (len(layout.headings) - len(cells))
        try:
            intervals.append(_parse_interval(cells, layout, summit_columns))
        except ValueError as error:
            raise InputError(f"{source}, line {number}: {error}, in {line[:60]!r}.") from None
        for column, values in kept.items():
            values.append(cells[column])
        if "strand" in layout.roles:
            strands.add(cells[layout.roles["strand"]])
        if len(intervals) > MOST_INTERVALS:
            raise InputError(f"{source} has too many intervals: the limit is {MOST_INTERVALS:,}.")
    columns = {layout.headings[column]: values for column, values in kept.items()}
    stranded = "+" in strands or any(each.strand < 0 for each in intervals)
    return IntervalTable(intervals, layout.dialect, columns if ranks else None, None if ranks else columns, stranded)


def _read_lines(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """The number, text and cells of each line that holds anything."""
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if line.strip(',;"\t ') and not _BROWSER_LINE.match(line):
            cells = _split_cells(line)
            while len(cells) > 1 and not cells[-1]:
                cells.pop()
            yield number, line, cells


def _skip_preamble(
    lines: Iterator[tuple[int, str, list[str]]], source: str
) -> tuple[Row | None, tuple[int, str, list[str]] | None]:
    """The heading, if any, and the first row. A line is a title unless it looks like a row, if only a damaged one."""
    heading: Row | None = None
    titles: list[tuple[int, str]] = []
    for number, line, cells in lines:
        is_comment, is_headed = cells[0].startswith("#"), bool(heading and names_places(heading))
        if names_places(cells):
            heading = cells
        elif is_comment:
            continue
        elif _looks_like_row(line, cells) or (is_headed and any(cell[:1].isdigit() for cell in cells)):
            return heading, (number, line, cells)
        else:
            heading = heading if is_headed else cells
            titles.append((number, line))
            if len(titles) > _LONGEST_PREAMBLE:
                break
    if titles and not (heading and names_places(heading)):
        number, line = titles[0]
        raise InputError(
            f"{source} is not BED: line {number} should be a chromosome, start and end, not {line[:60]!r}."
        )
    return heading, None


def _looks_like_row(line: str, cells: Row) -> bool:
    numeric = [cell.lstrip("-")[:1].isdigit() for cell in cells[:5]]
    if any(LOCUS.fullmatch(cell) and (":" in cell or cell.startswith("chr")) for cell in cells[:2]):
        return True
    if any(re.fullmatch(r"\d+[-/.]\d+[-/.]\d+", cell) for cell in cells[1:3]):  # a title's date
        return False
    if sum(numeric[1:3]) == 2 or ("\t" in line and any(map(str.isdigit, cells[1:5]))):
        return True
    return (len(cells) >= 4 and all(map(str.isdigit, cells[2:4]))) or (len(cells) >= 8 and all(numeric[3:5]))


def _is_data(line: str, cells: Row) -> bool:
    """Not a comment, a spreadsheet's total, or a heading that came with a second file."""
    if cells[0].startswith("#") or SUMMARY_ROW.match(line):
        return False
    return any(map(str.isdigit, cells)) or not names_places(cells)


def _split_cells(line: str) -> list[str]:
    separator = "\t" if "\t" in line else next((each for each in ";,|" if line.count(each) >= 2), None)
    words = line.split()
    if separator != "\t" and (not separator or (len(words) > 2 and words[1].isdigit()) or _BROWSER_REGION.match(line)):
        return [word.strip('"') for word in words]
    if '"' in line and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(separator)
    if len(words) > 2 and words[1].isdigit() and (len(cells) <= 2 or " " in cells[0].strip()):
        return words  # spaces, with a stray tab
    return [cell.strip() for cell in cells]


def _find_ranks(layout: Layout) -> list[int]:
    return [column for name in layout.dialect.ranks if (column := layout.find(name)) is not None]


def _find_measures(layout: Layout, sample: list[tuple[int, str, list[str]]]) -> list[int]:
    summit = layout.dialect.summit
    taken = {*layout.roles.values(), *map(layout.find, summit.columns if summit else ())}
    if layout.headings[0] == "column 1":  # row names
        taken.add(0)
    others = [column for column in range(len(layout.headings)) if column not in taken]
    return [column for column in others if is_numeric(["".join(row[2][column : column + 1]) for row in sample])]


def _parse_interval(cells: Row, layout: Layout, summit_columns: list[int]) -> Interval:
    dialect, row = layout.dialect, {role: cells[column] for role, column in layout.roles.items()}
    if locus := LOCUS.fullmatch(row.get("locus", "")):
        row = {"chromosome": locus[1], "start": locus[2], "end": locus[3], "strand": locus[4], **row}
    elif "point" in row:
        chromosome, _, position = row["point"].rpartition(":")
        row = {"chromosome": chromosome, "start": position, "end": str(_parse_position(position) + 1)}
    if not (row.get("chromosome") and row.get("start") and row.get("end")):
        raise ValueError("expected a chromosome, a start and an end")
    start, end = _parse_position(row["start"]), _parse_position(row["end"])
    if end < start:
        raise ValueError("the end comes before the start")
    start = max(start - (dialect.origin or 0), 0)
    if dialect.in_bins and (end - start) % 10 == 9:
        end += 1
    summit = None
    if summit_columns:
        summit = _parse_summit(" ".join(cells[column] for column in summit_columns), dialect, start, end)
    name = row.get("name", "")
    if named := _GFF_NAME.search(row.get("attributes", "")):
        name = unquote(named[1])
    name = "" if name == "." else "_".join(name.split())
    return Interval(row["chromosome"], start, end, name, -1 if row.get("strand") in dialect.minus else 1, summit)


def _parse_summit(text: str, dialect: Dialect, start: int, end: int) -> int | None:
    """None where there is none within the peak; narrowPeak then has -1."""
    assert dialect.summit
    form = dialect.summit.form
    try:
        numbers = list(map(_parse_position, re.split("[ -]", text.rpartition(":")[2])))
    except ValueError:
        return None
    if form == "range":
        summit = sum(numbers) // len(numbers)
    elif form == "position" or numbers[0] > end - start:  # some tables have a position where an offset belongs
        summit = numbers[0] - (dialect.origin or 0)
    elif form == "offset from 1":
        summit = start + max(numbers[0] - 1, 0)
    else:
        summit = start + numbers[0]
    return summit if start <= summit <= end else None


def _parse_position(cell: str) -> int:
    if cell.isdecimal() and len(cell) < 13:
        return int(cell)
    if re.fullmatch(r"\d{1,3}(,\d{3}){1,3}", cell):
        return int(cell.replace(",", ""))
    # R writes 100000 as 1e+05, exactly. A spreadsheet's 1.23E+06 has lost digits, and 1.000 may be a thousand.
    if re.fullmatch(r"\d{1,12}\.00?|\d(\.\d+)?e\+(0?\d|1[01])", cell) and float(cell).is_integer():
        return int(float(cell))
    raise ValueError(f"a position must be a whole number from 0 up, written in full, not {cell[:20]!r}")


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
