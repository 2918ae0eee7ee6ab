"""Sequences in a spreadsheet's table, or one on each line."""

import csv
import re

from motiftui.formats.sequences.batch import IGNORED, Batch
from motiftui.model.errors import InputError

_SEQUENCE_HEADINGS = ("seq", "sequence", "sequences")
_WRAP_WIDTHS = (50, 60, 70, 80)
_TABLE_HEADING = r'(?im)^(?=.*[\t,;])(?:.*[\t,;])? *"?(?:seq|sequences?)"? *(?:[\t,;]|$)'
_TWO_COLUMNS = r'\A\s*+(#.*\n\s*+)*+[^\t,;\n]++[\t,;] *"?[A-Za-z*-]++"?[\t,; ]*(\n|\Z)'
TABLE_SIGNATURE = f"{_TABLE_HEADING}|{_TWO_COLUMNS}"


def parse_table(text: str, source: str) -> list[Batch]:
    """As a spreadsheet saves sequences: under a heading that says so, or as the second of two columns."""
    heading = re.search(_TABLE_HEADING, text[:20_000])
    lines = [line for line in text[heading.start() if heading else 0 :].split("\n") if line.strip('\t,;" ')]
    first_row = 1 if heading else 0  # a heading may start with #, like a comment
    lines[first_row:] = [line for line in lines[first_row:] if not line.startswith("#")]
    try:
        reader = csv.reader(lines, delimiter=max("\t,;", key="".join(lines[:1]).count), skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise InputError(f"Cannot read {source} as a table: {error}. Save it as FASTA.") from error
    name, sequence = 0, 1
    if heading:
        titles = [title.lower() for title in rows.pop(0)]
        sequence = next((index for index, title in enumerate(titles) if title in _SEQUENCE_HEADINGS), 1)
        other = 1 if sequence == 0 else 0
        name = next((index for index, title in enumerate(titles) if title in ("name", "id")), other)
    for row in rows:
        if len(row) <= max(name, sequence) or (not heading and any(row[2:])):
            raise InputError(f"{source} should have a name and a sequence on each line, not {' '.join(row)[:40]!r}.")
    return [Batch([row[name].removeprefix(">") for row in rows], [row[sequence] for row in rows])]


def parse_lines(text: str, source: str) -> list[Batch]:
    """With no headers, each line is a sequence, unless the lines are one sequence that was wrapped."""
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] not in "#;"]
    if lines and lines[0].lower() in _SEQUENCE_HEADINGS:
        del lines[0]
    for line in lines:
        if len(line.split()) > 1 and not re.fullmatch(r"(\d+\s+)?([A-Za-z*-]{10}\s+)*[A-Za-z*-]+(\s+\d+)?", line):
            raise InputError(f"{source} is not in a known sequence format: it has the line {line[:40]!r}.")
    lengths = [len(line.encode().translate(None, IGNORED)) for line in lines]
    if len(lines) > 2 and len(set(lengths[:-1])) == 1 and lengths[0] in _WRAP_WIDTHS and lengths[-1] < lengths[0]:
        lines = ["".join(lines)]
    return [Batch([""] * len(lines), lines)]
