"""The result of spacing, for scripts, tables and the history."""

from operator import itemgetter

from motiftui.analyses.columns import EVALUE, MOTIF, NAME, PVALUE, Column, by_index, read_from
from motiftui.analyses.spacing.result import Gap, Result, Spacing
from motiftui.formats.storage.motifs import to_json_values
from motiftui.formats.writing.documents import Document, query_document
from motiftui.model.results.table import Table, tabulate
from motiftui.stats.significance import LOG10_SIGNIFICANT, take_significant
from motiftui.units import format_count, format_probability

# Of a spacing and one of its gaps
GAP_COLUMNS: list[Column] = [
    ("side", "Side", "text", lambda row: row[0].describe_side(row[1])),
    ("strand", "Strand", "text", lambda row: row[0].describe_strand(row[1])),
    ("gap", "Gap", "count", lambda row: row[1].gap),
    ("count", "Pairs", "count", lambda row: row[1].count),
    ("expected", "Expected", "number", lambda row: row[1].expected),
]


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
    rows = [(result.spacing, gap) for gap in result.spacing.gaps]
    return tabulate(rows, [*GAP_COLUMNS, *read_from(itemgetter(1), PVALUE)], lambda row: result.second)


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


def find_best_gap(spacing: Spacing) -> tuple[Spacing, Gap] | None:
    """As a row for `GAP_COLUMNS`; None where there is no pair."""
    return (spacing, spacing.gaps[0]) if spacing.gaps else None


def _tabulate_partners(result: Result) -> Table:
    motif_of = by_index(result.candidates)
    best_gap = read_from(lambda row: find_best_gap(row.spacing), *GAP_COLUMNS)
    return tabulate(result.partners, [*read_from(motif_of, MOTIF, NAME), *best_gap, EVALUE], motif_of)


def _gap_document(gap: Gap) -> Document:
    return {
        "side": gap.side,
        "strand": gap.strand,
        "gap": gap.gap,
        "count": gap.count,
        "expected": gap.expected,
        "log10_pvalue": gap.log10_pvalue,
    }
