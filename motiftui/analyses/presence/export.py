"""The result of presence, for scripts, tables and the history."""

from collections.abc import Iterator

import numpy as np

from motiftui.analyses.presence.result import Result
from motiftui.formats.storage.motifs import to_json_values
from motiftui.formats.writing.columns import Column, format_counts, format_decimals, join_columns, keep_where
from motiftui.formats.writing.documents import Document, site_documents
from motiftui.formats.writing.tables import escape_cell
from motiftui.formats.writing.writer import Writer
from motiftui.model.results.table import Table, TableColumn
from motiftui.units import format_count

_CELLS_AT_ONCE = 200_000


def document(result: Result) -> Document:
    cells = result.cells
    sequences: list[Document] = [{"sequence": name, "motifs": []} for name in result.names]
    places = site_documents(cells.best, result.names, result.lengths, result.origins)
    scores = to_json_values(cells.scores.astype(float).round(5))
    rows = zip(
        cells.best["sequence"].tolist(), cells.motifs.tolist(), cells.counts.tolist(), scores, places, strict=True
    )
    for sequence, motif, count, score, place in rows:
        del place["sequence"]
        sequences[sequence]["motifs"].append({"motif": result.labels[motif], "count": count, "score": score, **place})
    totals = zip(result.labels, result.sequences_with_each.tolist(), strict=True)
    return {
        "motifs": [{"motif": label, "sequences": count} for label, count in totals],
        "sequences": sequences,
        "notes": result.notes,
    }


def table(result: Result) -> Table:
    """A row for each cell that has a site."""
    cells, best = result.cells, result.cells.best
    columns = [
        TableColumn("sequence", "Sequence", "text", np.array(result.names, object)[best["sequence"]]),
        TableColumn("motif", "Motif", "text", np.array(result.labels, object)[cells.motifs]),
        TableColumn("count", "Sites", "count", cells.counts),
        TableColumn("score", "Best score", "number", cells.scores),
        TableColumn("log10_pvalue", "p-value", "log10", best["log10_pvalue"]),
        TableColumn("start", "Start", "position", best["start"]),
        TableColumn("strand", "Strand", "text", np.where(best["strand"] > 0, "+", "-")),
    ]
    return Table(columns, lambda row: result.motifs[cells.motifs[row]] if result.motifs else None)


def headline(result: Result) -> str:
    return f"A site in {len(result.sequences_with_any):,} of {format_count(len(result.names), 'sequence')}"


def _write_wide(result: Result) -> Iterator[str]:
    """A row for each sequence, and four columns for each motif. Positions count as in BED."""
    headings = ["sequence", *(["chromosome", "genome_start", "genome_end"] if result.origins else [])]
    for label in result.labels:
        headings += [escape_cell(f"{'_'.join(label.split())}_{part}") for part in ("count", "score", "start", "strand")]
    yield "\t".join(headings) + "\n"
    step = _CELLS_AT_ONCE // len(result.labels) + 1
    for first in range(0, len(result.names), step):
        lines = _format_cells(result, first, first + step).splitlines()
        yield "".join(f"{_describe_sequence(result, index)}\t{line}\n" for index, line in enumerate(lines, first))


def _describe_sequence(result: Result, index: int) -> str:
    name = escape_cell(result.names[index])
    if not result.origins:
        return name
    chromosome, start, _ = result.origins[index]
    return f"{name}\t{escape_cell(chromosome)}\t{start}\t{start + result.lengths[index]}"


def _format_cells(result: Result, first: int, last: int) -> str:
    indices = result.rows(first, last)
    filled, cells = indices.ravel() >= 0, result.cells

    def spread(values: np.ndarray) -> np.ndarray:
        dense = np.zeros(indices.size, values.dtype)
        dense[filled] = values[indices.ravel()[filled]]
        return dense

    columns: list[Column] = [
        format_counts(spread(cells.counts)),
        keep_where(filled, format_decimals(spread(cells.scores))),
        keep_where(filled, format_counts(spread(cells.best["start"]))),
        np.array([b"", b"+", b"-"])[spread(cells.best["strand"])],
    ]
    ends = np.full(indices.shape, b"\t")
    ends[:, -1] = b"\n"
    return join_columns(columns, indices.size, ends.ravel())


WRITERS = {"tsv": Writer("A table of sequences by motifs", _write_wide)}
