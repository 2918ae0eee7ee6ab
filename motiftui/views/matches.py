"""A motif over those that it resembles, in a database or in past runs."""

from collections.abc import Callable, Sequence

from rich.text import Text

from motiftui.analyses.cluster.result import Member
from motiftui.analyses.similar.result import PastMatch
from motiftui.formats.writing.documents import strand_sign
from motiftui.model.alphabet import Alphabet
from motiftui.model.matrices import ProbabilityMatrix, reverse_complement
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.names.matches import Match, Naming
from motiftui.model.results.table import Table
from motiftui.units import blank_controls, format_probability
from motiftui.views.motifs import render_aligned_logos, render_naming
from motiftui.views.parts.text import (
    QUIET,
    Canvas,
    Cell,
    Column,
    flow_cells,
    format_decimal,
    label_value,
    render_table,
    wrap_text,
)
from motiftui.views.sheets.sheet import Panel, Sheet, Tab

AnyMatch = Match | PastMatch

_MOST_DRAWN = 20
_NO_MATCH = "No similar motif was found."
_COLUMNS = (
    Column("Id"),
    Column("Name", max_width=30),
    Column("Family", max_width=30, priority=1),
    Column("p-value", right=True),
    Column("Similarity", right=True),
    Column("Offset", right=True),
    Column("Strand"),
    Column("Note"),
)


def _row(match: AnyMatch) -> list[Cell]:
    alignment = [format_decimal(match.similarity, 2), str(match.offset), strand_sign(match.strand)]
    if isinstance(match, PastMatch):
        return [match.id, match.name, "", "", *alignment, ""]
    note: Cell = ""
    if not match.convincing:
        note = Text("may be chance", QUIET)
    elif match.near_tie:
        note = "near tie"
    return [match.id, match.name, match.family, format_probability(match.log10_pvalue), *alignment, note]


def matches_page(
    title: str,
    matrix: ProbabilityMatrix,
    alphabet: Alphabet,
    matches: Sequence[AnyMatch],
    canvas: Canvas,
    verdict: Cell = "",
    is_named: bool = False,
) -> list[Text]:
    """The logos of the best matches, lined up under the motif's, then a table of all."""
    caption = flow_cells([Text(blank_controls(title), "bold"), verdict], canvas.width)
    if not matches:
        return caption + wrap_text("Nothing is like it.", canvas.width, QUIET)
    members = [(caption, matrix, 0)]
    drawn = 1 if canvas.height < 36 else 2
    convincing = [each for each in matches if isinstance(each, PastMatch) or each.convincing]
    for match in convincing[:drawn] or matches[: int(is_named)]:  # weak matches that agree can name a motif too
        members.append(align_match(match, canvas.width))
    listed = render_table(_COLUMNS, list(map(_row, matches)), canvas.width)
    return [*render_aligned_logos(members, alphabet, canvas.shorten(min(len(listed), 5) + 1)), Text(), *listed]


def _render_match(query: LabelledMotif, match: AnyMatch, canvas: Canvas) -> list[Text]:
    """Its logo, lined up under the motif's."""
    caption = flow_cells([Text(blank_controls(query.title), "bold")], canvas.width)
    members = [(caption, query.motif.matrix, 0), align_match(match, canvas.width)]
    return render_aligned_logos(members, query.motif.alphabet, canvas)


def build_match_tabs(
    table: Table,
    shown: Sequence[str],
    queries: Sequence[tuple[LabelledMotif, Sequence[AnyMatch]]],
    pages: Callable[[Canvas], list[Text]],
) -> list[Tab]:
    """`table` has a row for each match of each query."""
    pairs = [(query, match) for query, matches in queries for match in matches]
    sheet = Sheet("Matches", table, shown, lambda row, canvas: _render_match(*pairs[row], canvas), empty=_NO_MATCH)
    return [sheet, Panel("By motif", pages)]


def align_match(match: AnyMatch | Member, width: int) -> tuple[list[Text], ProbabilityMatrix, int]:
    is_reversed = match.strand < 0
    parts: list[Cell] = [
        Text(blank_controls(f"{match.id} {match.name}"), "bold"),
        "reversed" if is_reversed else "",
        label_value("similarity", format_decimal(match.similarity, 2)),
    ]
    return flow_cells(parts, width), reverse_complement(match.matrix) if is_reversed else match.matrix, match.offset


def render_queries(
    queries: Sequence[tuple[LabelledMotif, Sequence[AnyMatch]]], canvas: Canvas, namings: Sequence[Naming | None] = ()
) -> list[Text]:
    """A page for each of the first motifs, and a row for each of the rest: its verdict, or else its matches' ids."""
    lines: list[Text] = []
    rows = []
    for index, (query, matches) in enumerate(queries):
        naming = namings[index] if namings else None
        verdict = render_naming(naming, query.motif.seeded) if namings else ""
        if index < _MOST_DRAWN:
            motif = query.motif
            lines += [
                *matches_page(query.title, motif.matrix, motif.alphabet, matches, canvas, verdict, bool(naming)),
                Text(),
            ]
        else:
            rows.append([query.label, query.name, verdict or ", ".join(match.id for match in matches[:3])])
    if rows:
        lines += render_table(
            [Column("Motif"), Column("Name"), Column("Best matches", max_width=60)], rows, canvas.width
        )
    return lines
