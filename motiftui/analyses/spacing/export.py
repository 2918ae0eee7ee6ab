"""The result of spacing, for scripts, tables and the history."""

from collections.abc import Callable
from typing import Any

from motiftui.analyses.spacing.result import Gap, Partner, Result, Spacing
from motiftui.formats.storage.motifs import to_json_values
from motiftui.formats.writing.documents import Document, query_document
from motiftui.model.results.table import Table, tabulate
from motiftui.stats.significance import LOG10_SIGNIFICANT, take_significant
from motiftui.units import format_count, format_probability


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
        "palindromes": spacing.palindromes,
    }
    if result.partners:
        fields["partners"] = [
            {
                "motif": result.candidates[partner.index].label,
                "name": result.candidates[partner.index].name,
                "pairs": partner.spacing.pairs,
                "log10_evalue": partner.log10_evalue,
                "gaps": [_gap_document(gap) for gap in partner.spacing.gaps],
            }
            for partner in result.partners
        ]
    return to_json_values(fields)


def table(result: Result) -> Table:
    if result.partners:
        return _tabulate_partners(result)
    return tabulate(
        result.spacing.gaps,
        [
            ("side", "Side", "text", result.spacing.describe_side),
            ("strand", "Strand", "text", result.spacing.describe_strand),
            ("gap", "Gap", "count", lambda row: row.gap),
            ("count", "Pairs", "count", lambda row: row.count),
            ("expected", "Expected", "number", lambda row: row.expected),
            ("log10_pvalue", "p-value", "log10", lambda row: row.log10_pvalue),
        ],
        lambda row: result.second,
    )


def headline(result: Result) -> str:
    if result.partners:
        found = len(take_significant(result.partners))
        summary = f"{found:,} of {format_count(len(result.partners), 'motif')} at a fixed distance"
        return f"{summary}, led by {result.second.name}" if found else summary
    gaps = result.spacing.gaps
    if not gaps or gaps[0].log10_pvalue >= LOG10_SIGNIFICANT:
        return "no preferred spacing"
    side = "" if result.spacing.has_one_side(gaps[0].strand) else f" {gaps[0].side}"
    return f"gap of {gaps[0].gap}{side}, p = {format_probability(gaps[0].log10_pvalue)}"


def _tabulate_partners(result: Result) -> Table:
    """Each motif's best gap, if it has any pair."""

    def of_best_gap(read: Callable[[Spacing, Gap], Any]) -> Callable[[Partner], Any]:
        return lambda row: read(row.spacing, row.spacing.gaps[0]) if row.spacing.gaps else None

    return tabulate(
        result.partners,
        [
            ("id", "Motif", "text", lambda row: result.candidates[row.index].label),
            ("name", "Name", "text", lambda row: result.candidates[row.index].name),
            ("side", "Side", "text", of_best_gap(Spacing.describe_side)),
            ("strand", "Strand", "text", of_best_gap(Spacing.describe_strand)),
            ("gap", "Gap", "count", of_best_gap(lambda spacing, gap: gap.gap)),
            ("count", "Pairs", "count", of_best_gap(lambda spacing, gap: gap.count)),
            ("expected", "Expected", "number", of_best_gap(lambda spacing, gap: gap.expected)),
            ("log10_evalue", "E-value", "log10", lambda row: row.log10_evalue),
        ],
        lambda row: result.candidates[row.index],
    )


def _gap_document(gap: Gap) -> Document:
    return {
        "side": gap.side,
        "strand": gap.strand,
        "gap": gap.gap,
        "count": gap.count,
        "expected": gap.expected,
        "log10_pvalue": gap.log10_pvalue,
    }
