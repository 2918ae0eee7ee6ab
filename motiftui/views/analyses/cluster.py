"""Families of motifs: a table of all, then the largest with their members lined up."""

from rich.text import Text

from motiftui.analyses.cluster.export import headline
from motiftui.analyses.cluster.result import Family, Result
from motiftui.logos.terminal import colour_letters
from motiftui.model.matrices import reverse_complement
from motiftui.views.motifs import render_aligned_logos, render_factor
from motiftui.views.text import (
    Canvas,
    Cell,
    Column,
    blank_controls,
    flow_cells,
    format_decimal,
    label_value,
    render_heading,
    render_table,
)

_FAMILIES_DRAWN, _MEMBERS_DRAWN = 3, 2
_LOGO_HEIGHT = 8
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
            lines += _render_members(family, canvas)
    return lines


def _format_row(family: Family) -> list[Cell]:
    motif = family.average.motif
    members = (each.id if each.name == each.id else f"{each.id} {each.name}" for each in family.members[:10])
    consensus = colour_letters(motif.consensus, motif.alphabet)
    return [family.average.label, render_factor(motif), consensus, f"{len(family.members):,}", ", ".join(members)]


def _render_members(family: Family, canvas: Canvas) -> list[Text]:
    average = family.average.motif
    logos = [([Text("Average", "bold")], average.matrix, 0)]
    for member in family.members[:_MEMBERS_DRAWN]:
        parts: list[Cell] = [
            Text(blank_controls(f"{member.id} {member.name}"), "bold"),
            "reversed" if member.strand < 0 else "",
            label_value("similarity", format_decimal(member.similarity, 2)),
        ]
        matrix = member.matrix if member.strand > 0 else reverse_complement(member.matrix)
        logos.append((flow_cells(parts, canvas.width), matrix, member.offset))
    return render_aligned_logos(logos, average.alphabet, Canvas(canvas.width, _LOGO_HEIGHT * len(logos), canvas.ascii))
