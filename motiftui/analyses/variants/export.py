"""The result of variants, for scripts, tables and the history."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from motiftui.analyses.variants.result import Changes, Result
from motiftui.formats.storage.motifs import to_json_values
from motiftui.formats.writing.columns import Column, format_counts, format_decimals, format_texts, join_columns
from motiftui.formats.writing.documents import Document, stream_document
from motiftui.formats.writing.writer import Writer
from motiftui.model.results.table import Table, TableColumn
from motiftui.units import format_count


def document(result: Result) -> Document:
    return {"variants": _row_documents(result, result.changes), **_summarise(result)}


def table(result: Result) -> Table:
    columns = list(map(_decode, _list_columns(result, result.changes)))
    return Table(columns, lambda row: result.motifs[result.changes.motifs[row]])


def headline(result: Result) -> str:
    variants = format_count(result.variant_count, "variant")
    return f"{format_count(result.gains, 'site')} gained and {result.losses:,} lost by {variants}"


def write_json(result: Result, blocks: Iterable[Changes]) -> Iterator[str]:
    return stream_document("variants", (_row_documents(result, each) for each in blocks), lambda: _summarise(result))


def write_tsv(result: Result, blocks: Iterable[Changes]) -> Iterator[str]:
    yield "\t".join(column.key for column in _list_columns(result, result.changes)) + "\n"
    for changes in blocks:
        yield join_columns([_format_column(column) for column in _list_columns(result, changes)], len(changes))


def _list_columns(result: Result, changes: Changes) -> list[TableColumn]:
    used, places = np.unique(changes.motifs, return_inverse=True)
    motifs = [result.motifs[index] for index in used.tolist()]
    titles = [(" ".join(each.label.split()), " ".join(each.name.split())) for each in motifs]
    labels = np.array(titles, object).reshape(-1, 2)[places]
    return [
        TableColumn("id", "Variant", "text", changes.ids),
        TableColumn("chromosome", "Chromosome", "text", changes.chromosomes),
        TableColumn("position", "Position", "count", changes.positions),
        TableColumn("ref", "REF", "text", changes.refs),
        TableColumn("alt", "ALT", "text", changes.alts),
        TableColumn("motif", "Motif", "text", labels[:, 0]),
        TableColumn("name", "Name", "text", labels[:, 1]),
        TableColumn("effect", "Effect", "text", changes.effects),
        TableColumn("change", "Change", "number", changes.differences),
        TableColumn("ref_score", "REF score", "number", changes.scores[:, 0]),
        TableColumn("alt_score", "ALT score", "number", changes.scores[:, 1]),
        TableColumn("ref_log10_pvalue", "REF p-value", "log10", changes.log10_pvalues[:, 0]),
        TableColumn("alt_log10_pvalue", "ALT p-value", "log10", changes.log10_pvalues[:, 1]),
        TableColumn("strand", "Strand", "text", np.where(changes.strands > 0, b"+", b"-")),
        TableColumn("ref_site", "REF site", "text", changes.letters[:, 0]),
        TableColumn("alt_site", "ALT site", "text", changes.letters[:, 1]),
    ]


def _format_column(column: TableColumn) -> Column:
    values = column.values
    if column.kind != "text":
        return format_counts(np.asarray(values)) if column.kind == "count" else format_decimals(np.asarray(values))
    return np.asarray(values) if _holds_bytes(column) else format_texts(list(values))


def _holds_bytes(column: TableColumn) -> bool:
    return isinstance(column.values, np.ndarray) and column.values.dtype.kind == "S"


def _decode(column: TableColumn) -> TableColumn:
    return replace(column, values=np.asarray(column.values).astype(str)) if _holds_bytes(column) else column


def _row_documents(result: Result, changes: Changes) -> list[Document]:
    columns = list(map(_decode, _list_columns(result, changes)))
    cells = [
        to_json_values(np.asarray(each.values, float).round(5))
        if each.kind in ("number", "log10")
        else np.asarray(each.values, object).tolist()
        for each in columns
    ]
    keys = [each.key for each in columns]
    return [dict(zip(keys, row, strict=True)) for row in zip(*cells, strict=True)]


def _summarise(result: Result) -> Document:
    return {
        "change_count": result.change_count,
        "gains": result.gains,
        "losses": result.losses,
        "scored": result.variant_count,
        "ref_mismatches": result.mismatched,
        "notes": result.notes,
    }


WRITERS: dict[str, Writer[Result]] = {"tsv": Writer("A table", lambda result: write_tsv(result, [result.changes]))}
