"""The result of identify, for scripts, tables and the history."""

from operator import itemgetter

from motiftui.analyses.columns import ALIGNMENT, EVALUE, PVALUE, QUERY, read_from
from motiftui.analyses.identify.result import Result
from motiftui.formats.writing.documents import (
    Document,
    match_document,
    matrix_rows,
    naming_document,
    query_document,
)
from motiftui.model.results.table import Table, tabulate
from motiftui.units import format_count


def document(result: Result) -> list[Document]:
    documents = []
    for each in result.queries:
        matches = [match_document(match) | {"matrix": matrix_rows(match.matrix)} for match in each.matches]
        documents.append(query_document(each.query) | naming_document(each.naming) | {"matches": matches})
    return documents


def table(result: Result) -> Table:
    return tabulate(
        [(each.query, match, each.naming) for each in result.queries for match in each.matches],
        [
            *read_from(itemgetter(0), *QUERY),
            ("factor", "Factor", "text", lambda row: row[2].label if row[2] else None),
            ("id", "Match", "text", lambda row: row[1].id),
            ("name", "Name", "text", lambda row: row[1].name),
            ("family", "Family", "text", lambda row: row[1].family),
            *read_from(itemgetter(1), PVALUE, EVALUE, *ALIGNMENT),
        ],
        lambda row: row[0],
    )


def headline(result: Result) -> str:
    names = [each.naming.label for each in result.queries if each.naming]
    summary = f"{len(names):,} of {format_count(len(result.queries), 'motif')} named"
    return f"{summary}: {'; '.join(names[:3])}" if names else summary
