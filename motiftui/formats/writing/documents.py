"""Parts of the JSON that scripts rely on. Each key is written out here, so that renaming a field cannot change it.

Keys may be added, never renamed or dropped.
"""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from motiftui.formats.intervals.site_writers import genome_coordinates, record_coordinates
from motiftui.formats.storage.motifs import to_json_values
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.names.matches import Match, Naming
from motiftui.model.results.report import Lengths, SiteTable
from motiftui.model.sets.records import Origin
from motiftui.model.sites import Sites

Document = dict[str, Any]


def dumps(document: Any) -> str:
    return json.dumps(document, allow_nan=False) + "\n"


def stream_document(key: str, blocks: Iterable[list[Document]], rest: Callable[[], Document]) -> Iterator[str]:
    """A document whose first key has the rows of all the blocks. The `rest` of it is asked for when they end."""
    separator = ""
    yield f"{{{json.dumps(key)}: ["
    for rows in filter(None, blocks):
        yield separator + json.dumps(rows, allow_nan=False)[1:-1]
        separator = ", "
    yield "], " + dumps(rest())[1:]


def strand_sign(strand: int) -> str:
    return "+" if strand > 0 else "-"


def site_documents(
    sites: Sites, names: Sequence[str], lengths: Lengths, origins: Sequence[Origin] | None
) -> list[Document]:
    table = SiteTable((), sites, (), names, lengths, origins)
    pvalues = [each if math.isfinite(each) else None for each in sites["log10_pvalue"].astype(float).round(5).tolist()]
    documents: list[Document] = [
        {"sequence": name, "start": start, "end": end, "strand": strand, "log10_pvalue": pvalue}
        for name, start, end, strand, pvalue in zip(*record_coordinates(table).to_lists(), pvalues, strict=True)
    ]
    if origins:
        for document, chromosome, start, end, strand in zip(
            documents, *genome_coordinates(table).to_lists(), strict=True
        ):
            document["genome"] = {"chromosome": chromosome, "start": start, "end": end, "strand": strand}
    return documents


def match_document(match: Match) -> Document:
    document = {
        "id": match.id,
        "name": match.name,
        "log10_pvalue": match.log10_pvalue,
        "log10_evalue": match.log10_evalue,
        "offset": match.offset,
        "strand": strand_sign(match.strand),
        "similarity": match.similarity,
        "near_tie": match.near_tie,
        "family": match.family,
        "convincing": match.convincing,
    }
    return to_json_values(document)


def naming_document(naming: Naming | None) -> Document:
    return {
        "factor": naming.label if naming else None,
        "factor_family": (naming.family or None) if naming else None,
        "factors": list(naming.factors) if naming else [],
    }


def query_document(query: LabelledMotif) -> Document:
    return {
        "motif": query.label,
        "name": query.name,
        "consensus": query.motif.consensus,
        "alphabet": query.motif.alphabet.letters,
        "matrix": matrix_rows(query.motif.matrix),
    }


def matrix_rows(matrix: ProbabilityMatrix) -> list[list[float]]:
    return to_json_values(matrix.round(4))
