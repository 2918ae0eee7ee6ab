"""The enrichment of motifs in several sets, as shaded cells beside their logos."""

from rich.cells import cell_len
from rich.text import Text

from motiftui.analyses.enrich.heat_map import FOLDS, HeatRow, lay_out_heat_map, shade_of
from motiftui.analyses.enrich.result import Result
from motiftui.logos.terminal import colour_letters, render_logo
from motiftui.views.parts.charts import render_shade
from motiftui.views.parts.text import QUIET, Canvas, LazyLines, fit_cell, flow_cells, join_side_by_side, wrap_text

_MOST_ROWS, _ROWS_FOR_EACH_SET = 60, 2
_WIDEST_CELL, _LOGO_ROWS, _ROOMY, _LONGEST_HEADING = 16, 2, 120, 20


def render_heat_map(result: Result, canvas: Canvas) -> LazyLines:
    """A wide window has a logo for each row, and a narrow one its consensus. The key and headings do not scroll."""
    count = len(result.comparisons)
    heat_map = lay_out_heat_map(result, min(max(_ROWS_FOR_EACH_SET * count, 16), _MOST_ROWS))
    roomy = canvas.width >= _ROOMY
    wanted = min(max(4, *map(cell_len, heat_map.columns)) + 1, _WIDEST_CELL)
    cell = max(min((canvas.width - (72 if roomy else 34)) // count, wanted), 1)
    spare = max(canvas.width - cell * count, 16)
    name_width = min(max(cell_len(row.name) for row in heat_map.rows), spare * 5 // 9 - 1, 32) + 1
    logo_width = min(spare - name_width, 45 if roomy else 21)
    lines: list[Text] = []
    for row in heat_map.rows:
        logo = _render_motif(row, logo_width - 1, roomy, canvas.ascii)
        labels = join_side_by_side([fit_cell(row.name, name_width - 1)], logo, name_width)
        shades = Text.assemble(*(_render_cell(fold, cell, canvas.ascii) for fold in row.folds))
        lines += join_side_by_side(labels, [shades] * len(labels), name_width + logo_width)
    bounds = [f"<{FOLDS[0]:g}", *(f"{fold:g}+" for fold in FOLDS)]
    key = [
        Text.assemble(_render_cell(fold, 3, canvas.ascii), bound)
        for fold, bound in zip((1, *FOLDS), bounds, strict=True)
    ]
    head = flow_cells([Text("Fold", QUIET), *key, Text("· not significant", QUIET)], canvas.width, "  ")
    if heat_map.left_out:
        lines += wrap_text(
            f"{heat_map.left_out:,} weaker rows are not drawn; a TSV export has all.", canvas.width, QUIET
        )
    head += _render_headings(heat_map.columns, name_width + logo_width, cell)
    return LazyLines(len(lines), lambda page: lines[page.start : page.stop], head)


def _render_motif(row: HeatRow, width: int, roomy: bool, ascii: bool) -> list[Text]:
    motif = row.motif.motif
    if not roomy:
        return [fit_cell(colour_letters(motif.consensus, motif.alphabet), width)]
    return render_logo(
        motif.matrix, motif.alphabet, width=width, height=_LOGO_ROWS, ascii=ascii, axis=False, gap=motif.gap
    )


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
