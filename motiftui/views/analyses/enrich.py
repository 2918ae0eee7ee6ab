"""Motifs ranked by their enrichment."""

from collections.abc import Sequence

from rich.text import Text

from motiftui.analyses.enrich.result import Result
from motiftui.views.motifs import render_evalue
from motiftui.views.text import (
    Canvas,
    Cell,
    Column,
    format_decimal,
    render_table,
)


def render(result: Result, canvas: Canvas) -> Sequence[Text]:
    figures = [Column(title, right=True) for title in ("Targets", "Controls", "Fold", "E-value", "AUROC")]
    columns = [
        Column("Motif", priority=1),
        Column("Name", max_width=24),
        Column("Consensus", max_width=30, priority=2),
        *figures,
    ]
    cells: list[list[Cell]] = [
        [
            result.motifs[row.index].label,
            row.name,
            result.motifs[row.index].motif.consensus,
            f"{row.target_share:.1%}",
            f"{row.control_share:.1%}",
            format_decimal(row.enrichment, 1),
            render_evalue(row.log10_evalue),
            format_decimal(row.auroc),
        ]
        for row in result.rows
    ]
    return render_table(columns, cells, canvas.width)
