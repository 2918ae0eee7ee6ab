"""The result of predict, for scripts, tables and the history."""

from collections.abc import Iterator

import numpy as np

from motiftui.analyses.predict.result import Result, measure_contributions
from motiftui.formats.storage.motifs import to_json_values
from motiftui.formats.writing.columns import format_counts, format_decimals, format_names, join_columns
from motiftui.formats.writing.documents import Document
from motiftui.formats.writing.tables import escape_cell, write_table
from motiftui.formats.writing.writer import Writer
from motiftui.model.results.table import Table, TableColumn
from motiftui.units import format_count

_ROWS_AT_ONCE = 100_000


def document(result: Result) -> Document:
    scores = to_json_values(result.scores)
    rows: list[Document] = [
        {"sequence": name, "score": score} for name, score in zip(result.names, scores, strict=True)
    ]
    for index, row in enumerate(rows if result.explained else []):
        if found := result.explanations.take(index):
            row["letters"] = found[0].tobytes().translate(result.alphabet.decoding()).decode()
            row["contributions"] = measure_contributions(found[1]).round(6).tolist()
            row["changes"] = found[1].astype(float).round(6).tolist()
    about = {"unit": result.unit or None, "alphabet": result.alphabet.letters, "pearson": result.pearson}
    return {"scores": rows, **about, "notes": result.notes}


def table(result: Result) -> Table:
    columns = [
        TableColumn("sequence", "Sequence", "text", result.names),
        TableColumn("score", "Score", "number", result.scores),
    ]
    if result.measured is not None:
        columns.append(TableColumn("measured", "Measured", "number", result.measured))
    return Table(columns)


def headline(result: Result) -> str:
    fit = "" if result.pearson is None else f"; Pearson r {result.pearson:.3f} with their own scores"
    return f"{format_count(len(result.names), 'sequence')} scored by {result.model}{fit}"


def _write_tsv(result: Result) -> Iterator[str]:
    return _write_changes(result) if result.explained else write_table(table(result))


def _write_changes(result: Result) -> Iterator[str]:
    """A row for each letter. Positions count from 0, as in BED."""
    alphabet, found = result.alphabet, result.explanations
    yield "\t".join(["sequence", "score", "position", "letter", "contribution", *alphabet.letters]) + "\n"
    letters = np.frombuffer(alphabet.decoding(), "S1")
    for first in range(0, len(found.codes), _ROWS_AT_ONCE):
        places = np.arange(first, min(first + _ROWS_AT_ONCE, len(found.codes)))
        owners, changes = np.searchsorted(found.offsets, places, "right") - 1, found.changes[places]
        columns = [
            format_names(result.names, owners, escape_cell),
            format_decimals(result.scores[owners]),
            format_counts(places - found.offsets[owners]),
            letters[found.codes[places]],
            *map(format_decimals, [measure_contributions(changes), *changes.T]),
        ]
        yield join_columns(columns, len(places))


WRITERS = {"tsv": Writer("A table of the sequences; with --explain, of their letters", _write_tsv)}
