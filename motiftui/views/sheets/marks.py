"""One sequence, with the sites of every motif marked and named under its letters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from motiftui.logos.geometry import AMBER, BLUE, GREEN, RED, TEAL
from motiftui.model.sites import Sites
from motiftui.project.results.viewing import ViewedSequence
from motiftui.units import blank_controls, format_count
from motiftui.views.parts.text import QUIET, Canvas, LazyLines, fit_cell, flow_cells

_COLOURS = (TEAL, AMBER, "#c792ea", GREEN, RED, BLUE, "#ff9ecb", "#c9b27c")
_MOST_LANES = 6
_MOST_IN_KEY = 8
_SHORTEST_NAME = 4


@dataclass(frozen=True, eq=False)
class Marks:
    """The sites of several motifs in a set."""

    sites: Sites  # in any order
    motifs: NDArray[np.integer]  # each site's, as an index into `names`
    names: Sequence[str]

    def find(self, sequence: int) -> NDArray[np.int64]:
        """Its sites, in order of their starts."""
        own = np.flatnonzero(self.sites["sequence"] == sequence)
        return own[np.argsort(self.sites["start"][own], kind="stable")]


class MarkedStretch:
    """A sequence's letters from `first` to `last`. `chosen` is one of its marks. Sites that overlap take lanes."""

    def __init__(self, marks: Marks, sequence: ViewedSequence, chosen: int | None, first: int, last: int) -> None:
        self._names, self._sequence, sites = marks.names, sequence, marks.sites
        self.chosen = (0, 0) if chosen is None else (int(sites["start"][chosen]), int(sites["end"][chosen]))
        near = marks.find(sequence.index)
        near = near[(sites["end"][near] > first) & (sites["start"][near] < last)]
        self._sites, self._motifs, self._is_chosen = sites[near], marks.motifs[near], near == chosen
        self._lanes = self._assign_lanes()
        self.lane_count = min(int(self._lanes.max(initial=0)) + 1, _MOST_LANES)

    def render(self, first: int, last: int) -> list[Text]:
        """The letters, then a line for each lane."""
        line, lanes = Text(self._sequence.read(first, last), QUIET), [Text() for _ in range(self.lane_count)]
        shown = (self._sites["end"] > first) & (self._sites["start"] < last) & (self._lanes < self.lane_count)
        for index in np.flatnonzero(shown).tolist():
            _, start, end, strand, _ = self._sites[index].tolist()
            motif, lane = int(self._motifs[index]), lanes[self._lanes[index]]
            left, right = max(start, first) - first, min(end, last) - first
            line.stylize(f"bold {_colour(motif)}", left, right)
            lane.append(" " * (left - lane.cell_len))
            has_head = end <= last if strand > 0 else start >= first  # a site may run on to another row
            lane.append(_draw_arrow(self._names[motif], right - left, strand, has_head), _colour(motif))
        start, end = self.chosen
        line.stylize("reverse", max(start - first, 0), max(end - first, 0))
        return [line, *lanes]

    def render_key(self, width: int) -> list[Text]:
        counts = np.bincount(self._motifs)
        present = [index for index in np.argsort(-counts, kind="stable").tolist() if counts[index]]
        parts = [
            Text.assemble((blank_controls(self._names[index]), _colour(index)), (f" {counts[index]:,}x", QUIET))
            for index in present[:_MOST_IN_KEY]
        ]
        if more := len(present) - len(parts):
            parts.append(Text(format_count(more, "more motif"), QUIET))
        if hidden := int((self._lanes >= self.lane_count).sum()):
            parts.append(Text(f"no room for {format_count(hidden, 'overlapping site')}", QUIET))
        return flow_cells(parts, width)

    def _assign_lanes(self) -> NDArray[np.int64]:
        """The first that is free; the chosen site always has the top one."""
        ends, lanes = [0] * _MOST_LANES, []
        columns = self._sites["start"].tolist(), self._sites["end"].tolist(), self._is_chosen.tolist()
        for start, end, is_chosen in zip(*columns, strict=True):
            lowest = int(not is_chosen and start < self.chosen[1] and end > self.chosen[0])
            lane = next((lane for lane in range(lowest, _MOST_LANES) if ends[lane] <= start), _MOST_LANES)
            if lane < _MOST_LANES:
                ends[lane] = end
            lanes.append(lane)
        return np.array(lanes, np.int64)


