"""The gaps between two motifs."""

from rich.text import Text

from motiftui.analyses.spacing.result import Result
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.units import format_count
from motiftui.views.charts import render_histogram
from motiftui.views.motifs import render_evalue
from motiftui.views.text import (
    Canvas,
    Cell,
    Column,
    format_decimal,
    render_heading,
    render_table,
    wrap_text,
)


def render(result: Result, canvas: Canvas) -> list[Text]:
    first, second, spacing = result.first.title, result.second.title, result.spacing
    about = f"Of {format_count(spacing.anchors, 'sequence')} with {first}, {spacing.pairs:,} have {second} nearby."
    lines = _render_partners(result, canvas) + wrap_text(about, canvas.width)
    if not spacing.pairs:
        return lines
    columns = [
        Column("Side"),
        Column("Strand"),
        *(Column(title, right=True) for title in ("Gap", "Pairs", "Expected", "p-value")),
    ]
    cells: list[list[Cell]] = [
        [
            spacing.describe_side(gap),
            spacing.describe_strand(gap),
            str(gap.gap),
            f"{gap.count:,}",
            format_decimal(gap.expected, 1),
            render_evalue(gap.log10_pvalue),
        ]
        for gap in spacing.gaps
    ]
    lines += [Text(), *render_table(columns, cells, canvas.width)]
    sides = {(each.strand, each.side): each.counts for each in spacing.arrangements}
    for strand in dict.fromkeys(strand for strand, _ in sides):
        if strand == "opposite" and any(spacing.palindromes):
            continue
        title = "either strand" if any(spacing.palindromes) else f"the {strand} strand"
        counts = [*sides[strand, "upstream"][::-1], 0, *sides[strand, "downstream"]]
        ticks = (f"{len(counts) // 2 - 1} upstream", "first motif", f"{len(counts) // 2 - 1} downstream")
        if spacing.has_one_side(strand):
            counts, widest = list(sides[strand, "downstream"]), len(counts) // 2 - 1
            ticks = ("0", "letters between the sites", str(widest))
        lines += [Text(), render_heading(f"Pairs by gap, on {title}", canvas.width)]
        lines += render_histogram(counts, ticks, min(canvas.width, 130), min(canvas.height // 5, 8))
    return lines


def _render_partners(result: Result, canvas: Canvas) -> list[Text]:
    """The significant motifs of a screen."""
    if not result.partners:
        return []
    found = [partner for partner in result.partners if partner.log10_evalue < LOG10_SIGNIFICANT]
    about = f"{len(found):,} of {format_count(len(result.partners), 'motif')} at a fixed distance from the first."
    columns = [Column("Motif", priority=1), Column("Name", max_width=24), Column("Side"), Column("Strand")]
    columns += [Column(title, right=True) for title in ("Gap", "Pairs", "Expected", "E-value")]
    cells: list[list[Cell]] = []
    for partner in found:
        motif, spacing, gap = result.candidates[partner.index], partner.spacing, partner.spacing.gaps[0]
        place = [spacing.describe_side(gap), spacing.describe_strand(gap), str(gap.gap)]
        figures: list[Cell] = [f"{gap.count:,}", format_decimal(gap.expected, 1), render_evalue(partner.log10_evalue)]
        cells.append([motif.label, motif.name, *place, *figures])
    return [*wrap_text(about, canvas.width), *(render_table(columns, cells, canvas.width) if found else []), Text()]
