"""Sites as BED6, GFF3 and TSV. Tables are written as they come, so a scan can stream through."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.numbers import format_scientific
from motiftui.formats.tables import escape_cell
from motiftui.formats.writer import Writer
from motiftui.model.report import SiteTable

_BLOCK = 50_000
_STRANDS = np.array([".", "+", "-"], object)  # indexed by strand

Coordinates = tuple[list[str], list[int], list[int], list[str]]  # columns of sequence, start, end and strand


def write_bed(tables: Iterable[SiteTable]) -> Iterator[str]:
    """The score is -10 log10 p, held within BED's 0 to 1000."""
    for table in _split_tables(tables):
        name = "_".join(table.motif.split())
        scores = np.nan_to_num(-10 * table.sites["log10_pvalue"]).clip(0, 1000).round().astype(int).tolist()
        rows = zip(*genome_coordinates(table), scores, strict=True)
        yield "".join(
            [f"{where}\t{start}\t{end}\t{name}\t{score}\t{strand}\n" for where, start, end, strand, score in rows]
        )


def write_gff(tables: Iterable[SiteTable]) -> Iterator[str]:
    yield "##gff-version 3\n"
    escape = cache(lambda name: quote(name, safe=".:^*$@!+_?-|"))
    for table in _split_tables(tables):
        kind = "nucleotide_motif" if table.nucleic else "polypeptide_motif"
        names, starts, ends, strands = genome_coordinates(table)
        logs = table.sites["log10_pvalue"]
        scores = _format_column(-10 * logs.astype(float).round(3), lambda score: f"{score + 0:.2f}", ".")
        attributes = [f"Name={quote(table.motif)};sequence={text}" for text in table.texts]
        for key, cells in {"pvalue": _format_pvalues(logs), **_format_figures(table)}.items():
            attributes = [f"{row};{key}={cell}" if cell else row for row, cell in zip(attributes, cells, strict=True)]
        rows = zip(map(escape, names), starts, ends, scores, strands, attributes, strict=True)
        yield "".join(
            [
                f"{where}\tmotiftui\t{kind}\t{start + 1}\t{end}\t{score}\t{strand}\t.\t{rest}\n"
                for where, start, end, score, strand, rest in rows
            ]
        )


def write_tsv(tables: Iterable[SiteTable]) -> Iterator[str]:
    """Positions count as in BED. Every table must have the same figures, and origins or none."""
    heading = ["motif", "sequence", "start", "end", "strand", "pvalue", "site"]
    heading_written = False
    for table in _split_tables(tables):
        names, starts, ends, strands = record_coordinates(table)
        columns: list[Iterable[str]] = [
            [escape_cell(table.motif)] * len(names),
            map(escape_cell, names),
            map(str, starts),
            map(str, ends),
            strands,
            _format_pvalues(table.sites["log10_pvalue"]),
            table.texts,
            *_format_figures(table).values(),
        ]
        extra_headings = list(table.figures)
        if table.origins:
            names, starts, ends, strands = genome_coordinates(table)
            columns += [map(escape_cell, names), map(str, starts), map(str, ends), strands]
            extra_headings += ["chromosome", "genome_start", "genome_end", "genome_strand"]
        if not heading_written:
            yield "\t".join(heading + extra_headings) + "\n"
            heading_written = True
        yield "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n"
    if not heading_written:
        yield "\t".join(heading) + "\n"


SITE_WRITERS = {
    "bed": Writer("Sites, as BED6", write_bed),
    "gff": Writer("Sites, as GFF3", write_gff),
    "tsv": Writer("Sites, as a table", write_tsv),
}


def _split_tables(tables: Iterable[SiteTable]) -> Iterator[SiteTable]:
    for table in tables:
        for start in range(0, len(table.sites), _BLOCK):
            part = slice(start, start + _BLOCK)
            figures = {key: values[part] for key, values in table.figures.items()}
            motif = " ".join(table.motif.split())
            yield replace(table, motif=motif, sites=table.sites[part], texts=table.texts[part], figures=figures)


def record_coordinates(table: SiteTable) -> Coordinates:
    sites = table.sites
    names = [table.names[index] for index in sites["sequence"].tolist()]
    return names, sites["start"].tolist(), sites["end"].tolist(), _STRANDS[sites["strand"]].tolist()


def genome_coordinates(table: SiteTable) -> Coordinates:
    """In the genome's coordinates where they are known, and otherwise in the records'."""
    if not table.origins:
        return record_coordinates(table)
    sites = table.sites
    indices = sites["sequence"].tolist()
    origins = [table.origins[index] for index in indices]
    bases = np.array([origin.start for origin in origins], np.int64)
    strands = np.array([origin.strand for origin in origins])
    lengths = np.array([table.lengths[index] for index in indices], np.int64)
    starts = bases + np.where(strands < 0, lengths - sites["end"], sites["start"])
    ends = starts + sites["end"] - sites["start"]
    chromosomes = [origin.chromosome for origin in origins]
    return chromosomes, starts.tolist(), ends.tolist(), _STRANDS[strands * sites["strand"]].tolist()


def _format_column(values: NDArray[Any], show: Callable[[float], str], absent: str = "") -> list[str]:
    """Sites share few distinct values, so each is formatted once."""
    distinct, inverse = np.unique(values, return_inverse=True)
    cells = [show(value) if math.isfinite(value) else absent for value in distinct.tolist()]
    return np.array(cells, object)[inverse].tolist()


def _format_pvalues(logs: NDArray[np.floating]) -> list[str]:
    return _format_column(logs.astype(float).round(4), format_scientific)


def _format_figures(table: SiteTable) -> dict[str, list[str]]:
    return {key: _format_column(values, "{:.6g}".format) for key, values in table.figures.items()}
