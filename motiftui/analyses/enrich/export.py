"""The result of enrich, for scripts, tables and the history."""

from motiftui.analyses.columns import (
    CONSENSUS,
    CONTROLS,
    EVALUE,
    FOLD,
    MOTIF,
    NAME,
    PVALUE,
    TARGETS,
    by_index,
    read_from,
)
from motiftui.analyses.enrich.notes import describe_correction
from motiftui.analyses.enrich.result import Enrichment, Result
from motiftui.formats.storage.motifs import to_json_values
from motiftui.formats.writing.documents import Document
from motiftui.model.results.table import Table, tabulate
from motiftui.units import format_count


def document(result: Result) -> list[Document]:
    corrections = [describe_correction(each) for each in result.comparisons]
    rows = [
        {
            "index": row.index,
            "id": result.motifs[row.index].label,
            "name": row.name,
            "hits": row.hits,
            "targets": row.targets,
            "control_hits": row.control_hits,
            "controls": row.controls,
            "enrichment": row.enrichment,
            "log10_pvalue": row.log10_pvalue,
            "log10_evalue": row.log10_evalue,
            "log10_qvalue": row.log10_qvalue,
            "auroc": row.auroc,
            "threshold": row.threshold,
            "consensus": result.motifs[row.index].motif.consensus,
            "target_share": row.target_share,
            "control_share": row.control_share,
            "set": result.comparisons[row.set].name,
            "family": _family_name(result, row),
            "corrected": corrections[row.set],
        }
        for row in result.rows
    ]
    return to_json_values(rows)


def table(result: Result) -> Table:
    motif_of = by_index(result.motifs)
    return tabulate(
        result.rows,
        [
            ("set", "Set", "text", lambda row: result.comparisons[row.set].name),
            *read_from(motif_of, MOTIF),
            NAME,
            ("family", "Family", "text", lambda row: _family_name(result, row)),
            *read_from(motif_of, CONSENSUS),
            ("hits", "Hits", "count", lambda row: row.hits),
            TARGETS,
            ("control_hits", "Control hits", "count", lambda row: row.control_hits),
            CONTROLS,
            FOLD,
            PVALUE,
            EVALUE,
            ("log10_qvalue", "q-value", "log10", lambda row: row.log10_qvalue),
            ("auroc", "AUROC", "number", lambda row: row.auroc),
            ("threshold", "Bits", "number", lambda row: row.threshold),
        ],
        motif_of,
    )


def count_enriched(result: Result) -> str:
    enriched = {row.index for row in result.significant_rows}
    return f"{len(enriched):,} of {format_count(len(result.motifs), 'motif')} enriched"


def headline(result: Result) -> str:
    found, summary = result.significant_rows, count_enriched(result)
    if len(result.comparisons) > 1:
        summary += f" in {len({row.set for row in found})} of {len(result.comparisons)} sets"
    return f"{summary}, led by {found[0].name or found[0].id}" if found else summary


def _family_name(result: Result, row: Enrichment) -> str | None:
    family = result.family_of.get(row.index)
    return family.name if family else None
