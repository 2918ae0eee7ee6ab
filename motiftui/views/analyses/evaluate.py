"""A run's accuracy."""

from rich.text import Text

from motiftui.analyses.evaluate.result import Result
from motiftui.units import format_count
from motiftui.views.parts.text import (
    Canvas,
    Column,
    format_decimal,
    render_facts,
    render_heading,
    render_table,
)


def render(evaluation: Result, canvas: Canvas) -> list[Text]:
    title = f"Run {evaluation.run_id}'s first motif against {format_count(evaluation.true_sites, 'true site')}"
    first = evaluation.accuracy
    facts = {label: format_decimal(value) for label, value in first.measures().items()}
    facts["Letters"] = f"{first.tp:,} tp, {first.fp:,} fp, {first.fn:,} fn, {first.tn:,} tn"
    facts["Sites"] = f"{first.site_tp:,} found, {first.site_fn:,} missed, {first.site_fp:,} false"
    lines = [render_heading(title, canvas.width), *render_facts(facts, canvas.width)]
    if len(evaluation.motifs) < 2:
        return lines
    figures = [Column(title, right=True) for title in ("MCC", "Recall", "Precision", "Site recall")]
    columns = [Column("Motif", right=True), Column("Consensus", max_width=30), *figures]
    cells = []
    for motif in evaluation.motifs:
        accuracy = motif.accuracy
        measures = (accuracy.correlation, accuracy.recall, accuracy.precision, accuracy.site_recall)
        cells.append([str(motif.rank), motif.consensus, *map(format_decimal, measures)])
    return [*lines, Text(), *render_table(columns, cells, canvas.width)]
