"""Sites as BED6, GFF3 and TSV. Tables are written as they come, so a scan can stream through."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.writing.columns import (
    Cells,
    Column,
    format_counts,
    format_decimals,
    format_names,
    format_powers,
    index_distinct,
    join_columns,
    keep_where,
)
from motiftui.formats.writing.tables import escape_cell
from motiftui.model.results.report import SiteTable

_BLOCK = 20_000
_STRANDS = np.array([b".", b"+", b"-"])  # indexed by strand
_GFF_RESERVED = re.compile(r"[;=&,%\x00-\x1f\x7f]")  # in attributes; GFF3 lets nothing else be escaped there


class Places(NamedTuple):
    """Where each site lies."""

    names: Sequence[str]
    sequences: NDArray[np.integer]  # indices into `names`
    starts: NDArray[np.integer]
    ends: NDArray[np.integer]
    strands: NDArray[np.integer]

    def to_lists(self) -> tuple[list[str], list[int], list[int], list[str]]:
        names = [self.names[index] for index in self.sequences.tolist()]
        return names, self.starts.tolist(), self.ends.tolist(), _STRANDS[self.strands].astype(str).tolist()

    def to_columns(self, escape: Callable[[str], str] = str) -> list[Column]:
        names = format_names(self.names, self.sequences, escape)
        return [names, format_counts(self.starts), format_counts(self.ends), _STRANDS[self.strands]]


@dataclass(frozen=True)
class SiteWriter:
    description: str
    heading: Callable[[SiteTable | None], str]  # from the first table, if there is one
    rows: Callable[[SiteTable], str]
    has_figures: bool = True

    def write(self, tables: Iterable[SiteTable], map: Callable[..., Iterable[Any]] = map) -> Iterator[str]:
        """Every table must have the same figures, and origins or none. `map` may share out the work among threads."""
        rest = iter(tables)
        first = next(rest, None)
        yield self.heading(first)
        if first is not None:
            yield from map(self.rows, _split_tables(chain([first], rest)))


def _format_bed(table: SiteTable) -> str:
    """The score is -10 log10 p, held within BED's 0 to 1000."""
    where, starts, ends, strands = genome_coordinates(table).to_columns()
    scores = format_counts(np.nan_to_num(-10 * table.sites["log10_pvalue"]).clip(0, 1000).round().astype(int))
    names: list[Column] = [_format_motifs(table, _escape_word), _format_factors(table, _escape_word, "_")]
    return join_columns([where, starts, ends, names, scores, strands], len(table.sites))


def _format_gff(table: SiteTable) -> str:
    places, logs = genome_coordinates(table), table.sites["log10_pvalue"]
    where, starts, ends, strands = places._replace(starts=places.starts + 1).to_columns(_escape_gff_id)
    attributes: list[Column] = [
        b"Name=",
        _format_motifs(table, _escape_gff_value),
        _format_factors(table, _escape_gff_value, ";Alias="),
        b";sequence=",
        np.asarray(table.texts, "S"),
        keep_where(np.isfinite(logs), [b";pvalue=", format_powers(logs)]),
    ]
    for key, values in table.figures.items():
        attributes.append(keep_where(np.isfinite(values), [f";{key}=".encode(), format_decimals(values)]))
    kind = b"nucleotide_motif" if table.nucleic else b"polypeptide_motif"
    scores = format_decimals(-10 * logs.astype(float).round(3), b".")
    return join_columns([where, b"motiftui", kind, starts, ends, scores, strands, b".", attributes], len(logs))


def _head_tsv(table: SiteTable | None) -> str:
    headings = ["motif", "sequence", "start", "end", "strand", "pvalue", "site", *(table.figures if table else ())]
    if table and table.origins:
        headings += ["chromosome", "genome_start", "genome_end", "genome_strand"]
    if table and table.factors is not None:
        headings.append("factor")
    return "\t".join(headings) + "\n"


def _format_tsv(table: SiteTable) -> str:
    """Positions count as in BED."""
    columns: list[Column] = [
        _format_motifs(table, _escape_phrase),
        *record_coordinates(table).to_columns(escape_cell),
        format_powers(table.sites["log10_pvalue"]),
        np.asarray(table.texts, "S"),
        *map(format_decimals, table.figures.values()),
    ]
    if table.origins:
        columns += genome_coordinates(table).to_columns(escape_cell)
    if table.factors is not None:
        columns.append(_format_factors(table, _escape_phrase))
    return join_columns(columns, len(table.sites))


SITE_WRITERS = {
    "bed": SiteWriter("Sites, as BED6", lambda table: "", _format_bed, has_figures=False),
    "gff": SiteWriter("Sites, as GFF3", lambda table: "##gff-version 3\n", _format_gff),
    "tsv": SiteWriter("Sites, as a table", _head_tsv, _format_tsv),
}


def record_coordinates(table: SiteTable) -> Places:
    sites = table.sites
    return Places(table.names, sites["sequence"], sites["start"], sites["end"], sites["strand"])


def genome_coordinates(table: SiteTable) -> Places:
    """In the genome's coordinates where they are known, and otherwise in the records'."""
    if not table.origins:
        return record_coordinates(table)
    sites = table.sites
    used, inverse = index_distinct(sites["sequence"])
    origins = [table.origins[index] for index in used]
    bases = np.array([origin.start for origin in origins], np.int64)[inverse]
    strands = np.array([origin.strand for origin in origins], np.int8)[inverse]
    lengths = np.array([table.lengths[index] for index in used], np.int64)[inverse]
    starts = bases + np.where(strands < 0, lengths - sites["end"], sites["start"])
    chromosomes = [origin.chromosome for origin in origins]
    return Places(chromosomes, inverse, starts, starts + sites["end"] - sites["start"], strands * sites["strand"])


def _split_tables(tables: Iterable[SiteTable]) -> Iterator[SiteTable]:
    for table in tables:
        for start in range(0, len(table.sites), _BLOCK):
            yield table.take(slice(start, start + _BLOCK))


def _format_motifs(table: SiteTable, escape: Callable[[str], str]) -> Cells | bytes:
    if table.motif_indices is None:
        return escape(table.motifs[0]).encode()
    return format_names(table.motifs, table.motif_indices, escape)


def _format_factors(table: SiteTable, escape: Callable[[str], str], prefix: str = "") -> Cells | bytes:
    """Nothing, not even the prefix, for a motif that has no factor."""
    if table.factors is None or table.motif_indices is None:
        return b""
    return format_names(table.factors, table.motif_indices, lambda name: prefix + escape(name) if name else "")


def _escape_word(name: str) -> str:
    return "_".join(name.split())


def _escape_phrase(name: str) -> str:
    return escape_cell(" ".join(name.split()))


def _escape_gff_id(name: str) -> str:
    return quote(name, safe=".:^*$@!+_?-|")


@lru_cache(maxsize=4096)
def _escape_gff_value(name: str) -> str:
    return _GFF_RESERVED.sub(lambda found: quote(found[0], safe=""), " ".join(name.split()))
