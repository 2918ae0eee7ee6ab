"""Spacing as a figure: pairs by gap, for each strand, with the significant gaps marked."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from motiftui.analyses.spacing.result import Result
from motiftui.logos.figure import add_axes, draw_figure
from motiftui.logos.geometry import RED, TEAL
from motiftui.stats.significance import LOG10_SIGNIFICANT

# In points
_LEFT, _WIDTH, _BETWEEN, _BELOW, _HEIGHT, _STEP, _TITLE = 48.0, 410.0, 12.0, 36.0, 80.0, 138.0, 18.0


def draw(result: Result, format: str) -> bytes:
    spacing = result.spacing
    counts = {(each.strand, each.side): each.counts for each in spacing.arrangements}
    strands = ["same"] if any(spacing.palindromes) else list(dict.fromkeys(strand for strand, _ in counts))
    marked = {(gap.strand, gap.side, gap.gap) for gap in spacing.gaps if gap.log10_pvalue < LOG10_SIGNIFICANT}
    highest = max(1, *map(max, counts.values()))

    def draw_plots(figure: Figure) -> None:
        title = f"{result.second.title} beside {result.first.title}"
        figure.suptitle(title, x=0.02, y=0.99, ha="left", size="medium", parse_math=False)
        for number, strand in enumerate(reversed(strands)):
            sides = ["downstream"] if spacing.has_one_side(strand) else ["upstream", "downstream"]
            width = (_WIDTH + _BETWEEN) / len(sides)
            for place, side in enumerate(sides):
                axes = add_axes(figure, _LEFT + place * width, _BELOW + number * _STEP, width - _BETWEEN, _HEIGHT)
                gaps = range(len(counts[strand, side]))
                colours = [RED if (strand, side, gap) in marked else TEAL for gap in gaps]
                axes.bar(gaps, counts[strand, side], 0.9, color=colours)
                which = "either" if any(spacing.palindromes) else strand
                axes.set_title(
                    f"{side if len(sides) > 1 else 'either side'}, {which} strand".capitalize(), size="medium"
                )
                axes.set(xlabel="Gap (red: p < 0.05)", ylim=(0, 1.05 * highest), ylabel="" if place else "Pairs")
                axes.xaxis.set_inverted(side == "upstream")
                axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
                axes.tick_params(labelleft=not place)

    return draw_figure(_LEFT + _WIDTH + _BETWEEN, _STEP * len(strands) + _TITLE, draw_plots, format)
