"""The result of similar, for scripts, tables and the history."""

from motiftui.analyses.similar.result import PastMatch, Result
from motiftui.formats.writing.documents import Document, matrix_rows, query_document, strand_sign
from motiftui.model.results.table import Table, tabulate
from motiftui.units import format_count


def document(result: Result) -> list[Document]:
    return [
        query_document(each.query) | {"matches": [_past_match_document(match) for match in each.matches]}
        for each in result.queries
    ]


def table(result: Result) -> Table:
    return tabulate(
        [(each.query, match) for each in result.queries for match in each.matches],
        [
            ("motif", "Motif", "text", lambda row: row[0].label),
            ("motif_name", "Motif name", "text", lambda row: row[0].name),
            ("id", "Match", "text", lambda row: row[1].id),
            ("algorithm", "Algorithm", "text", lambda row: row[1].algorithm),
            ("set", "Set", "text", lambda row: row[1].set_name),
            ("consensus", "Consensus", "text", lambda row: row[1].consensus),
            ("similarity", "Similarity", "number", lambda row: row[1].similarity),
            ("offset", "Offset", "count", lambda row: row[1].offset),
            ("strand", "Strand", "text", lambda row: strand_sign(row[1].strand)),
        ],
        lambda row: row[0],
    )


def headline(result: Result) -> str:
    return format_count(sum(len(each.matches) for each in result.queries), "similar motif")


def _past_match_document(match: PastMatch) -> Document:
    return {
        "id": match.id,
        "run": match.run_id,
        "algorithm": match.algorithm,
        "set": match.set_name,
        "consensus": match.consensus,
        "similarity": match.similarity,
        "offset": match.offset,
        "strand": strand_sign(match.strand),
        "matrix": matrix_rows(match.matrix),
    }
