"""Centrality as a figure: the first motifs' sites by position, with the counts expected by chance."""

from matplotlib.figure import Figure

from motiftui.analyses.central.result import Result
from motiftui.logos.figure import Panel, add_axes, draw_figure, draw_letters
from motiftui.logos.geometry import AMBER, TEAL
from motiftui.stats.significance import take_significant
from motiftui.units import format_probability

_MOST_PLOTS = 6
# In points
_LEFT, _WIDTH, _LOGO, _PITCH, _BELOW, _HEIGHT, _STEP = 48.0, 270.0, 130.0, 10.0, 36.0, 80.0, 138.0


def draw(result: Result, format: str) -> bytes:
    rows = take_significant(result.rows[:_MOST_PLOTS]) or result.rows[:1]

    def draw_plots(figure: Figure) -> None:
        for number, row in enumerate(reversed(rows)):
            base, labelled = _BELOW + number * _STEP, result.motifs[row.index]
            axes = add_axes(figure, _LEFT, base, _WIDTH, _HEIGHT)
            bin_width = row.positions[1] - row.positions[0] if len(row.positions) > 1 else 1
            axes.bar(row.positions, row.counts, bin_width, color=TEAL, label="sites")
            axes.plot(row.positions, row.curve, color=AMBER, label="expected")
            title = f"{labelled.title}, E = {format_probability(row.log10_evalue)}"
            axes.set_title(title, loc="left", size="medium", parse_math=False)
            axes.set(xlabel="Distance from the centre", ylabel="Sites")
            axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1.01, 1.1))
            panel = Panel(labelled.motif.matrix, labelled.motif.alphabet, gap=labelled.motif.gap)
            pitch = min(_PITCH, _LOGO / len(panel.layout.stacks))
            draw_letters(figure, panel, _LEFT + _WIDTH + 10, base, pitch, _HEIGHT / 2)

    return draw_figure(_LEFT + _WIDTH + _LOGO + 20, _STEP * len(rows), draw_plots, format)
