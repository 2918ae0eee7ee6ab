"""The result of cluster, for scripts, motif files, tables and the history."""

from motiftui.analyses.cluster.result import Result
from motiftui.analyses.motif_writers import make_motif_writers
from motiftui.formats.writing.documents import Document, naming_document, strand_sign
from motiftui.model.motif import Motif
from motiftui.model.results.table import Table, tabulate
from motiftui.units import format_count


def document(result: Result) -> list[Document]:
    return [
        {
            "id": family.average.label,
            "name": family.average.name,
            **naming_document(family.average.motif.naming),
            "consensus": family.average.motif.consensus,
            "alphabet": family.average.motif.alphabet.letters,
            "matrix": family.average.motif.matrix.tolist(),
            "members": [member.id for member in family.members],
            "alignments": [
                {
                    "name": each.name,
                    "similarity": each.similarity,
                    "offset": each.offset,
                    "strand": strand_sign(each.strand),
                }
                for each in family.members
            ],
        }
        for family in result.families
    ]


def table(result: Result) -> Table:
    return tabulate(
        result.families,
        [
            ("id", "Family", "text", lambda row: row.average.label),
            ("name", "Name", "text", lambda row: row.average.name),
            ("consensus", "Consensus", "text", lambda row: row.average.motif.consensus),
            ("size", "Size", "count", lambda row: len(row.members)),
            ("members", "Members", "text", lambda row: ",".join(member.id for member in row.members)),
            ("member_names", "Their names", "text", lambda row: ",".join(member.name for member in row.members)),
        ],
        lambda row: row.average,
    )


def headline(result: Result) -> str:
    motifs = format_count(sum(len(family.members) for family in result.families), "motif")
    return f"{motifs} in {len(result.families):,} {'family' if len(result.families) == 1 else 'families'}"


def _list_averages(result: Result) -> list[Motif]:
    return [family.average.motif for family in result.families]


WRITERS = make_motif_writers(_list_averages)
