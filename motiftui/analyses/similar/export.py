"""The result of similar, for scripts, tables and the history."""

from operator import itemgetter

from motiftui.analyses.columns import ALIGNMENT, QUERY, read_from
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
            *read_from(itemgetter(0), *QUERY),
            ("id", "Match", "text", lambda row: row[1].id),
            ("algorithm", "Algorithm", "text", lambda row: row[1].algorithm),
            ("set", "Set", "text", lambda row: row[1].set_name),
            ("consensus", "Consensus", "text", lambda row: row[1].consensus),
            *read_from(itemgetter(1), *ALIGNMENT),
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
