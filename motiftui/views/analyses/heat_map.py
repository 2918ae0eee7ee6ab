"""The enrichment of motifs in several sets, as shaded cells beside their logos."""

from collections.abc import Callable
from dataclasses import replace

from rich.cells import cell_len
from rich.text import Text

from motiftui.analyses.enrich.heat_map import FOLDS, HeatMap, HeatRow, lay_out_heat_map, shade_of
from motiftui.analyses.enrich.result import Enrichment, Result
from motiftui.logos.terminal import colour_letters, render_logo
from motiftui.model.results.table import Table, TableColumn
from motiftui.views.motifs import fit_motif_logo
from motiftui.views.parts.charts import render_shade
from motiftui.views.parts.text import (
    QUIET,
    Canvas,
    fit_cell,
    flow_cells,
    join_side_by_side,
    label_value,
    wrap_text,
)
from motiftui.views.sheets.sheet import Drawing, Sheet

_MOST_ROWS, _ROWS_FOR_EACH_SET = 60, 2
_WIDEST_CELL, _LOGO_ROWS, _ROOMY, _LONGEST_HEADING = 16, 2, 120, 20


def render_heat_map(result: Result, canvas: Canvas) -> list[Text]:
    """A wide window has a logo for each row, and a narrow one its consensus."""
    heat_map = _choose_rows(result)
    grid = _Grid(heat_map, canvas, with_logos=canvas.width >= _ROOMY)
    rows = [line for row in heat_map.rows for line in grid.render_row(row)]
    left_out = f"{heat_map.left_out:,} weaker rows are not drawn; a TSV export has all." if heat_map.left_out else ""
    return [*_render_key(canvas), *grid.render_headings(), *rows, *wrap_text(left_out, canvas.width, QUIET)]


def build_heat_map_sheet(result: Result, list_rows: Callable[[list[Enrichment]], Sheet]) -> Sheet:
    """`list_rows` makes the table of some of the result's rows."""
    heat_map = _choose_rows(result)
    rows = heat_map.rows
    columns = [
        TableColumn("name", "Name", "text", [row.name for row in rows]),
        TableColumn("consensus", "Consensus", "text", [row.motif.motif.consensus for row in rows]),
    ]
    for name, folds in zip(heat_map.columns, zip(*(row.folds for row in rows), strict=True), strict=True):
        columns.append(TableColumn(f"fold_in_{name}", name, "number", folds))

    def draw(canvas: Canvas) -> Drawing:
        grid = _Grid(heat_map, canvas, with_logos=False)
        return Drawing(grid.render_headings(), lambda row: grid.render_row(rows[row])[0], grid.label_width)

    def list_cells(row: int) -> list[Enrichment]:
        return sorted(filter(None, rows[row].cells), key=lambda cell: -cell.enrichment)

    def preview(row: int, canvas: Canvas) -> list[Text]:
        folds = [label_value(result.comparisons[each.set].name, f"{each.enrichment:.1f}x") for each in list_cells(row)]
        lines = _render_key(canvas) + flow_cells(folds, canvas.width)[: max(canvas.height // 5, 1)]
        lines += fit_motif_logo(rows[row].motif.motif, canvas.shorten(len(lines)))
        if heat_map.left_out and len(lines) < canvas.height:
            lines.append(Text(f"The map has each set's best, and leaves out {heat_map.left_out:,} weaker rows.", QUIET))
        return lines

    def open_sets(row: int) -> Sheet:
        return replace(list_rows(list_cells(row)), title=f"The sets that have {rows[row].name}")

    return Sheet("Heat map", Table(columns, lambda row: rows[row].motif), (), preview, open_sets, draw=draw)


def _choose_rows(result: Result) -> HeatMap:
    return lay_out_heat_map(result, min(max(_ROWS_FOR_EACH_SET * len(result.comparisons), 16), _MOST_ROWS))


class _Grid:
    """The widths of a heat map's names, motifs and cells."""

    def __init__(self, heat_map: HeatMap, canvas: Canvas, with_logos: bool) -> None:
        self._columns, self._ascii, self._with_logos = heat_map.columns, canvas.ascii, with_logos
        count, roomy = len(heat_map.columns), canvas.width >= _ROOMY
        wanted = min(max(4, *map(cell_len, heat_map.columns)) + 1, _WIDEST_CELL)
        self._cell = max(min((canvas.width - (72 if roomy else 34)) // count, wanted), 1)
        spare = max(canvas.width - self._cell * count, 16)
        self._name_width = min(max(cell_len(row.name) for row in heat_map.rows), spare * 5 // 9 - 1, 32) + 1
        longest = max(len(row.motif.motif.consensus) for row in heat_map.rows)
        self._motif_width = min(spare - self._name_width, 45 if with_logos else longest + 2)
        self.label_width = self._name_width + self._motif_width

    def render_headings(self) -> list[Text]:
        return _render_headings(self._columns, self.label_width, self._cell)

    def render_row(self, row: HeatRow) -> list[Text]:
        motif, width = row.motif.motif, self._motif_width - 1
        if self._with_logos:
            drawn = render_logo(
                motif.matrix,
                motif.alphabet,
                width=width,
                height=_LOGO_ROWS,
                ascii=self._ascii,
                axis=False,
                gap=motif.gap,
            )
        else:
            drawn = [fit_cell(colour_letters(motif.consensus, motif.alphabet), width)]
        labels = join_side_by_side([fit_cell(row.name, self._name_width - 1)], drawn, self._name_width)
        shades = Text.assemble(*(_render_cell(fold, self._cell, self._ascii) for fold in row.folds))
        return join_side_by_side(labels, [shades] * len(labels), self.label_width)


def _render_key(canvas: Canvas) -> list[Text]:
    bounds = [f"<{FOLDS[0]:g}", *(f"{fold:g}+" for fold in FOLDS)]
    key = [
        Text.assemble(_render_cell(fold, 3, canvas.ascii), bound)
        for fold, bound in zip((1, *FOLDS), bounds, strict=True)
    ]
    return flow_cells([Text("Fold", QUIET), *key, Text("· not significant", QUIET)], canvas.width, "  ")


def _render_cell(fold: float | None, width: int, ascii: bool) -> Text:
    filled = max(width - 1, 1)
    if fold is None:
        return Text("·".center(filled).ljust(width), QUIET)
    return fit_cell(render_shade(shade_of(fold), filled, ascii), width)


def _render_headings(names: list[str], indent: int, cell: int) -> list[Text]:
    """Names that are wider than their columns take turns on several lines, and end above their own column."""
    longest = min(max(map(cell_len, names)), _LONGEST_HEADING)
    if longest < cell:
        return [Text.assemble(" " * indent, *(fit_cell(name, cell) for name in names), style="bold")]
    depth = min(-(-(longest + 1) // cell), len(names))
    lines = []
    for level in range(depth):
        line = Text(style="bold")
        for column in range(level, len(names), depth):
            room = indent + (column + 1) * cell - line.cell_len
            line += fit_cell(
                fit_cell(names[column], min(cell_len(names[column]), longest)) + Text(" "), room, right=True
            )
        lines.append(line)
    return [*lines, Text(" " * indent + "".join("│".rjust(cell - 1).ljust(cell) for _ in names), QUIET)]
