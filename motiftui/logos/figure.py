"""Logos as SVG, PNG and PDF, which need no fonts where they are opened."""

import io
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Transform

from motiftui.logos.fonts import find_font
from motiftui.logos.geometry import (
    GAP_SLOTS,
    LETTER_SHARE,
    Layout,
    choose_ticks,
    lay_out,
    letter_colours,
    max_information,
    place_letters,
    place_words,
)
from motiftui.model.alphabet import Alphabet
from motiftui.model.gaps import Gap
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif
from motiftui.units import format_count, format_probability

MOST_LOGOS = 20

# In points. The widest figure fills two columns of a journal's page.
_PITCH, _MIN_PITCH, _MAX_WIDTH = 18.0, 6.0, 468.0
_LEFT, _RIGHT, _BELOW, _STACK, _ABOVE, _TITLE = 32.0, 8.0, 22.0, 66.0, 6.0, 16.0
_FONT_SIZE, _DIGIT_WIDTH, _WORD_LINE = 8, 5.1, 12.0
_AXIS_COLOUR, _GAP_COLOUR = "#222222", "#a8a8a8"
_GAP_BARS = 0.55  # the tallest bar, as a share of the axis
_PNG_DPI, _MAX_PIXELS = 300, 30_000
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}  # the same run gives the same bytes
_STYLE = {"svg.hashsalt": "motiftui", "pdf.fonttype": 42, "font.size": _FONT_SIZE, "text.color": _AXIS_COLOUR}


class Panel(NamedTuple):
    matrix: ProbabilityMatrix
    alphabet: Alphabet
    title: str = ""
    offset: int = 0  # positions left blank before it, to line it up with others
    gap: Gap | None = None
    words: Sequence[tuple[str, str]] = ()  # each a label and letters, to write under the positions

    @property
    def layout(self) -> Layout:
        return lay_out(self.matrix, self.alphabet, self.gap, GAP_SLOTS)


def draw_motifs(motifs: Sequence[Motif], format: str) -> bytes:
    """A run's first motifs, one under another."""
    panels = []
    for number, motif in enumerate(motifs[:MOST_LOGOS], 1):
        label = (motif.id or str(number)).removeprefix("motif_")
        facts = [f"Motif {label}" + (f" of {len(motifs):,}" if len(motifs) > MOST_LOGOS else "")]
        if motif.naming:
            facts[0] += f" ({'seeded from' if motif.seeded else 'like'} {motif.naming.label})"
        if len(motif.sites):
            facts.append(format_count(len(motif.sites), "site"))
        if motif.log10_evalue is not None:
            facts.append(f"E = {format_probability(motif.log10_evalue)}")
        panels.append(Panel(motif.matrix, motif.alphabet, ", ".join(facts), gap=motif.gap))
    return draw_logos(panels, format)


def draw_logos(panels: Sequence[Panel], format: str, span: int = 0) -> bytes:
    """Panels on one scale, in a frame of at least `span` positions."""
    span = max(span, *(panel.offset + len(panel.layout.stacks) for panel in panels))
    pitch = max(min(_PITCH, _MAX_WIDTH / span), _MIN_PITCH)
    longest_title = max(len(panel.title) for panel in panels)
    below = _BELOW + _WORD_LINE * max(len(panel.words) for panel in panels)
    step = below + _STACK + _ABOVE + (_TITLE if longest_title else 0)
    width, height = _LEFT + max(span * pitch, longest_title * _DIGIT_WIDTH) + _RIGHT, step * len(panels)

    def draw(figure: Figure) -> None:
        for index, panel in enumerate(panels):
            _draw_panel(figure, panel, pitch, height - (index + 1) * step + below)

    return draw_figure(width, height, draw, format)


def draw_figure(width: float, height: float, draw: Callable[[Figure], object], format: str) -> bytes:
    """What `draw` puts on a figure of this size in points, in the house style."""
    output = io.BytesIO()
    with mpl.rc_context():
        mpl.rcdefaults()  # a user's own settings must not change the layout
        mpl.rcParams.update(_STYLE)  # type: ignore[arg-type]
        figure = Figure(figsize=(width / 72, height / 72))
        draw(figure)
        dpi = min(_PNG_DPI, 72 * _MAX_PIXELS / max(width, height))
        figure.savefig(output, format=format, dpi=dpi, metadata=_METADATA[format], transparent=format != "png")
    return output.getvalue()


def in_points(figure: Figure) -> Transform:
    return Affine2D().scale(1 / 72) + figure.dpi_scale_trans


