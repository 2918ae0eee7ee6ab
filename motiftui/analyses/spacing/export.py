"""The result of spacing, for scripts, tables and the history."""

from motiftui.analyses.spacing.result import Gap, Result
from motiftui.formats.documents import Document, query_document
from motiftui.formats.stored import to_json_values
from motiftui.model.table import Table, tabulate
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.units import format_probability


def document(result: Result) -> Document:
    spacing = result.spacing
    fields = {
        "first": query_document(result.first),
        "second": query_document(result.second),
        "anchors": spacing.anchors,
        "pairs": spacing.pairs,
        "arrangements": [
            {"side": each.side, "strand": each.strand, "counts": each.counts} for each in spacing.arrangements
        ],
        "gaps": [_gap_document(gap) for gap in spacing.gaps],
    }
    return to_json_values(fields)


def table(result: Result) -> Table:
    return tabulate(
        result.spacing.gaps,
        [
            ("side", "Side", "text", lambda row: row.side),
            ("strand", "Strand", "text", lambda row: row.strand),
            ("gap", "Gap", "count", lambda row: row.gap),
            ("count", "Pairs", "count", lambda row: row.count),
            ("expected", "Expected", "number", lambda row: row.expected),
            ("log10_pvalue", "p-value", "log10", lambda row: row.log10_pvalue),
        ],
        lambda row: result.second,
    )


def headline(result: Result) -> str:
    gaps = result.spacing.gaps
    if not gaps or gaps[0].log10_pvalue >= LOG10_SIGNIFICANT:
        return "no preferred spacing"
    return f"gap of {gaps[0].gap} {gaps[0].side}, p = {format_probability(gaps[0].log10_pvalue)}"


def _gap_document(gap: Gap) -> Document:
    return {
        "side": gap.side,
        "strand": gap.strand,
        "gap": gap.gap,
        "count": gap.count,
        "expected": gap.expected,
        "log10_pvalue": gap.log10_pvalue,
    }
