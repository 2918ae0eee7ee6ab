"""The answers of the analyses."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from rich.text import Text

from motiftui.analyses.central.result import Centrality
from motiftui.analyses.enrich.result import Enrichment
from motiftui.formats.motifs.jaspar import CREDIT
from motiftui.model.matches import Match
from motiftui.model.sequences import offsets_of
from motiftui.project.results.answers import AnyMatch, MotifAnswer, PairSpacing, RunEvaluation, Scan
from motiftui.project.results.references import LabelledMotif
from motiftui.units import format_count, format_probability
from motiftui.views.charts import render_histogram
from motiftui.views.matches import matches_page
from motiftui.views.motifs import render_evalue
from motiftui.views.text import (
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    LazyLines,
    fit_columns,
    flow_cells,
    format_decimal,
    render_facts,
    render_heading,
    render_table,
    render_table_heading,
    render_table_row,
    wrap_text,
)

_MOST_DRAWN = 20
_SCAN_COLUMNS = (
    Column("Motif", max_width=24),
    Column("Sequence", max_width=30),
    Column("Start", right=True),
    Column("End", right=True, priority=2),
    Column("Strand"),
    Column("Score", right=True, priority=1),
    Column("p-value", right=True),
    Column("q-value", right=True),
    Column("Site", max_width=100, min_width=30),
)


def scan_lines(scan: Scan, canvas: Canvas) -> LazyLines:
    firsts = offsets_of(np.array([len(each.sites) for each in scan.tables]))
    total = int(firsts[-1])

    def cells(line: int) -> list[Cell]:
        which = int(np.searchsorted(firsts, line, side="right")) - 1
        found, row = scan.tables[which], line - firsts[which]
        index, start, end, strand, pvalue = found.sites[row].tolist()
        score, qvalue = (float(values[row]) for values in found.figures.values())
        sign = "+" if strand > 0 else "-"
        place = [found.names[index], f"{start + 1:,}", f"{end:,}", sign if found.nucleic else ""]
        chances = [format_probability(each).strip("-") for each in (pvalue, qvalue)]
        return [found.motif, *place, f"{score:.1f}", *chances, found.texts[row]]

    counts = [f"{each.motif}: {len(each.sites):,}" for each in scan.tables] if 1 < len(scan.tables) <= 12 else []
    head = flow_cells([Text(format_count(total, "site"), "bold"), *counts, *scan.notes[:1]], canvas.width)
    head += [line for note in scan.notes[1:3] for line in wrap_text(note, canvas.width, WARNING)]
    sample = np.concatenate(
        [np.linspace(0, total - 1, min(total, 300)).astype(int), firsts[1:][np.diff(firsts) > 0][:50] - 1]
    )
    widths = fit_columns(_SCAN_COLUMNS, [cells(line) for line in sample.tolist()], canvas.width)
    head += [render_table_heading(_SCAN_COLUMNS, widths)] if total else []
    return LazyLines(total, lambda page: [render_table_row(cells(line), _SCAN_COLUMNS, widths) for line in page], head)


def _render_matches(answers: Sequence[MotifAnswer[Sequence[AnyMatch]]], canvas: Canvas) -> list[Text]:
    lines: list[Text] = []
    for answer in answers[:_MOST_DRAWN]:
        motif = answer.query.motif
        lines += [*matches_page(_title(answer.query), motif.matrix, motif.alphabet, answer.result, canvas), Text()]
    rows = []
    for answer in answers[_MOST_DRAWN:]:
        best = (match.name if isinstance(match, Match) else match.id for match in answer.result[:3])
        rows.append([answer.query.label, answer.query.name, ", ".join(best)])
    if rows:
        lines += render_table([Column("Motif"), Column("Name"), Column("Best matches")], rows, canvas.width)
    # Only JASPAR names families.
    from_jaspar = any(isinstance(match, Match) and match.family for answer in answers for match in answer.result)
    return lines + wrap_text(CREDIT if from_jaspar else "", canvas.width, QUIET)


def _title(query: LabelledMotif) -> str:
    return f"{query.label} {query.name}"


def _render_enrichment(answers: Sequence[MotifAnswer[Enrichment]], canvas: Canvas) -> Sequence[Text]:
    figures = [Column(title, right=True) for title in ("Targets", "Controls", "Fold", "E-value", "AUROC")]
    columns = [
        Column("Motif", priority=1),
        Column("Name", max_width=24),
        Column("Consensus", max_width=30, priority=2),
        *figures,
    ]
    cells: list[list[Cell]] = [
        [
            answer.query.label,
            answer.result.name,
            answer.query.motif.consensus,
            f"{answer.result.target_share:.1%}",
            f"{answer.result.control_share:.1%}",
            format_decimal(answer.result.enrichment, 1),
            render_evalue(answer.result.log10_evalue),
            format_decimal(answer.result.auroc),
        ]
        for answer in answers
    ]
    return render_table(columns, cells, canvas.width)


def _render_centrality(answers: Sequence[MotifAnswer[Centrality]], canvas: Canvas) -> list[Text]:
    charts: list[Text] = []
    for answer in answers[:3]:
        result = answer.result
        ticks = (f"{result.positions[0]:,}", "centre", f"+{result.positions[-1]:,}")
        charts.append(render_heading(f"{answer.query.label} {result.name}: sites by position", canvas.width))
        charts += [*render_histogram(result.counts, ticks, min(canvas.width, 130), min(canvas.height // 4, 8)), Text()]
    figures = [Column(title, right=True) for title in ("Sites", "Window", "Inside", "Expected", "E-value")]
    cells: list[list[Cell]] = []
    for answer in answers:
        result = answer.result
        counts = [f"{count:,.0f}" for count in (result.sites, result.window, result.inside, result.expected)]
        cells.append([answer.query.label, result.name, *counts, render_evalue(result.log10_evalue)])
    table = list(render_table([Column("Motif"), Column("Name", max_width=30), *figures], cells, canvas.width))
    return [*table, Text(), *charts] if len(answers) <= 3 else charts + table


def _render_spacing(answer: PairSpacing, canvas: Canvas) -> list[Text]:
    first, second, spacing = _title(answer.first), _title(answer.second), answer.spacing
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


def _render_evaluation(evaluation: RunEvaluation, canvas: Canvas) -> list[Text]:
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


ANSWER_VIEWS: dict[str, Callable[[Any, Canvas], Sequence[Text]]] = {
    "identify": _render_matches,
    "enrich": _render_enrichment,
    "central": _render_centrality,
    "spacing": _render_spacing,
    "similar": _render_matches,
    "evaluate": _render_evaluation,
}
