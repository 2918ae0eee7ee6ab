"""Sheets of sites. Each row leads to its sequence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from motiftui.analyses.scan import export
from motiftui.analyses.scan.result import Result
from motiftui.model.errors import InputError
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.results.table import Table, TableColumn
from motiftui.model.sites import Sites
from motiftui.project.project import Project
from motiftui.views.motifs import fit_logo
from motiftui.views.parts.text import Canvas
from motiftui.views.sheets.marks import MarkedSet, render_marked_sequence, render_surroundings
from motiftui.views.sheets.sheet import Panel, Sheet
from motiftui.views.sites import place_in_genome

_SHOWN = ("sequence", "start", "strand", "name", "log10_pvalue", "site", "score", "log10_qvalue", "end", "motif")


def build_scan_sheet(project: Project, title: str, scan: Result, only: int | None = None) -> Sheet:
    """`only` lists one motif's sites; the sequences still show those of all."""
    hits = scan.hits()
    names = [name_motif(each.motif) if each.motif else each.label for each in scan.found]
    sheet = build_site_sheet(project, title, export.table(scan), scan.set_id, hits.sites, hits.motifs, names)
    if only is None and len(names) > 1:
        return replace(sheet, shown=_SHOWN)
    first, last = np.searchsorted(hits.motifs, [only or 0, (only or 0) + 1]).tolist()
    return replace(sheet, shown=[key for key in _SHOWN if key not in ("name", "motif")], rows=range(first, last))


def build_site_sheet(
    project: Project,
    title: str,
    table: Table,
    set_id: int | None,
    sites: Sites,
    motifs: NDArray[np.integer],
    names: Sequence[str],
) -> Sheet:
    """`sites` and `motifs`, which indexes `names`, run parallel to the table's rows."""
    info = project.sets.find(set_id) if set_id else None
    marked = MarkedSet(project.sets, info, sites, motifs, names) if info else None

    def preview(row: int, canvas: Canvas) -> list[Text]:
        lines = render_surroundings(marked, sites[row], motifs[row], canvas.width) if marked else []
        if labelled := table.motif_of(row):
            motif = labelled.motif
            lines += fit_logo(motif.matrix, motif.alphabet, canvas.shorten(len(lines)), gap=motif.gap)
        return lines

    def open_sequence(row: int) -> Panel:
        if marked is None:
            raise InputError(
                "These sequences are not in the project. To see them, import the file and analyse the set."
            )
        return Panel(
            _describe_sequence(marked, sites[row]), partial(render_marked_sequence, marked, sites[row], motifs[row])
        )

    named = TableColumn("name", "Name", "text", np.array(names, object)[motifs])
    return Sheet(title, replace(table, columns=[named, *table.columns]), preview=preview, deeper=open_sequence)


def name_motif(labelled: LabelledMotif) -> str:
    """Short, to stand under a site: a family goes without its members."""
    motif = labelled.motif
    if motif.naming:
        return f"{labelled.label} {motif.naming.label.partition(': ')[0]}"
    return motif.name if motif.name and not labelled.run_id else labelled.label


def _describe_sequence(marked: MarkedSet, site: Sites) -> str:
    index, start, end, *_ = site.tolist()
    name = "".join(marked.sets.names(marked.info, [index]))
    if origins := marked.sets.origins(marked.info, [index]):
        return f"Sequence {name}, with this site at {place_in_genome(origins[0], marked.lengths[index], start, end)}"
    return f"Sequence {name}"