def _draw_arrow(name: str, width: int, strand: int, has_head: bool) -> str:
    """A name that would be cut to a stub is left out: the colour tells the motif."""
    name, room = blank_controls(name), width - has_head
    if cell_len(name) > room:
        name = set_cell_size(name, room) if room >= _SHORTEST_NAME else ""
    shaft = "─" * (room - cell_len(name))
    return name + shaft + ">" * has_head if strand > 0 else "<" * has_head + shaft + name


def render_surroundings(marks: Marks, sequence: ViewedSequence, chosen: int, width: int) -> list[Text]:
    """One row of letters, with the site in the middle."""
    _, start, end, *_ = marks.sites[chosen].tolist()
    first = max(min((start + end - width) // 2, sequence.length - width), 0)
    return MarkedStretch(marks, sequence, chosen, first, first + width).render(first, first + width)


def render_diagram(marks: Marks, index: int, length: int, canvas: Canvas) -> list[Text]:
    """A sequence to scale, with a line for each motif that has a site in it, as far as they fit."""
    own = marks.find(index)
    present = np.unique(marks.motifs[own]).tolist()
    drawn = present if len(present) < canvas.height else present[: max(canvas.height - 2, 1)]
    name_width = min(max(map(cell_len, marks.names), default=0), canvas.width // 4) + 1
    room, lines = max(min(canvas.width - name_width, length), 1), []
    for motif in drawn:
        track = Text(style=QUIET)
        for _, start, end, strand, _ in marks.sites[own[marks.motifs[own] == motif]].tolist():
            track.append("─" * (start * room // length - len(track)))
            track.append(
                (">" if strand > 0 else "<") * (-(-end * room // length) - len(track)), f"bold {_colour(motif)}"
            )
        name = fit_cell(Text(blank_controls(marks.names[motif]), _colour(motif)), name_width - 1)
        lines.append(Text.assemble(name, " ", track, ("─" * (room - len(track)), QUIET)))
    if not lines:
        return [Text("None of the motifs has a site in it.", QUIET)]
    lines.append(Text(" " * name_width + "1" + f"{length:,}".rjust(room - 1), QUIET))
    if more := len(present) - len(drawn):
        lines.append(Text(f"and {format_count(more, 'more motif')}", QUIET))
    return lines


def render_marked_sequence(marks: Marks, sequence: ViewedSequence, chosen: int | None, canvas: Canvas) -> LazyLines:
    """All of it, opening at the chosen site."""
    length = sequence.length
    stretch, gutter = MarkedStretch(marks, sequence, chosen, 0, length), len(f"{length:,}")
    per_row, height = max((canvas.width - gutter - 1) // 10 * 10, 10), stretch.lane_count + 1

    def render_page(page: range) -> list[Text]:
        lines = []
        for row in range(page.start // height, (page.stop - 1) // height + 1):
            first = row * per_row
            letters, *lanes = stretch.render(first, first + per_row)
            lines.append(Text.assemble((f"{first + 1:>{gutter},} ", QUIET), letters))
            lines += [Text.assemble(" " * (gutter + 1), lane) for lane in lanes]
        return lines[page.start % height :][: len(page)]

    start = max(stretch.chosen[0] // per_row - 1, 0) * height
    return LazyLines(-(-length // per_row) * height, render_page, [*stretch.render_key(canvas.width), Text()], start)


def _colour(motif: int) -> str:
    return _COLOURS[motif % len(_COLOURS)]
