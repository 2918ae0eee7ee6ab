"""A study: its findings, its table of motifs, and the evidence for each."""

from rich.text import Text

from motiftui.analyses.study.findings import describe_findings, describe_size, describe_source
from motiftui.analyses.study.result import VERDICTS, Family, Result, SetStudy
from motiftui.views.analyses.central import render_positions
from motiftui.views.analyses.heat_map import render_heat_map
from motiftui.views.charts import render_distribution
from motiftui.views.motifs import fit_logo, render_evalue
from motiftui.views.text import (
    GOOD,
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    as_text,
    render_heading,
    render_table,
    wrap_text,
)

_STYLES = {"direct": GOOD}
_WIDEST_TEXT, _WIDEST_PLOT = 120, 100


def render(result: Result, canvas: Canvas) -> list[Text]:
    width, first = min(canvas.width, _WIDEST_TEXT), result.sets[0]
    lines = [] if result.across else wrap_text(describe_size(result, first), width, QUIET)
    lines += wrap_text(" ".join(describe_findings(result)), width)
    lines += [line for note in result.notes for line in wrap_text(note, width, WARNING)]
    if result.families:
        lines += [Text(), *_render_families(result, canvas.width)]
    if result.across and result.across.families:
        lines += [Text(), render_heading("Motifs by sets", canvas.width), *render_heat_map(result.across, canvas)]
    elif not result.across and first.findings:
        lines += [Text(), *render_family(first, first.findings[0], canvas)]
    notes = [f"{study.name}: {note}" if result.across else note for study in result.sets for note in study.notes]
    return lines + [line for note in notes for line in wrap_text(note, width, QUIET)]


def render_family(study: SetStudy, family: Family, canvas: Canvas) -> list[Text]:
    """Its verdict with the reason, and its logo."""
    motif, width = family.motif, min(canvas.width, _WIDEST_TEXT)
    lines = [render_heading(f"{family.number}. {family.name}: {VERDICTS[family.verdict]}", canvas.width)]
    lines += wrap_text(family.reason, width)
    room = Canvas(canvas.width, canvas.height - len(lines), canvas.ascii)
    return lines + fit_logo(motif.matrix, motif.alphabet, room, 10, gap=motif.gap)


def render_evidence(study: SetStudy, family: Family, canvas: Canvas) -> list[Text]:
    width, height = min(canvas.width, _WIDEST_PLOT), min(max(canvas.height // 4, 4), 8)
    lines = render_family(study, family, canvas)
    lines += wrap_text(describe_source(study, family), min(canvas.width, _WIDEST_TEXT), QUIET)
    if (test := family.centrality) and test.sites:
        lines += [Text(), render_heading("Best sites by position", canvas.width)]
        lines += render_positions(test, width, height + 3)
    if family.by_rank:
        lines += [Text(), render_heading(f"Per cent of {study.noun}s with a site", canvas.width)]
        shares, bins = [100 * share for share in family.by_rank], len(family.by_rank)
        ranks = [round((number + 0.5) * len(study.names) / bins) for number in range(bins)]
        lines += render_distribution(shares, ranks, Text(study.ranking.lower(), QUIET), width, height + 3)
    return lines


def _render_families(result: Result, width: int) -> list[Text]:
    columns = [
        Column("Set", max_width=20, min_width=8),
        Column("#", right=True),
        Column("Name", max_width=34, min_width=14),
        Column("Consensus", max_width=30, priority=3, min_width=12),
        Column("Verdict"),
        Column("Targets", right=True),
        Column("Controls", right=True, priority=1),
        Column("E-value", right=True),
        Column("Central E", right=True, priority=2),
    ]
    rows: list[list[Cell]] = []
    for study, family in result.families:
        cells: list[Cell] = [
            study.name if result.across else "",
            str(family.number),
            family.name,
            family.motif.consensus if family.motif.naming else "",
            Text(VERDICTS[family.verdict], _STYLES.get(family.verdict, "")),
            f"{family.target_share:.1%}",
            f"{family.control_share:.1%}",
            render_evalue(family.log10_evalue),
            render_evalue(family.centrality.log10_evalue) if family.centrality else "",
        ]
        rows.append(cells if family.is_finding else [Text(as_text(cell).plain, QUIET) for cell in cells])
    return list(render_table(columns, rows, width))
