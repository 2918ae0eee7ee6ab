"""A list of genes or transcripts: one on each line, all on one line, or a column of a table."""

import re
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from motiftui.formats.spreadsheets import (
    Scores,
    choose_scores,
    collect_columns,
    heads_numbers,
    is_numeric,
    simplify_heading,
    split_rows,
)
from motiftui.formats.text import normalise_text, read_text
from motiftui.model.errors import InputError

LARGEST_FILE = 100_000_000

_GENE_HEADING = re.compile(
    r"(ensembl|entrez|hgnc|external|official)?(gene|transcript)?(s|ids?|stableid|names?|symbols?)?|locustag"
)
_LONGEST_PREAMBLE = 5  # lines of title above a heading


class GeneList(NamedTuple):
    names: list[str]  # distinct
    scores: Scores | str  # or why it has none


def read_gene_list(path: Path | str, score_column: str | None = None) -> GeneList:
    lines = [line.rstrip() for line in normalise_text(read_text(path, LARGEST_FILE), str(path)).split("\n")]
    lines = [line for line in lines if line.strip('\t,;" ') and not line.lstrip().startswith("#")]
    if any(line.startswith(">") for line in lines):
        raise InputError(f"{path} is FASTA. With an annotation, the file must list genes or transcripts.")
    headings, rows = _split_heading(lines, split_rows(lines, str(path)))
    if not rows:
        raise InputError(f"{path} lists no genes.")
    columns = collect_columns(headings, rows)
    is_table = headings or any("\t" in line for line in lines[:20]) or any(map(is_numeric, [*columns.values()][1:]))
    if not is_table or (len(rows) == 1 and not headings):
        columns = {"column 1": [cell for row in rows for cell in row]}
    first = next(iter(columns))
    worded = [title for title, cells in columns.items() if not is_numeric(cells)]
    title = next(chain(filter(_names_genes, columns), worded), first)
    if first == "column 1" and first in worded:  # R's row names
        title = first
    row_of = {name: row for row, name in reversed(list(enumerate(columns[title]))) if name}
    if not (kept := sorted(row_of.values())):
        raise InputError(f"{path} lists no genes: its column {title!r} is empty.")
    scores = choose_scores(columns, score_column, [title, "column 1", *filter(_names_genes, columns)])
    if isinstance(scores, Scores):
        scores = scores._replace(values=scores.values[kept])
    elif len(columns) == 1:
        scores = ""
    return GeneList([columns[title][row] for row in kept], scores)


def is_keyed_by_gene(head: str) -> bool:
    """Whether a table's first heading says that its rows are genes. SAF has such a heading above any intervals."""
    lines = [line for line in head.split("\n") if line.strip() and not line.startswith("#")][:2]
    headings = [simplify_heading(cell) for row in split_rows(lines, "The table")[:1] for cell in row if cell]
    if not headings or headings[:5] == ["geneid", "chr", "start", "end", "strand"]:
        return False
    return _names_genes(headings[0]) and headings[0] not in ("id", "name")


def _names_genes(heading: str) -> bool:
    return bool((simple := simplify_heading(heading)) and len(simple) > 1 and _GENE_HEADING.fullmatch(simple))


def _split_heading(lines: list[str], rows: list[list[str]]) -> tuple[list[str] | None, list[list[str]]]:
    """The heading, if there is one, and the rows below it."""
    for number, row in enumerate(rows[:_LONGEST_PREAMBLE]):
        below = rows[number + 1 :]
        if below and len(below[-1]) == 1:
            if _names_genes(lines[number]) or row == ["x"]:  # R heads a vector with x
                return [lines[number]], below
        elif below and len(row) >= len(below[0]) - 1:
            has_row_names = len(row) < len(below[0]) and is_numeric(below[0][1:])
            is_named = any(map(_names_genes, row)) or row in (["x"], ["", "x"])
            if is_named or heads_numbers([["", *row] if has_row_names else row, *below[:200]]):
                return row, below
    return None, rows
