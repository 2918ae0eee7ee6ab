"""A list of genes or transcripts: one on each line, all on one line, or a column of a table."""

import re
from pathlib import Path
from typing import NamedTuple

from motiftui.formats.tables import Scores, choose_scores, collect_columns, heads_numbers, simplify_heading, split_rows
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
    rows = split_rows(lines, str(path))
    headings = None
    for number, row in enumerate(rows[:_LONGEST_PREAMBLE]):
        if _is_heading(row, rows[number + 1 :]):
            headings, rows = row, rows[number + 1 :]
            break
    if not headings and len(rows) == 1:
        rows = [[cell] for cell in rows[0]]
    columns = collect_columns(headings, rows)
    if not rows:
        raise InputError(f"{path} lists no genes.")
    # R's row names are the genes, unless they are only the rows' numbers.
    first = next(iter(columns))
    title = next((each for each in columns if _names_genes(each)), first)
    if first == "column 1" and not columns[first][0].isdecimal():
        title = first
    row_of = {name: row for row, name in reversed(list(enumerate(columns[title]))) if name}
    kept = sorted(row_of.values())
    scores = choose_scores(columns, score_column, [first, *filter(_names_genes, columns)])
    if isinstance(scores, Scores):
        scores = scores._replace(values=scores.values[kept])
    elif len(columns) == 1:
        scores = ""
    return GeneList([columns[title][row] for row in kept], scores)


def _names_genes(heading: str) -> bool:
    return bool((simple := simplify_heading(heading)) and len(simple) > 1 and _GENE_HEADING.fullmatch(simple))


def _is_heading(row: list[str], below: list[list[str]]) -> bool:
    if not below:
        return False
    if len(row) == 1 or len(below[0]) == 1:
        return _names_genes("".join(row)) or row == ["x"]  # R heads a vector with x
    return len(row) >= len(below[0]) - 1 and (any(map(_names_genes, row)) or heads_numbers([row, *below[:200]]))
