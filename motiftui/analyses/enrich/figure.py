"""Enrichment as a figure: a heat map of motifs by sets, with their logos."""

from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure

from motiftui.analyses.enrich.heat_map import FOLDS, lay_out_heat_map, shade_of
from motiftui.analyses.enrich.result import Result
from motiftui.logos.figure import Panel, add_axes, draw_figure, draw_letters, in_points
from motiftui.units import format_probability

_MOST_ROWS = 40
_SHADES = ("#fdd9a8", "#fc9a52", "#d7401f", "#7f0000")
# In points
_ROW, _CELL, _LOGO, _PITCH, _LETTER, _MARGIN, _KEY, _EVALUE = 22.0, 26.0, 130.0, 8.0, 4.9, 10.0, 58.0, 56.0
_LONGEST_NAME = 36


def draw(result: Result, format: str) -> bytes:
    heat_map = lay_out_heat_map(result, _MOST_ROWS)
    if not heat_map.rows:
        return draw_figure(220, 30, lambda figure: figure.text(0.05, 0.4, "No motif is enriched at E < 0.05."), format)
    names = [_shorten(row.name) for row in heat_map.rows]
    columns = [_shorten(name) for name in heat_map.columns]
    logo_left = 2 * _MARGIN + _LETTER * max(map(len, names))
    left, width, height = logo_left + _LOGO + _MARGIN, _CELL * len(columns), _ROW * len(names)
    heading = 0.72 * _LETTER * max(map(len, columns))  # set at 45 degrees

    def draw_heat_map(figure: Figure) -> None:
        axes = add_axes(figure, left, _KEY, width, height)
        colours = ListedColormap(_SHADES).with_extremes(bad="#f3f3f3")
        folds = [[fold or float("nan") for fold in row.folds] for row in heat_map.rows]
        norm = BoundaryNorm(FOLDS, len(_SHADES), extend="both")
        mesh = axes.pcolormesh(folds, cmap=colours, norm=norm, edgecolors="white", linewidth=1)
        axes.invert_yaxis()
        axes.xaxis.tick_top()
        middles = [column + 0.5 for column in range(len(columns))]
        axes.set_xticks(middles, columns, rotation=45, ha="left", rotation_mode="anchor", parse_math=False)
        axes.set_yticks([])
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)

        def write(x: float, y: float, text: str, align: str) -> None:
            figure.text(x, y, text, transform=in_points(figure), ha=align, va="center", parse_math=False)

        for line, (row, name) in enumerate(zip(heat_map.rows, names, strict=True)):
            base, motif = _KEY + height - (line + 1) * _ROW, row.motif.motif
            write(logo_left - _MARGIN, base + _ROW / 2, name, "right")
            write(left + width + _EVALUE - _MARGIN, base + _ROW / 2, format_probability(row.best.log10_evalue), "right")
            panel = Panel(motif.matrix, motif.alphabet, gap=motif.gap)
            draw_letters(figure, panel, logo_left, base + 2, min(_PITCH, _LOGO / len(panel.layout.stacks)), _ROW - 4)
            for column, fold in enumerate(row.folds):
                if fold:
                    ink = "white" if shade_of(fold) >= 2 else "#222222"
                    label = f"{fold:.1f}" if fold < 10 else f"{fold:.0f}"
                    axes.text(column + 0.5, line + 0.5, label, ha="center", va="center", size=6.5, color=ink)
        write(left + width + _EVALUE - _MARGIN, _KEY - 8, "best E-value", "right")
        key = figure.colorbar(
            mesh,
            add_axes(figure, logo_left, _KEY - 24, _LOGO, 7),
            orientation="horizontal",
            extendrect=True,
            extendfrac="auto",
        )
        key.set_ticks(FOLDS, labels=[f"{fold:g}" for fold in FOLDS])
        key.set_label("Fold enrichment, where E < 0.05")

    total = left + width + max(_EVALUE, heading)
    return draw_figure(total, _KEY + height + heading + 2 * _MARGIN, draw_heat_map, format)


def _shorten(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
