"""The gaps between two motifs."""

from rich.text import Text

from motiftui.analyses.spacing.result import Result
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
    lines = wrap_text(about, canvas.width)
    if not spacing.pairs:
        return lines
    columns = [
        Column("Side"),
        Column("Strand"),
        *(Column(title, right=True) for title in ("Gap", "Pairs", "Expected", "p-value")),
    ]
    cells: list[list[Cell]] = [
        [
            gap.side,
            gap.strand,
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
        counts = [*sides[strand, "upstream"][::-1], 0, *sides[strand, "downstream"]]
        ticks = (f"{len(counts) // 2 - 1} upstream", "first motif", f"{len(counts) // 2 - 1} downstream")
        lines += [Text(), render_heading(f"Pairs by gap, on the {strand} strand", canvas.width)]
        lines += render_histogram(counts, ticks, min(canvas.width, 130), min(canvas.height // 5, 8))
    return lines
