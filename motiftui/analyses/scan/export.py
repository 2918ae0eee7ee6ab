"""The result of scan, for scripts, tables and the history."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from motiftui.analyses.scan.result import Result
from motiftui.formats.documents import (
    Document,
    site_documents,
)
from motiftui.formats.intervals.site_writers import SITE_WRITERS
from motiftui.formats.writer import Writer
from motiftui.model.table import Table, TableColumn
from motiftui.units import format_count


def document(result: Result) -> Document:
    sites = []
    for table in result.site_tables():
        places = site_documents(table.sites, table.names, table.lengths, table.origins)
        scores, qvalues = (values.round(5).tolist() for values in table.figures.values())
        for place, text, score, qvalue in zip(places, table.texts, scores, qvalues, strict=True):
            log10_qvalue = qvalue if math.isfinite(qvalue) else None
            sites.append({"motif": table.motif, **place, "site": text, "score": score, "log10_qvalue": log10_qvalue})
    return {"sites": sites, "notes": result.notes, "seconds": result.seconds}


def table(result: Result) -> Table:
    def join(field: str) -> np.ndarray:
        return np.concatenate([getattr(each, field) for each in result.found])

    sites = join("sites")
    motifs = np.repeat(np.arange(len(result.found)), [len(each.sites) for each in result.found])
    columns = [
        TableColumn("motif", "Motif", "text", np.array([each.label for each in result.found], object)[motifs]),
        TableColumn("sequence", "Sequence", "text", np.array(result.names, object)[sites["sequence"]]),
        TableColumn("start", "Start", "position", sites["start"]),
        TableColumn("end", "End", "count", sites["end"]),
        TableColumn("strand", "Strand", "text", np.where(sites["strand"] > 0, "+", "-")),
        TableColumn("score", "Score", "number", join("scores")),
        TableColumn("log10_pvalue", "p-value", "log10", sites["log10_pvalue"]),
        TableColumn("log10_qvalue", "q-value", "log10", join("log10_qvalues")),
        TableColumn("site", "Site", "text", join("letters").astype(str)),
    ]
    return Table(columns, lambda row: result.found[motifs[row]].motif)


def headline(result: Result) -> str:
    return format_count(sum(len(each.sites) for each in result.found), "site")


def _write_sites(format: str, result: Result) -> Iterator[str]:
    return SITE_WRITERS[format].write(result.site_tables())


WRITERS = {name: Writer(writer.description, partial(_write_sites, name)) for name, writer in SITE_WRITERS.items()}
