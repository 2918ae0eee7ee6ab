"""The result of scan, for scripts, tables and the history."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from motiftui.analyses.scan.genome_order import GenomeOrder
from motiftui.analyses.scan.result import Result
from motiftui.formats.intervals.site_writers import SITE_WRITERS
from motiftui.formats.storage.motifs import to_json_values
from motiftui.formats.writing.documents import Document, site_documents, stream_document
from motiftui.formats.writing.writer import Writer
from motiftui.model.errors import InputError
from motiftui.model.results.report import SiteTable
from motiftui.model.results.table import Table, TableColumn
from motiftui.units import format_count


def document(result: Result) -> Document:
    sites = None if result.written_to else _site_documents(result.site_table(result.hits()))
    return {"sites": sites, "written_to": result.written_to, **_summarise(result)}


def write_json(tables: Iterable[SiteTable], finish: Callable[[], Result]) -> Iterator[str]:
    """The document, as the sites come. `finish` is called when they end."""
    return stream_document("sites", map(_site_documents, tables), lambda: _summarise(finish()))


def table(result: Result) -> Table:
    """Of the sites; or of each motif's count, where they were too many to keep."""
    labels = np.array([each.label for each in result.found], object)
    if result.written_to:
        counts = TableColumn("sites", "Sites", "count", [each.count for each in result.found])
        return Table([TableColumn("motif", "Motif", "text", labels), counts], lambda row: result.found[row].motif)
    hits = result.hits()
    sites = hits.sites
    columns = [
        TableColumn("motif", "Motif", "text", labels[hits.motifs]),
        TableColumn("sequence", "Sequence", "text", np.array(result.names, object)[sites["sequence"]]),
        TableColumn("start", "Start", "position", sites["start"]),
        TableColumn("end", "End", "count", sites["end"]),
        TableColumn("strand", "Strand", "text", np.where(sites["strand"] > 0, "+", "-")),
        TableColumn("score", "Score", "number", hits.scores),
        TableColumn("log10_pvalue", "p-value", "log10", sites["log10_pvalue"]),
        TableColumn("log10_qvalue", "q-value", "log10", hits.log10_qvalues),
        TableColumn("site", "Site", "text", hits.letters.astype(str)),
    ]
    return Table(columns, lambda row: result.found[hits.motifs[row]].motif)


def headline(result: Result) -> str:
    return format_count(result.site_count, "site")


def _summarise(result: Result) -> Document:
    counts = [{"motif": each.label, "factor": each.factor, "sites": each.count} for each in result.found]
    return {"counts": counts, "notes": result.notes, "seconds": result.seconds}


def _site_documents(table: SiteTable) -> list[Document]:
    assert table.motif_indices is not None
    assert table.factors is not None
    places = site_documents(table.sites, table.names, table.lengths, table.origins)
    texts = np.asarray(table.texts).astype(str).tolist()
    scores, qvalues = (to_json_values(values.round(5)) for values in table.figures.values())
    rows = zip(table.motif_indices.tolist(), places, texts, scores, qvalues, strict=True)
    return [
        {
            "motif": table.motifs[motif],
            "factor": table.factors[motif] or None,
            **place,
            "site": text,
            "score": score,
            "log10_qvalue": qvalue,
        }
        for motif, place, text, score, qvalue in rows
    ]


def _write_sites(format: str, result: Result) -> Iterator[str]:
    if result.written_to:
        raise InputError(
            f"There were too many sites to keep in the project; they were written to {result.written_to}. For "
            "another format, scan again."
        )
    hits = GenomeOrder(result.origins, result.lengths).sort(result.hits()) if result.origins else result.hits().sorted()
    return SITE_WRITERS[format].write([result.site_table(hits)])


WRITERS = {name: Writer(writer.description, partial(_write_sites, name)) for name, writer in SITE_WRITERS.items()}
