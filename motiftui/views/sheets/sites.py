"""Sheets of sites. Each row leads to its sequence."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from motiftui.analyses.scan import export
from motiftui.analyses.scan.result import Result
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.results.table import Table, TableColumn
from motiftui.model.sites import Sites
from motiftui.project.project import Project
from motiftui.project.results.viewing import StoredSequences, ViewedSequence
from motiftui.views.motifs import fit_motif_logo
from motiftui.views.parts.text import Canvas
from motiftui.views.sheets.marks import Marks, render_diagram, render_marked_sequence, render_surroundings
from motiftui.views.sheets.sheet import Panel, SequenceOf, Sheet
from motiftui.views.sites import place_in_genome

_SHOWN = ("sequence", "start", "strand", "name", "log10_pvalue", "site", "score", "log10_qvalue", "end", "motif")
_NO_SITES = "No site reaches the threshold."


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
    stored, marks = StoredSequences(project.sets, info) if info else None, Marks(sites, motifs, names)
    sequence_names = next(each.values for each in table.columns if each.key == "sequence")

    def preview(row: int, canvas: Canvas) -> list[Text]:
        lines = []
        if stored:
            lines = render_surroundings(marks, stored.view(int(sites["sequence"][row])), row, canvas.width)
        if labelled := table.motif_of(row):
            lines += fit_motif_logo(labelled.motif, canvas.shorten(len(lines)))
        return lines

    def open_sequence(row: int) -> Panel | SequenceOf:
        index, show = int(sites["sequence"][row]), partial(_build_sequence_panel, marks, row)
        return show(stored.view(index)) if stored else SequenceOf(index, sequence_names[row], show)

    named = TableColumn("name", "Name", "text", np.array(names, object)[motifs])
    return Sheet(
        title, replace(table, columns=[named, *table.columns]), preview=preview, deeper=open_sequence, empty=_NO_SITES
    )


def build_sequence_sheet(
    table: Table, shown: Sequence[str], lengths: NDArray[np.int64], gather_marks: Callable[[], Marks]
) -> Sheet:
    """`table` has a row for each sequence of the analysis's set, and their names in its first column."""
    marks = cache(gather_marks)

    def preview(row: int, canvas: Canvas) -> list[Text]:
        return render_diagram(marks(), row, int(lengths[row]), canvas)

    def open_sequence(row: int) -> SequenceOf:
        return SequenceOf(row, table.columns[0].values[row], partial(_build_sequence_panel, marks(), None))

    return Sheet("Sequences", table, shown, preview, open_sequence)


def name_motif(labelled: LabelledMotif) -> str:
    """Short, to stand under a site: a family goes without its members."""
    if naming := labelled.motif.naming:
        return f"{labelled.label} {naming.label.partition(': ')[0]}"
    return labelled.factor or (f"motif {labelled.label}" if labelled.label.isdecimal() else labelled.label)


def _build_sequence_panel(marks: Marks, chosen: int | None, sequence: ViewedSequence) -> Panel:
    title = f"Sequence {sequence.name}"
    if sequence.origin and chosen is not None:
        _, start, end, *_ = marks.sites[chosen].tolist()
        title += f", with this site at {place_in_genome(sequence.origin, sequence.length, start, end)}"
    return Panel(title, partial(render_marked_sequence, marks, sequence, chosen))
