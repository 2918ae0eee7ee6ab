"""Motifs ranked by their enrichment; for several sets, a heat map and then each set's ranking."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from rich.text import Text

from motiftui.analyses.enrich import export
from motiftui.analyses.enrich.result import Comparison, Enrichment, Result
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.results.table import TableColumn
from motiftui.project.project import Project
from motiftui.project.results.marking import SiteQuery
from motiftui.views.analyses.heat_map import build_heat_map_sheet, render_heat_map
from motiftui.views.motifs import render_evalue
from motiftui.views.parts.blocks import render_notes
from motiftui.views.parts.text import (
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
from motiftui.views.sheets.sheet import MOST_MARKED, Deeper, Sheet, SitesOf, Tab, list_notes

_FEWEST_ROWS = 10  # shown for one set, even if they are not significant
_ROWS_FOR_EACH_SET = 3
_SHOWN = ("name", "log10_evalue", "enrichment", "target_share", "control_share", "consensus", "family", "id", "auroc")
_ROUNDING = 0.05  # bits
_LEAST_SHARE = 1e-4  # of a letter, so that no score is infinite


def render(result: Result, canvas: Canvas) -> Sequence[Text]:
    head, significant = render_notes(result.notes, canvas.width), result.significant_rows
    several = len(result.comparisons) > 1
    summary = export.count_enriched(result)
    rows = result.rows
    if result.folded and (several or len(rows) > _FEWEST_ROWS):
        rows = result.lead_families()
        if significant:
            count = len(result.families)
            summary += f", in {count:,} {'family' if count == 1 else 'families'}; --all-motifs lists each"
        if not (several and rows):
            rows += result.rows[len(significant) : len(significant) + max(_FEWEST_ROWS - len(rows), 0)]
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


def list_tabs(result: Result, project: Project) -> list[Tab]:
    leads = result.lead_families()
    every = _build_sheet(result, leads, result.rows)
    tabs: list[Tab] = [every, *list_notes(result.notes)]
    if leads and result.folded:
        tabs.insert(0, _fold_families(result, every))
    if leads and len(result.comparisons) > 1:
        tabs.insert(0, build_heat_map_tab(result, leads))
    return tabs


def build_heat_map_tab(result: Result, leads: list[Enrichment]) -> Sheet:
    return build_heat_map_sheet(result, partial(_build_sheet, result, leads))


def query_sites(motif: LabelledMotif, row: Enrichment, comparisons: Sequence[Comparison]) -> SiteQuery:
    """Those that reach the threshold which the test chose."""
    shares = np.mean([list(each.of_targets.letters.values()) for each in comparisons], axis=0)
    return SiteQuery(motif, row.threshold - _ROUNDING, tuple(np.maximum(shares, _LEAST_SHARE).tolist()))


def _build_sheet(result: Result, leads: list[Enrichment], rows: Sequence[Enrichment]) -> Sheet:
    """A row opens its motif's sites, with those of its set's other `leads` marked."""

    def query(row: Enrichment) -> SiteQuery:
        return query_sites(result.motifs[row.index], row, result.comparisons)

    def open_sites(index: int) -> SitesOf:
        row = rows[index]
        family = result.family_of.get(row.index)
        others = (each for each in leads if each.set == row.set and result.family_of[each.index] is not family)
        return SitesOf(query(row), list(map(query, islice(others, MOST_MARKED))), 0 if result.binned else row.set)

    shown = ["set", *_SHOWN] if len(result.comparisons) > 1 else _SHOWN
    return Sheet("All motifs", export.table(replace(result, rows=rows)), shown, deeper=open_sites)


def _fold_families(result: Result, every: Sheet) -> Sheet:
    """A row for each family's best motif in each set."""
    by_lead = {rows[0]: rows for rows in result.group_rows()}

    def open_members(index: int) -> Deeper | None:
        if len(by_lead[index]) == 1:
            return every.deeper(index)
        name = result.family_of[result.rows[index].index].name
        shown = [key for key in _SHOWN if key != "family"]
        return replace(every, title=f"{len(by_lead[index]):,} motifs of {name}", shown=shown, rows=by_lead[index])

    sizes = TableColumn("members", "Motifs", "count", [len(by_lead.get(row, ())) for row in range(len(result.rows))])
    shown = [{"name": "family", "family": "name"}.get(key, key) for key in every.shown]
    table = replace(every.table, columns=[*every.table.columns, sizes])
    return Sheet("Families", table, [*shown[:-3], "members", *shown[-3:]], deeper=open_members, rows=list(by_lead))
