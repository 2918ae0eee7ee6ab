"""What the readers of tables share: rows, headings, numbers, and which way a column ranks."""

import csv
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.model.errors import InputError, ParameterError
from motiftui.units import list_some

SUMMARY_ROW = re.compile(r'(?i)"?((grand |sub)?totals?|sum|average|mean):?"?($|[\s,;|])')  # a spreadsheet's

Columns = Mapping[str, Sequence[str]]  # each one's cells, under its heading

_MISSING = {"", ".", "-", "na", "n/a", "#n/a", "nan", "null", "none", "nd"}
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_PROBABILITY = re.compile(r"pval|qval|padj|adjp|fdr|^[pq]$|^evalue")
_SAMPLE = 200  # cells, by which a column is judged


class Scores(NamedTuple):
    name: str
    values: NDArray[np.float64]  # higher is better; NaN where a cell has no number


def split_rows(lines: Sequence[str], source: str) -> list[list[str]]:
    """At tabs, semicolons or commas, whichever every line has; failing those, at spaces."""
    head = [re.sub(r'"[^"]*"', "", line) for line in lines[:20]]
    delimiter = max("\t;,", key=lambda each: sum(each in line for line in head))
    if not any(delimiter in line for line in head):
        return [[word.strip('"') for word in line.split()] for line in lines]
    try:
        return [list(map(str.strip, row)) for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]
    except csv.Error as error:
        raise InputError(f"Cannot read {source} as a table: {error}.") from error