def add_axes(figure: Figure, left: float, base: float, width: float, height: float) -> Axes:
    """At a place given in points, with a rule on the left and below only."""
    across, down = 72 * figure.get_size_inches()
    axes = figure.add_axes((left / across, base / down, width / across, height / down))
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def draw_letters(figure: Figure, panel: Panel, left: float, base: float, pitch: float, height: float) -> None:
    """A logo without its axes. All lengths are in points."""
    palette = letter_colours(panel.alphabet)
    shapes: dict[str, list[Path]] = {}
    for letter, x, foot, size in place_letters(panel.layout, panel.alphabet, pitch, height):
        if size > 0.05:
            place = Affine2D().scale(LETTER_SHARE * pitch, size - min(0.4, size / 4)).translate(left + x, base + foot)
            shapes.setdefault(palette[letter], []).append(_outline_letter(letter).transformed(place))
    for colour, paths in shapes.items():
        _fill(figure, paths, colour)


def _fill(figure: Figure, paths: list[Path], colour: str) -> None:
    outline = Path.make_compound_path(*paths)
    figure.add_artist(PathPatch(outline, transform=in_points(figure), facecolor=colour, linewidth=0))


def _draw_panel(figure: Figure, panel: Panel, pitch: float, base: float) -> None:
    """Straight onto the figure, in points: Axes would take most of the time."""
    points = in_points(figure)
    top, left = max_information(panel.alphabet), _LEFT + panel.offset * pitch

    def write(x: float, y: float, text: str, align: str = "center", rotation: int = 0, **style: Any) -> None:
        figure.text(x, y, text, transform=points, ha=align, va="center", rotation=rotation, parse_math=False, **style)

    layout = panel.layout
    draw_letters(figure, panel, left, base, pitch, _STACK)
    if panel.gap:
        gap_left, gap_width = left + (layout.gap_slots.start + 0.25) * pitch, (GAP_SLOTS - 0.5) * pitch
        _fill(figure, _outline_gap_lengths(panel.gap, gap_left, base, gap_width), _GAP_COLOUR)
        write(gap_left + gap_width / 2, base + _GAP_BARS * _STACK + 8, panel.gap.label(panel.alphabet.wildcard))

    axis, floor = _LEFT - 3, base - 2
    rules = [((axis, base), (axis, base + _STACK)), ((left, floor), (left + len(layout.stacks) * pitch, floor))]
    for whole_bits in range(int(top) + 1):
        y = base + whole_bits / top * _STACK
        rules.append(((axis - 3, y), (axis, y)))
        write(axis - 8, y - 0.7, str(whole_bits))
    for position, slot in choose_ticks(layout, pitch / _DIGIT_WIDTH).items():
        x = left + (slot + 0.5) * pitch
        rules.append(((x, floor), (x, floor - 2.5)))
        write(x, floor - 9, str(position))
    for row, ((label, _), letters) in enumerate(zip(panel.words, place_words(layout, panel.words), strict=True), 1):
        y, palette = floor - 9 - row * _WORD_LINE, letter_colours(panel.alphabet)
        write(axis, y, label, "right")
        for slot, (letter, differs) in letters.items():
            style = (
                {"color": palette.get(letter, _AXIS_COLOUR), "weight": "bold", "size": 11}
                if differs
                else {"alpha": 0.6}
            )
            write(left + (slot + 0.5) * pitch, y, letter, "center", 0, **style)
    lines = Path.make_compound_path(*map(Path, rules))
    figure.add_artist(
        PathPatch(lines, transform=points, fill=False, color=_AXIS_COLOUR, linewidth=0.7, capstyle="projecting")
    )
    write(axis - 20, base + _STACK / 2, "bits", rotation=90)
    if panel.title:
        write(_LEFT, base + _STACK + _TITLE * 0.65, panel.title, "left")


def _outline_gap_lengths(gap: Gap, left: float, base: float, width: float) -> list[Path]:
    """A bar for the probability of each length, from the shortest to the longest."""
    pitch, scale = width / len(gap.probabilities), _GAP_BARS * _STACK / max(gap.probabilities)
    return [
        Path.unit_rectangle().transformed(
            Affine2D().scale(0.8 * pitch, share * scale).translate(left + (index + 0.1) * pitch, base)
        )
        for index, share in enumerate(gap.probabilities)
    ]


@cache
def _outline_letter(letter: str) -> Path:
    """Stretched to fill the unit square."""
    path = TextPath((0, 0), letter, size=100, prop=FontProperties(fname=find_font(letter)))
    box = path.get_extents()
    return path.transformed(Affine2D().translate(-box.x0, -box.y0).scale(1 / box.width, 1 / box.height))
