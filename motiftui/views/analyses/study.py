"""A study: its findings, its table of motifs, and the evidence for each."""

from dataclasses import replace
from functools import partial

from rich.text import Text

from motiftui.analyses.study.findings import describe_findings, describe_size
from motiftui.analyses.study.methods import describe_methods
from motiftui.analyses.study.result import VERDICTS, Family, Pair, Result, SetStudy
from motiftui.analyses.study.tables import tabulate_families, tabulate_known, tabulate_pairs, tabulate_sequences
from motiftui.project.project import Project
from motiftui.views.analyses.enrich import build_heat_map_tab
from motiftui.views.analyses.heat_map import render_heat_map
from motiftui.views.analyses.spacing import render_gaps
from motiftui.views.motifs import fit_logo, render_beside_logo, render_evalue
from motiftui.views.parts.charts import render_distribution
from motiftui.views.parts.text import (
    GOOD,
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    as_text,
    join_side_by_side,
    render_heading,
    render_table,
    wrap_text,
)
from motiftui.views.sheets.sheet import Panel, Sheet, SitesOf, Tab

_STYLES = {"direct": GOOD}
_WIDEST_TEXT = 120
_SHOWN = (
    "motif",
    "name",
    "verdict",
    "log10_evalue",
    "target_share",
    "control_share",
    "log10_central_evalue",
    "consensus",
)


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
    return lines + _render_notes(result, width)


def list_tabs(result: Result, project: Project) -> list[Tab]:
    rows, by_set = result.families, ["set"] if result.across else []

    def open_sites(row: int) -> SitesOf:
        study, family = rows[row]
        others = [each.labelled for each in study.findings]
        return SitesOf(family.labelled, others, result.sets.index(study))

    tabs: list[Tab] = [Panel("Findings", partial(_render_account, result))]
    if rows:
        table, shown = tabulate_families(result), [*by_set, *_SHOWN]
        motifs = Sheet("Motifs", table, shown, lambda row, canvas: render_family(*rows[row], canvas), open_sites)
        plots = replace(motifs, title="Plots", preview=lambda row, canvas: _render_plots(*rows[row], canvas))
        tabs = [motifs, *tabs, plots]
    if result.across and result.across.families:
        tabs.append(build_heat_map_tab(result.across, result.across.lead_families()))
    if pairs := [pair for study in result.sets for pair in study.pairs]:
        shown = [*by_set, "first_name", "second_name", "gap", "log10_evalue", "count", "expected", "side", "strand"]
        tabs.append(
            Sheet("Spacing", tabulate_pairs(result), shown, lambda row, canvas: _render_pair(pairs[row], canvas))
        )
    if any(study.known for study in result.sets):
        shown = [*by_set, "name", "log10_evalue", "enrichment", "target_share", "control_share", "motif", "consensus"]
        tabs.append(Sheet("Known", tabulate_known(result), [*shown, "id"]))
    if not result.across:
        table = tabulate_sequences(result.sets[0])
        shown = sorted((column.key for column in table.columns), key=lambda key: key in ("chromosome", "start", "end"))
        tabs.append(Sheet("Sequences", table, shown))
    return tabs


def render_family(study: SetStudy, family: Family, canvas: Canvas) -> list[Text]:
    """Its verdict with the reason, and its logo."""
    motif, width = family.motif, min(canvas.width, _WIDEST_TEXT)
    lines = [render_heading(f"{family.number}. {family.name}: {VERDICTS[family.verdict]}", canvas.width)]
    lines += wrap_text(family.reason, width)
    room = Canvas(canvas.width, canvas.height - len(lines), canvas.ascii)
    return lines + fit_logo(motif.matrix, motif.alphabet, room, 10, gap=motif.gap)


def _render_account(result: Result, canvas: Canvas) -> list[Text]:
    width = min(canvas.width, _WIDEST_TEXT)
    lines = [line for sentence in describe_findings(result) for line in (*wrap_text(sentence, width), Text())]
    lines += [line for note in result.notes for line in (*wrap_text(note, width, WARNING), Text())]
    lines += [render_heading("Methods", canvas.width), *wrap_text(describe_methods(result), width, QUIET), Text()]
    return lines + _render_notes(result, width)


def _render_notes(result: Result, width: int) -> list[Text]:
    notes = [f"{study.name}: {note}" if result.across else note for study in result.sets for note in study.notes]
    return [line for note in notes for line in wrap_text(note, width, QUIET)]


def _render_plots(study: SetStudy, family: Family, canvas: Canvas) -> list[Text]:
    """Its sites by position, beside its share by rank."""
    width, height, position, rank = canvas.width // 2, min(max(canvas.height, 6), 16), [], []
    if (test := family.centrality) and test.sites:
        title = Text("best sites from the centre", QUIET)
        position = render_distribution(test.counts, test.positions, title, width - 2, height, test.curve)
    if shares := family.by_rank:
        title = Text(f"% with a site, by {'order' if study.scores is None else 'rank'} (%)", QUIET)
        places = [round(100 * (place + 0.5) / len(shares)) for place in range(len(shares))]
        rank = render_distribution([round(100 * each) for each in shares], places, title, width - 2, height)
    if position and rank:
        return join_side_by_side(position, rank, width)
    return position or rank or wrap_text("There are too few sequences for a plot.", canvas.width, QUIET)


def _render_pair(pair: Pair, canvas: Canvas) -> list[Text]:
    return render_beside_logo(
        pair.second.motif, partial(render_gaps, pair.spacing, pair.spacing.gaps[0].strand), canvas
    )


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
