"""The result of central, for scripts, tables and the history."""

from motiftui.analyses.central.result import Result
from motiftui.analyses.columns import CONSENSUS, EVALUE, FOLD, MOTIF, NAME, PVALUE, by_index, read_from
from motiftui.formats.storage.motifs import to_json_values
from motiftui.formats.writing.documents import Document
from motiftui.model.results.table import Table, tabulate
from motiftui.stats.significance import take_significant
from motiftui.units import format_count


def document(result: Result) -> list[Document]:
    rows = [
        {
            "index": row.index,
            "id": result.motifs[row.index].label,
            "name": row.name,
            "sites": row.sites,
            "window": row.window,
            "inside": row.inside,
            "expected": row.expected,
            "log10_pvalue": row.log10_pvalue,
            "log10_evalue": row.log10_evalue,
            "positions": row.positions,
            "counts": row.counts,
            "expected_counts": row.curve,
            "consensus": result.motifs[row.index].motif.consensus,
            "enrichment": row.enrichment,
        }
        for row in result.rows
    ]
    return to_json_values(rows)


def table(result: Result) -> Table:
    motif_of = by_index(result.motifs)
    return tabulate(
        result.rows,
        [
            *read_from(motif_of, MOTIF),
            NAME,
            *read_from(motif_of, CONSENSUS),
            ("sites", "Sites", "count", lambda row: row.sites),
            ("window", "Window", "count", lambda row: row.window),
            ("inside", "Inside", "count", lambda row: row.inside),
            ("expected", "Expected", "number", lambda row: row.expected),
            FOLD,
            PVALUE,
            EVALUE,
        ],
        motif_of,
    )


def headline(result: Result) -> str:
    found = take_significant(result.rows)
    summary = f"{len(found):,} of {format_count(len(result.rows), 'motif')} central"
    return f"{summary}, led by {found[0].name or found[0].id}" if found else summary
