"""Sequences in a spreadsheet's table, or one on each line."""

import re
from collections.abc import Sequence

from motiftui.formats.sequences.batch import Batch
from motiftui.formats.spreadsheets import (
    SUMMARY_ROW,
    Columns,
    collect_columns,
    counts_rows,
    heads_numbers,
    is_worded,
    simplify_heading,
    split_rows,
)
from motiftui.formats.text import HEAD
from motiftui.model.errors import InputError
from motiftui.units import list_some

_SEQUENCE_HEADING = r"seq|sequences?|peptides?|sequence[ ._]?window"
_NAME_HEADINGS = ("name", "id")
_PLACE_HEADINGS = ("chr", "chrom", "chromosome", "seqnames", "start", "end", "strand", "width", "length", "position")
_WRAP_WIDTHS = (50, 60, 70, 80)
_GENE_LIST_ADVICE = "For the promoters of a list of genes, give --annotation and --genome."

TABLE_HEADING = rf'(?im)^(?=.*[\t,;])(?:.*[\t,;])? *"?(?:{_SEQUENCE_HEADING})"? *(?:[\t,;]|$)'
_TWO_COLUMNS = r'\A\s*+(#.*\n\s*+)*+[^\t,;\n]++[\t,;] *"?[A-Za-z*_-]++"?[\t,; ]*(\n|\Z)'
_LETTERS, _NUMBER = r'"?[A-Za-z*_-]{5,}+"?', r'"?-?[\d.,]++(e[-+]?\d+)?"?'
_WITH_NUMBER = rf"^([^\t,;\n]++[\t,;] *)?{_LETTERS}([\t,;] *{_NUMBER}| +-?\d+\.\d+)[\t,; ]*$"
TABLE_SIGNATURE = f"{TABLE_HEADING}|{_TWO_COLUMNS}|{_WITH_NUMBER}"  # the first one's flags hold for all


def parse_table(text: str, source: str) -> list[Batch]:
    """Sequences are under a heading that says so, or else in the column of letters; other columns may hold scores."""
    heading = re.search(TABLE_HEADING, text[:HEAD])
    lines = [line for line in text[heading.start() if heading else 0 :].split("\n") if line.strip('\t,;" ')]
    first_row = 1 if heading else 0  # a heading may start with #, like a comment
    lines[first_row:] = [line for line in lines[first_row:] if not line.startswith("#")]
    if len(lines) > 2 and SUMMARY_ROW.match(lines[-1]):
        del lines[-1]
    rows = split_rows(lines, source)
    while not heading and len(rows) > 1 and not any(rows[0][1:]) and re.search(r"\w \w|^[A-Z][a-z]", rows[0][0]):
        del rows[0]  # a title
    headings = rows.pop(0) if rows and (heading or heads_numbers(rows)) else None
    columns = collect_columns(headings, rows)
    sequence = _find_sequence_column(columns, source)
    name = _find_name_column(columns, sequence, has_headings=headings is not None)
    for row in rows:
        if len(row) <= list(columns).index(sequence):
            raise InputError(f"{source} should have a sequence on each line, not {' '.join(row)[:40]!r}.")
    names = [cell.removeprefix(">") for cell in columns[name]] if name else [""] * len(rows)
    labels = (sequence, name or "", *(title for title in columns if simplify_heading(title) in _PLACE_HEADINGS))
    if headings and next(iter(columns)) == "column 1":  # row names
        labels += ("column 1",)
    return [Batch(names, columns[sequence], columns, labels)]


def _find_sequence_column(columns: Columns, source: str) -> str:
    if headed := [title for title in columns if re.fullmatch(_SEQUENCE_HEADING, title.lstrip("# "), re.IGNORECASE)]:
        return min(headed, key=lambda title: "seq" not in title.lower())
    lettered = [title for title, cells in columns.items() if is_worded(cells)]
    lettered = [title for title in lettered if simplify_heading(title) not in _NAME_HEADINGS]
    if not 1 <= len(lettered) <= 2:
        raise InputError(f'Cannot tell which column of {source} has the sequences. Head it "sequence".')
    return lettered[-1]


def _find_name_column(columns: Columns, sequence: str, has_headings: bool) -> str | None:
    others = [title for title, cells in columns.items() if title != sequence and any(cells)]
    for title in others:
        if simplify_heading(title) in _NAME_HEADINGS:
            return title
    for title in others:
        cells = columns[title]
        is_first_unheaded = title == "column 1" and (has_headings or all(map(str.isdecimal, cells)))
        if is_first_unheaded or is_worded(cells) or (title == next(iter(columns)) and counts_rows(cells)):
            return title
    return None


def parse_lines(text: str, source: str) -> list[Batch]:
    """With no headers, each line is a sequence, unless position numbers show that the lines are one."""
    lines = _split_lines(text, source)
    if len(lines) > 1 and _are_numbered(lines):
        return [Batch([""], ["\n".join(lines)])]
    notes: tuple[str, ...] = ()
    widths = {len(line) for line in lines[:-1]}
    if len(lines) > 2 and len(widths) == 1 and len(lines[0]) in _WRAP_WIDTHS and len(lines[-1]) < len(lines[0]):
        notes = ("Read each line as a sequence. If they are one sequence, wrapped, give --format wrapped.",)
    return [Batch([""] * len(lines), lines, notes=notes)]


def parse_wrapped(text: str, source: str) -> list[Batch]:
    return [Batch([""], ["\n".join(_split_lines(text, source))])]


def _split_lines(text: str, source: str) -> list[str]:
    lines = [line.strip('" ') for line in map(str.strip, text.splitlines()) if line and line[0] not in "#;"]
    if lines and re.fullmatch(_SEQUENCE_HEADING, lines[0], re.IGNORECASE):
        del lines[0]
    for line in lines:
        if len(line.split()) > 1 and not re.fullmatch(r"(\d+\s+)?([A-Za-z*-]{10}\s+)*[A-Za-z*-]+(\s+\d+)?", line):
            raise InputError(
                f"{source} is not in a known sequence format: it has the line {line[:40]!r}. {_GENE_LIST_ADVICE}"
            )
    return lines


def _are_numbered(lines: Sequence[str]) -> bool:
    """As in GenBank, with the position of a line's first letter; or as in EMBL, with that of its last."""
    before = 0
    for line in lines:
        words = line.split() or [""]
        length = sum(len(word) for word in words if not word.isdecimal())
        if words[0] != str(before + 1) and words[-1] != str(before + length) and line != "//":
            return False
        before += length
    return True


def refuse_gene_names(texts: Sequence[str], source: str) -> None:
    """Where nothing says that the words are sequences: most gene names can be spelt in amino acids."""
    words = [word for text in texts[:1000] for word in re.split(r"[,;]\s*", text) if word]
    short = [word for word in words if len(word) <= 30 and " " not in word and word.upper().strip("ACGTUN-_")]
    with_digits = any(re.search(r"\d", word) for word in short)
    is_iupac = not "".join(short).upper().strip("ACGTUNRYSWKMBDHV")
    tiny = 0 if is_iupac else sum(len(word) <= 6 for word in short)
    not_protein = sum(bool(re.search("(?i)[BJOUZ]", word) and re.search("(?i)[EFILOPQJZ]", word)) for word in short)
    if with_digits or tiny > len(words) / 2 or not_protein > len(words) / 5:
        raise InputError(
            f"{source} looks like a list of names ({list_some(short)}), not of sequences. {_GENE_LIST_ADVICE} "
            "If they are peptides, give --alphabet protein."
        )
