"""The sites of a scan."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from rich.text import Text

from motiftui.analyses.scan import export
from motiftui.analyses.scan.result import Result
from motiftui.formats.writing.documents import strand_sign
from motiftui.model.results.table import tabulate
from motiftui.model.sequences import offsets_of
from motiftui.project.project import Project
from motiftui.units import format_count, format_probability
from motiftui.views.parts.blocks import render_long_table, render_notes
from motiftui.views.parts.text import (
    WARNING,
    Canvas,
    Cell,
    Column,
    flow_cells,
    render_table,
)
from motiftui.views.sheets.sheet import Panel, Sheet, Tab, list_notes
from motiftui.views.sheets.sites import build_scan_sheet

_COLUMNS = (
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


def render(scan: Result, canvas: Canvas) -> Sequence[Text]:
    if scan.written_to:
        return _render_counts(scan, canvas)
    firsts = offsets_of(np.array([len(each.sites) for each in scan.found]))
    total = int(firsts[-1])

    def cells(line: int) -> list[Cell]:
        which = int(np.searchsorted(firsts, line, side="right")) - 1
        found, row = scan.found[which], line - firsts[which]
        index, start, end, strand, pvalue = found.sites[row].tolist()
        score, qvalue = float(found.scores[row]), float(found.log10_qvalues[row])
        place = [scan.names[index], f"{start + 1:,}", f"{end:,}", strand_sign(strand) if scan.nucleic else ""]
        chances = [format_probability(each).strip("-") for each in (pvalue, qvalue)]
        title = (
            f"{found.label} {found.factor}" if found.factor and found.motif and not found.motif.run_id else found.label
        )
        return [title, *place, "" if np.isnan(score) else f"{score:.1f}", *chances, found.letters[row].decode()]

    counts = [f"{each.label}: {len(each.sites):,}" for each in scan.found] if 1 < len(scan.found) <= 12 else []
    head = flow_cells([Text(format_count(total, "site"), "bold"), *counts, *scan.notes[:1]], canvas.width)
    head += render_notes(scan.notes[1:], canvas.width, WARNING)
    lasts = firsts[1:][np.diff(firsts) > 0][:50] - 1  # a site of each motif, as their widths differ
    return render_long_table(head, _COLUMNS, total, cells, canvas.width, lasts.tolist())


def _render_counts(scan: Result, canvas: Canvas) -> list[Text]:
    about = f"{format_count(scan.site_count, 'site')}, written to {scan.written_to}."
    lines = render_notes([about, *scan.notes], canvas.width, "")
    rows: list[list[Cell]] = [
        [each.label, each.motif.name if each.motif else "", f"{each.count:,}"] for each in scan.found
    ]
    columns = [Column("Motif", max_width=24), Column("Name", max_width=30), Column("Sites", right=True)]
    return [*lines, Text(), *render_table(columns, rows, canvas.width)]


def list_tabs(scan: Result, project: Project) -> list[Tab]:
    if scan.written_to:
        return [Sheet("Motifs", export.table(scan)), Panel("Notes", partial(_render_counts, scan))]
    sites = build_scan_sheet(project, "Sites", scan)
    if len(scan.found) == 1:
        return [sites, *list_notes(scan.notes)]
    firsts = offsets_of(np.array([len(each.sites) for each in scan.found])).tolist()
    counts = tabulate(
        scan.found,
        [
            ("motif", "Motif", "text", lambda row: row.label),
            ("name", "Name", "text", lambda row: row.motif.name if row.motif else None),
            ("sites", "Sites", "count", lambda row: row.count),
        ],
        lambda row: row.motif,
    )

    def open_sites(row: int) -> Sheet:
        return replace(sites, title=f"Sites of {scan.found[row].label}", rows=range(firsts[row], firsts[row + 1]))

    return [sites, Sheet("Motifs", counts, deeper=open_sites), *list_notes(scan.notes)]
