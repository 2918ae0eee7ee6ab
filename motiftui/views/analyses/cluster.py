"""Families of motifs: a table of all, then the largest with their members lined up."""

from dataclasses import replace

from rich.text import Text

from motiftui.analyses.cluster import export
from motiftui.analyses.cluster.export import headline
from motiftui.analyses.cluster.result import Family, Member, Result
from motiftui.formats.writing.documents import strand_sign
from motiftui.logos.terminal import colour_letters
from motiftui.model.results.table import tabulate
from motiftui.project.project import Project
from motiftui.units import blank_controls, format_count
from motiftui.views.matches import align_match
from motiftui.views.motifs import render_aligned_logos, render_factor
from motiftui.views.parts.text import Canvas, Cell, Column, render_heading, render_table
from motiftui.views.sheets.sheet import Sheet, Tab

_FAMILIES_DRAWN, _MEMBERS_DRAWN = 3, 2
_HEIGHT = 24  # of a family's logos together
_COLUMNS = (
    Column("Family"),
    Column("Name", max_width=36, min_width=18),
    Column("Consensus", max_width=30, min_width=14),
    Column("Size", right=True),
    Column("Members", max_width=70, min_width=16, priority=1),
)


def render(result: Result, canvas: Canvas) -> list[Text]:
    table = render_table(_COLUMNS, list(map(_format_row, result.families)), canvas.width)
    lines = [Text(headline(result), "bold"), *table]
    for family in result.families[:_FAMILIES_DRAWN]:
        if len(family.members) > 1:
            lines += [Text(), render_heading(blank_controls(family.average.title), canvas.width)]
            lines += _render_members(family, family.members[:_MEMBERS_DRAWN], replace(canvas, height=_HEIGHT))
    return lines


def _format_row(family: Family) -> list[Cell]:
    motif = family.average.motif
    members = (each.id if each.name == each.id else f"{each.id} {each.name}" for each in family.members[:10])
    consensus = colour_letters(motif.consensus, motif.alphabet)
    return [family.average.label, render_factor(motif), consensus, f"{len(family.members):,}", ", ".join(members)]


def _render_members(family: Family, members: list[Member], canvas: Canvas) -> list[Text]:
    average = family.average.motif
    logos = [([Text("Average", "bold")], average.matrix, 0), *(align_match(each, canvas.width) for each in members)]
    return render_aligned_logos(logos, average.alphabet, canvas)


def list_tabs(result: Result, project: Project) -> list[Tab]:
    shown = ("name", "size", "consensus", "id", "member_names")
    return [Sheet("Families", export.table(result), shown, deeper=lambda row: _list_members(result.families[row]))]


def _list_members(family: Family) -> Sheet:
    table = tabulate(
        family.members,
        [
            ("id", "Motif", "text", lambda row: row.id),
            ("name", "Name", "text", lambda row: row.name),
            ("similarity", "Similarity", "number", lambda row: row.similarity),
            ("offset", "Offset", "count", lambda row: row.offset),
            ("strand", "Strand", "text", lambda row: strand_sign(row.strand)),
        ],
    )
    title = f"{format_count(len(family.members), 'motif')} of {family.average.name}"
    return Sheet(title, table, preview=lambda row, canvas: _render_members(family, [family.members[row]], canvas))