def collect_columns(headings: Sequence[str] | None, rows: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    """A column with no heading of its own is called by its number. R gives none to its row names, which come first."""
    width = max(map(len, rows), default=0)
    titles = list(headings or ())
    if headings and all(len(row) == len(titles) + 1 and row[-1] for row in rows[:_SAMPLE]):
        titles.insert(0, "")
    columns: dict[str, list[str]] = {}
    for index in range(max(width, len(titles))):
        title = titles[index] if index < len(titles) else ""
        if not title or title in columns:
            title = f"column {index + 1}"
        columns[title] = [row[index] if index < len(row) else "" for row in rows]
    return columns


def heads_numbers(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row is a heading, by its having a word above a column of numbers."""
    below = collect_columns(None, rows[1:_SAMPLE]).values()
    return any(
        is_numeric(cells) and title.lower() not in _MISSING and not is_numeric([title])
        for title, cells in zip(rows[0], below, strict=False)
    )


def simplify_heading(heading: str) -> str:
    """Without case or punctuation, and without the X that R puts before a name such as -log10(pvalue)."""
    return re.sub(r"[^a-z0-9]", "", re.sub(r"^X\.", "", heading).lower())


def find_column(headings: Sequence[str], asked: str, option: str) -> int:
    """By its heading, or by its number from 1. "pValue" finds "-log10(pValue)" too."""
    if asked in headings:
        return headings.index(asked)
    wanted, simple = simplify_heading(asked), list(map(simplify_heading, headings))
    for candidates in (simple, [re.sub("^(10)?log10", "", each) for each in simple]):
        if wanted and wanted in candidates:
            return candidates.index(wanted)
    if asked.isdecimal() and 1 <= int(asked) <= len(headings):
        return int(asked) - 1
    raise ParameterError(option, f"there is no column {asked!r}. The columns are {list_some(headings, 30)}")


def parse_numbers(cells: Sequence[str]) -> NDArray[np.float64]:
    """NaN where there is none. Commas part thousands if every one of them could, and are otherwise decimal marks."""
    try:
        return np.array(cells, np.float64)
    except ValueError:
        comma = "" if all(_THOUSANDS.fullmatch(cell) for cell in cells if "," in cell) else "."
        return np.array([_parse_number(cell, comma) for cell in cells])


def _parse_number(cell: str, comma: str) -> float:
    cell = re.sub(r"[\s'%<>]", "", unicodedata.normalize("NFKC", cell)).replace("\N{MINUS SIGN}", "-")
    cell = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", cell)  # a spreadsheet's ways to show a negative
    if "," in cell and comma == ".":
        cell = cell.replace(".", "")  # 1.234,5
    try:
        return float(cell.replace(",", comma))
    except ValueError:
        return math.nan


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether most of the cells that are filled in hold a number."""
    filled = [cell for cell in cells[:: len(cells) // _SAMPLE + 1] if cell.lower() not in _MISSING]
    return 2 * int(np.count_nonzero(~np.isnan(parse_numbers(filled)))) > len(filled)


def is_worded(cells: Sequence[str]) -> bool:
    """Whether it holds words: neither numbers, nor only marks of a missing value."""
    return not is_numeric(cells) and any(cell.lower() not in _MISSING for cell in cells)


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether they run 1, 2, 3 and so on, in any order, as ids do."""
    return all(map(str.isdecimal, cells)) and {*map(int, cells)} in ({*range(len(cells))}, {*range(1, len(cells) + 1)})


def parse_scores(heading: str, cells: Sequence[str]) -> Scores:
    """Turned so that higher is better: a p-value or an FDR becomes its -log10, and a rank its negative."""
    values, simple = parse_numbers(cells), simplify_heading(heading)
    finite = values[np.isfinite(values)]
    if not len(finite):
        return Scores(heading, np.full(len(values), math.nan))
    values = values.clip(finite.min() - 1, finite.max() + 1)  # an infinite fold change ranks past all the others
    if simple == "rank":
        return Scores(f"-{heading}", -values)
    if not _PROBABILITY.search(simple):
        return Scores(heading, values)
    if "log" in simple:
        is_negated = heading.startswith(("-", "X.")) or finite.max() > 0
        return Scores(heading, values) if is_negated else Scores(f"-{heading}", -values)
    if finite.min() < 0 or finite.max() > (100 if simple == "fdr" else 1):  # MACS 1.4 gives its FDR in percent
        return Scores(heading, values)  # logarithms under a plain name, as in narrowPeak
    return negate_logarithms(heading, values)


def negate_logarithms(heading: str, pvalues: NDArray[np.float64]) -> Scores:
    """A p-value that was rounded to 0 counts as a tenth of the smallest other."""
    positive = pvalues > 0
    logarithms = np.log10(np.where(pvalues == 0, pvalues[positive].min(initial=1), pvalues))
    return Scores(f"-log10({heading})", (pvalues == 0) - logarithms)


def explain_unusable(scores: Scores) -> str:
    """Why they cannot rank sequences, or "" if they can."""
    known = scores.values[~np.isnan(scores.values)]
    if not len(known):
        return f"{scores.name} holds no numbers"
    if known.min() == known.max():
        return f"{scores.name} has one constant value, {known[0]:g}"
    return ""


def choose_scores(columns: Columns, asked: str | None, ignored: Sequence[str] = ()) -> Scores | str:
    """The column that is asked for, or else the only one with numbers that vary; or the reason why there is none."""
    if asked:
        heading = list(columns)[find_column(list(columns), asked, "scores")]
        scores = parse_scores(heading, columns[heading])
        if problem := explain_unusable(scores):
            raise ParameterError("scores", f"the column {problem}")
        return scores
    numeric = [
        parse_scores(heading, cells)
        for heading, cells in columns.items()
        if heading not in ignored and is_numeric(cells)
    ]
    usable = [scores for scores in numeric if not explain_unusable(scores)]
    if len(usable) == 1:
        return usable[0]
    if usable:
        names = list_some(
            [heading for heading in columns if heading not in ignored and is_numeric(columns[heading])], 8
        )
        return f"several columns hold numbers ({names}); choose one at import with --scores COLUMN"
    cause = f"the column {explain_unusable(numeric[0])}" if numeric else "no column holds numbers"
    return f"{cause}; scores come from a numeric column, which --scores COLUMN names at import"
