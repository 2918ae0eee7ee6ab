"""A study: its findings, its table of motifs, and the evidence for each."""

from dataclasses import replace
from functools import partial

import numpy as np
from rich.text import Text

from motiftui.analyses.study.findings import describe_findings, describe_pair, describe_size, describe_source
from motiftui.analyses.study.methods import describe_methods
from motiftui.analyses.study.result import VERDICTS, Family, Result, SetStudy
from motiftui.analyses.study.tables import tabulate_families, tabulate_known, tabulate_pairs, tabulate_sequences
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sites import make_sites
from motiftui.project.project import Project
from motiftui.project.results.marking import SiteQuery
from motiftui.reports.findings import describe_shares
from motiftui.views.analyses.central import render_positions
from motiftui.views.analyses.enrich import build_heat_map_tab, query_sites
from motiftui.views.analyses.heat_map import render_heat_map
from motiftui.views.analyses.spacing import render_partner
from motiftui.views.motifs import fit_motif_logo, render_evalue
from motiftui.views.parts.blocks import render_notes, render_paragraphs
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
from motiftui.views.sheets.marks import Marks
from motiftui.views.sheets.sheet import Panel, Sheet, SitesOf, Tab
from motiftui.views.sheets.sites import build_sequence_sheet, name_motif

_STYLES = {"direct": GOOD}
_WIDEST_TEXT = 120
_SHOWN = ("motif", "name", "consensus", "verdict", "log10_evalue", "target_share", "control_share")
_SHOWN_IF_ROOM = ("log10_central_evalue", "enrichment", "effect")
_LOGO_HEIGHT, _PLOT_HEIGHTS = 12, (9, 16)


def render(result: Result, canvas: Canvas) -> list[Text]:
    width, first = min(canvas.width, _WIDEST_TEXT), result.sets[0]
    lines = [] if result.across else wrap_text(describe_size(result, first), width, QUIET)
    lines += wrap_text(" ".join(describe_findings(result)), width)
    lines += render_notes(result.notes, width, WARNING)
    if result.families:
        lines += [Text(), *_render_families(result, canvas.width)]
    if result.across and result.across.families:
        lines += [Text(), render_heading("Motifs by sets", canvas.width), *render_heat_map(result.across, canvas)]
    elif not result.across and first.findings:
        lead = first.findings[0]
        lines += [Text(), render_heading(f"{lead.number}. {lead.name}: {VERDICTS[lead.verdict]}", canvas.width)]
        lines += [*wrap_text(lead.reason, width), *fit_motif_logo(lead.motif, canvas.shorten(3), 10)]
    return lines + _render_notes(result, width)


def list_tabs(result: Result, project: Project) -> list[Tab]:
    by_set = ["set"] if result.across else []
    tabs: list[Tab] = [Panel("Findings", partial(_render_account, result))]
    if rows := result.families:
        motifs = Sheet(
            "Motifs",
            tabulate_families(result),
            [*_SHOWN[:2], *by_set, *_SHOWN[2:], *_SHOWN_IF_ROOM],
            lambda row, canvas: _render_family(*rows[row], canvas),
            lambda row: _ask_for_sites(result, rows[row][0], rows[row][1].labelled),
        )
        plots = replace(motifs, title="Plots", preview=lambda row, canvas: _render_plots(*rows[row], canvas))
        tabs = [motifs, *tabs, plots]
    if result.across and result.across.families:
        tabs.append(build_heat_map_tab(result.across, result.across.lead_families()))
    if any(study.pairs for study in result.sets):
        tabs.append(_build_spacing_sheet(result, by_set))
    if any(study.known for study in result.sets):
        tabs.append(_build_known_sheet(result, by_set))
    return tabs if result.across else [*tabs, _build_sequence_sheet(result.sets[0])]


def _ask_for_sites(result: Result, study: SetStudy, motif: LabelledMotif | SiteQuery) -> SitesOf:
    return SitesOf(motif, [each.labelled for each in study.findings], result.sets.index(study))


def _build_spacing_sheet(result: Result, by_set: list[str]) -> Sheet:
    rows = [(study, pair) for study in result.sets for pair in study.pairs]

    def preview(row: int, canvas: Canvas) -> list[Text]:
        pair = rows[row][1]
        return render_partner(pair.second, pair.spacing, pair.spacing.gaps[0], canvas)

    def open_sites(row: int) -> SitesOf:
        study, pair = rows[row]
        return SitesOf(pair.second, [pair.first], result.sets.index(study))

    table = replace(tabulate_pairs(result), motif_of=lambda row: rows[row][1].second)
    shown = ["second_name", "first_name", *by_set, "gap", "log10_evalue", "count", "expected", "side", "strand"]
    return Sheet("Spacing", table, shown, preview, open_sites)


