"""Motifs ranked by their enrichment; for several sets, a heat map and then each set's ranking."""

from collections.abc import Sequence

from rich.text import Text

from motiftui.analyses.enrich.result import Enrichment, Result
from motiftui.units import format_count
from motiftui.views.analyses.heat_map import render_heat_map
from motiftui.views.motifs import render_evalue
from motiftui.views.text import (
    QUIET,
    Canvas,
    Cell,
    Column,
    LazyLines,
    as_text,
    format_decimal,
    render_heading,
    render_table,
    wrap_text,
)

_FEWEST_ROWS = 10  # shown for one set, even if they are not significant
_ROWS_FOR_EACH_SET = 3


def render(result: Result, canvas: Canvas) -> Sequence[Text]:
    head = [line for note in result.notes for line in wrap_text(note, canvas.width, QUIET)]
    significant = [row for row in result.rows if row.significant]
    several = len(result.comparisons) > 1
    summary = f"{len({row.index for row in significant}):,} of {format_count(len(result.motifs), 'motif')} enriched"
    rows = result.rows
    if result.folded and (several or len(rows) > _FEWEST_ROWS):
        rows = result.lead_families()
        if significant:
            count = len(result.families)
            summary += f", in {count:,} {'family' if count == 1 else 'families'}; --all-motifs lists each"
        if not (several and rows):
            rows += [row for row in result.rows if not row.significant][: max(_FEWEST_ROWS - len(rows), 0)]
    head += [*wrap_text(summary + ".", canvas.width, "bold"), Text()]
    if several and significant:
        head += [*render_heat_map(result, canvas), Text(), render_heading("Each set's best", canvas.width)]
        by_set = [[row for row in rows if row.set == number] for number in range(len(result.comparisons))]
        rows = [row for own in by_set for row in (own[:_ROWS_FOR_EACH_SET] if result.folded else own)]
    table = _render_rows(result, rows, len(rows) < len(result.rows), canvas.width)
    return LazyLines(len(table), lambda page: [table[line] for line in page], head)


def _render_rows(result: Result, rows: Sequence[Enrichment], folded: bool, width: int) -> Sequence[Text]:
    columns = [
        Column("Set", max_width=20, min_width=14),
        Column("Motif", priority=3),
        Column("Name", max_width=24, min_width=12),
        Column("Family", max_width=34, priority=1, min_width=16),
        Column("Consensus", max_width=30, priority=2, min_width=12),
        *(Column(title, right=True) for title in ("Targets", "Controls", "Fold", "E-value")),
        Column("AUROC", right=True, priority=4),
    ]
    cells: list[list[Cell]] = []
    for row in rows:
        family = result.family_of.get(row.index)
        others = len(family.members) - 1 if family and folded else 0
        cells.append(
            [
                result.comparisons[row.set].name if len(result.comparisons) > 1 else "",
                result.motifs[row.index].label,
                Text.assemble(as_text(row.name), (f" +{others}" if others else "", QUIET)),
                family.name if family and family.name != row.name else "",
                result.motifs[row.index].motif.consensus,
                f"{row.target_share:.1%}",
                f"{row.control_share:.1%}",
                format_decimal(row.enrichment, 1),
                render_evalue(row.log10_evalue),
                format_decimal(row.auroc),
            ]
        )
    return render_table(columns, cells, width)
