"""The gaps between two motifs."""

from dataclasses import replace
from functools import partial

from rich.text import Text

from motiftui.analyses.spacing import export
from motiftui.analyses.spacing.result import Gap, Result, Spacing
from motiftui.model.names.labelled import LabelledMotif
from motiftui.project.project import Project
from motiftui.stats.significance import take_significant
from motiftui.units import format_count
from motiftui.views.motifs import render_beside_logo, render_evalue
from motiftui.views.parts.charts import render_distribution
from motiftui.views.parts.text import (
    QUIET,
    Canvas,
    Cell,
    Column,
    format_decimal,
    render_heading,
    render_table,
    wrap_text,
)
from motiftui.views.sheets.sheet import Panel, Sheet, SitesOf, Tab

_GAP_COLUMNS = (Column("Side"), Column("Strand"), *(Column(each, right=True) for each in ("Gap", "Pairs", "Expected")))


def render(result: Result, canvas: Canvas) -> list[Text]:
    first, second, spacing = result.first.title, result.second.title, result.spacing
    about = f"Of {format_count(spacing.anchors, 'sequence')} with {first}, {spacing.pairs:,} have {second} nearby."
    lines = _render_partners(result, canvas) + wrap_text(about, canvas.width)
    if not spacing.pairs:
        return lines
    columns = [*_GAP_COLUMNS, Column("p-value", right=True)]
    cells = [[*_format_gap(spacing, gap), render_evalue(gap.log10_pvalue)] for gap in spacing.gaps]
    lines += [Text(), *render_table(columns, cells, canvas.width)]
    for strand in dict.fromkeys(each.strand for each in spacing.arrangements):
        if strand == "same" or not any(spacing.palindromes):
            lines += [Text(), *render_gaps(spacing, strand, canvas.width, min(max(canvas.height // 5, 3), 8) + 4)]
    return lines


def list_tabs(result: Result, project: Project) -> list[Tab]:
    table = export.table(result)

    def second_of(row: int) -> LabelledMotif:
        return table.motif_of(row) or result.second

    def preview(row: int, canvas: Canvas) -> list[Text]:
        spacing = result.partners[row].spacing if result.partners else result.spacing
        if not spacing.gaps:
            return wrap_text("No sequence has a site of this motif near one of the first.", canvas.width)
        gap = spacing.gaps[0 if result.partners else row]
        return render_partner(second_of(row), spacing, gap, canvas)

    title = "Partners" if result.partners else "Gaps"
    sheet = Sheet(title, table, (), preview, lambda row: SitesOf(second_of(row), [result.first]))
    return [
        replace(sheet, empty="No sequence has sites of both motifs near each other."),
        Panel("Plots", partial(render, result)),
    ]


def render_partner(second: LabelledMotif, spacing: Spacing, gap: Gap, canvas: Canvas) -> list[Text]:
    """The second motif's logo, and the plot that has this gap."""
    return render_beside_logo(second.motif, partial(render_gaps, spacing, gap.strand), canvas)


def render_gaps(spacing: Spacing, strand: str, width: int, height: int) -> list[Text]:
    """How many pairs have each gap, with upstream gaps to the left of the first motif."""
    sides = {each.side: each.counts for each in spacing.arrangements if each.strand == strand}
    counts, title = list(sides["downstream"]), "gap"
    gaps = list(range(len(counts)))
    if not spacing.has_one_side(strand):
        counts, gaps = [*sides["upstream"][::-1], *counts], [*(-gap for gap in gaps[::-1]), *gaps]
        title = "gap upstream (-) and downstream of the first motif"
    where = "either strand" if any(spacing.palindromes) else f"the {strand} strand"
    plot = render_distribution(counts, gaps, Text(title, QUIET), min(width, 130), height - 1)
    return [render_heading(f"Pairs by gap, on {where}", width), *plot]


def _render_partners(result: Result, canvas: Canvas) -> list[Text]:
    """The significant motifs of a screen."""
    if not result.partners:
        return []
    found = take_significant(result.partners)
    about = f"{len(found):,} of {format_count(len(result.partners), 'motif')} at a fixed distance from the first."
    columns = [Column("Motif", priority=1), Column("Name", max_width=24), *_GAP_COLUMNS, Column("E-value", right=True)]
    cells: list[list[Cell]] = []
    for partner in found:
        motif, figures = result.candidates[partner.index], _format_gap(partner.spacing, partner.spacing.gaps[0])
        cells.append([motif.label, motif.name, *figures, render_evalue(partner.log10_evalue)])
    return [*wrap_text(about, canvas.width), *(render_table(columns, cells, canvas.width) if found else []), Text()]


def _format_gap(spacing: Spacing, gap: Gap) -> list[Cell]:
    place = spacing.describe_side(gap), spacing.describe_strand(gap)
    return [*place, str(gap.gap), f"{gap.count:,}", format_decimal(gap.expected, 1)]