def _build_known_sheet(result: Result, by_set: list[str]) -> Sheet:
    rows = [(study, known) for study in result.sets for known in study.known]

    def open_sites(row: int) -> SitesOf | None:
        study, known = rows[row]
        if known.motif is None:
            return None
        return _ask_for_sites(result, study, query_sites(known.motif, known.enrichment, [study.comparison]))

    shown = ["name", *by_set, "log10_evalue", "enrichment", "target_share", "control_share", "motif", "consensus", "id"]
    return Sheet("Known", tabulate_known(result), shown, deeper=open_sites)


def _build_sequence_sheet(study: SetStudy) -> Sheet:
    table, findings = tabulate_sequences(study), study.findings
    names = [name_motif(each.labelled) for each in findings]
    first_count = len(table.columns) - len(findings)
    counts = [replace(each, title=name) for each, name in zip(table.columns[first_count:], names, strict=True)]
    table = replace(table, columns=[*table.columns[:first_count], *counts])

    def gather_marks() -> Marks:
        sites = [each.motif.sites for each in findings]
        motifs = np.repeat(np.arange(len(sites)), np.array(list(map(len, sites)), int))
        return Marks(np.concatenate([make_sites(), *sites]), motifs, names)

    shown = sorted((column.key for column in table.columns), key=lambda key: key in ("chromosome", "start", "end"))
    return build_sequence_sheet(table, shown, study.lengths, gather_marks)


def _render_family(study: SetStudy, family: Family, canvas: Canvas) -> list[Text]:
    """Its verdict with the reason, and its logo; then, as room allows, its plots and its source."""
    verdict = f"{VERDICTS[family.verdict].capitalize()}."
    lines = wrap_text(f"{verdict} {family.reason}", canvas.width)
    lines[0].stylize(f"bold {_STYLES.get(family.verdict, '')}", 0, len(verdict))
    shares = wrap_text(f"In {describe_shares(family.target_share, family.control_share, study.noun)}.", canvas.width)
    lines += shares if canvas.height > 10 else []
    room = canvas.height - len(lines)
    if room < _PLOT_HEIGHTS[0] + 11 or not (family.centrality or family.by_rank):
        lines += fit_motif_logo(family.motif, canvas.shorten(len(lines)), _LOGO_HEIGHT)
    else:
        lines += [*fit_motif_logo(family.motif, replace(canvas, height=room * 2 // 5), _LOGO_HEIGHT), Text()]
        lines += _render_plots(study, family, canvas.shorten(len(lines)))
    pairs = [describe_pair(each) for each in study.pairs if str(family.number) in (each.first.label, each.second.label)]
    more = wrap_text(" ".join([*pairs, describe_source(study, family)]), canvas.width, QUIET)
    return [*lines, Text(), *more] if len(lines) + len(more) < canvas.height else lines


def _render_account(result: Result, canvas: Canvas) -> list[Text]:
    width = min(canvas.width, _WIDEST_TEXT)
    lines = render_paragraphs(describe_findings(result), width) + render_paragraphs(result.notes, width, WARNING)
    lines += [render_heading("Methods", canvas.width), *wrap_text(describe_methods(result), width, QUIET), Text()]
    return lines + _render_notes(result, width)


def _render_notes(result: Result, width: int) -> list[Text]:
    notes = [f"{study.name}: {note}" if result.across else note for study in result.sets for note in study.notes]
    return render_notes(notes, width)


def _render_plots(study: SetStudy, family: Family, canvas: Canvas) -> list[Text]:
    """Its sites by position, beside its share by rank."""
    test = family.centrality if family.centrality and family.centrality.sites else None
    half = canvas.width // 2
    width = half - 2 if test and family.by_rank else canvas.width
    height, position, rank = min(max(canvas.height, 7), _PLOT_HEIGHTS[1]) - 1, [], []
    if test:
        position = [render_heading("Best sites, by position", width), *render_positions(test, width, height)]
    if shares := family.by_rank:
        title = Text(f"{study.ranking.lower()} (%)", QUIET)
        places = [round(100 * (place + 0.5) / len(shares)) for place in range(len(shares))]
        plot = render_distribution([round(100 * each) for each in shares], places, title, width, height)
        rank = [render_heading(f"% of {study.noun}s with a site", width), *plot]
    if position and rank:
        return join_side_by_side(position, rank, half)
    return position or rank or wrap_text("There are too few sequences for a plot.", canvas.width, QUIET)


def _render_families(result: Result, width: int) -> list[Text]:
    columns = [
        Column("Set", max_width=20, min_width=8),
        Column("#", right=True),
        Column("Name", max_width=34, min_width=14),
        Column("Consensus", max_width=30, min_width=10),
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
            family.motif.naming.label if family.motif.naming else "",
            family.motif.consensus,
            Text(VERDICTS[family.verdict], _STYLES.get(family.verdict, "")),
            f"{family.target_share:.1%}",
            f"{family.control_share:.1%}",
            render_evalue(family.log10_evalue),
            render_evalue(family.centrality.log10_evalue) if family.centrality else "",
        ]
        rows.append(cells if family.is_finding else [Text(as_text(cell).plain, QUIET) for cell in cells])
    return list(render_table(columns, rows, width))
