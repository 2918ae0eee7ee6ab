"""One sequence, with the sites of every motif marked and named under its letters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len
from rich.text import Text

from motiftui.logos.geometry import AMBER, BLUE, GREEN, RED, TEAL
from motiftui.model.sites import Sites
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.sets import Sets
from motiftui.units import format_count
from motiftui.views.parts.text import QUIET, Canvas, LazyLines, blank_controls, flow_cells

_COLOURS = (TEAL, AMBER, "#c792ea", GREEN, RED, BLUE, "#ff9ecb", "#c9b27c")
_MOST_LANES = 6
_MOST_IN_KEY = 8


@dataclass(frozen=True, eq=False)
class MarkedSet:
    sets: Sets
    info: SetInfo
    sites: Sites  # in any order
    motifs: NDArray[np.integer]  # each site's, as an index into `names`
    names: Sequence[str]

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return self.sets.lengths(self.info)


class MarkedStretch:
    """The letters from `first` to `last` of the sequence that holds a chosen site. Sites that overlap take lanes."""

    def __init__(self, marked: MarkedSet, chosen: Sites, motif: int, first: int, last: int) -> None:
        self._marked, self._sequence, sites = marked, int(chosen["sequence"]), marked.sites
        self._chosen = int(chosen["start"]), int(chosen["end"])
        near = np.flatnonzero(sites["sequence"] == self._sequence)
        near = near[(sites["end"][near] > first) & (sites["start"][near] < last)]
        near = near[np.argsort(sites["start"][near], kind="stable")]
        self._sites, self._motifs = sites[near], marked.motifs[near]
        self._is_chosen = (self._sites["start"] == self._chosen[0]) & (self._motifs == motif)
        self._lanes = self._assign_lanes()
        self.lane_count = min(int(self._lanes.max(initial=0)) + 1, _MOST_LANES)

    def render(self, first: int, last: int) -> list[Text]:
        """The letters, then a line for each lane."""
        letters = "".join(self._marked.sets.subsequences(self._marked.info, [(self._sequence, first, last)]))
        line, lanes = Text(letters, QUIET), [Text() for _ in range(self.lane_count)]
        shown = (self._sites["end"] > first) & (self._sites["start"] < last) & (self._lanes < self.lane_count)
        for index in np.flatnonzero(shown).tolist():
            _, start, end, strand, _ = self._sites[index].tolist()
            motif, lane = int(self._motifs[index]), lanes[self._lanes[index]]
            left, right = max(start, first) - first, min(end, last) - first
            line.stylize(f"bold {_colour(motif)}", left, right)
            lane.append(" " * (left - lane.cell_len))
            lane.append(self._draw_arrow(motif, right - left, strand), _colour(motif))
        start, end = self._chosen
        line.stylize("reverse", max(start - first, 0), max(end - first, 0))
        return [line, *lanes]

    def render_key(self, width: int) -> list[Text]:
        counts = np.bincount(self._motifs)
        present = [index for index in np.argsort(-counts, kind="stable").tolist() if counts[index]]
        parts = [
            Text.assemble((blank_controls(self._marked.names[index]), _colour(index)), (f" {counts[index]:,}x", QUIET))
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
            lowest = int(not is_chosen and start < self._chosen[1] and end > self._chosen[0])
            lane = next((lane for lane in range(lowest, _MOST_LANES) if ends[lane] <= start), _MOST_LANES)
            if lane < _MOST_LANES:
                ends[lane] = end
            lanes.append(lane)
        return np.array(lanes, np.int64)

    def _draw_arrow(self, motif: int, width: int, strand: int) -> str:
        name = blank_controls(self._marked.names[motif])[: width - 1]
        while cell_len(name) > width - 1:
            name = name[:-1]
        shaft = "─" * (width - 1 - cell_len(name))
        return f"{name}{shaft}>" if strand > 0 else f"<{shaft}{name}"


def render_surroundings(marked: MarkedSet, site: Sites, motif: int, width: int) -> list[Text]:
    """One row of letters, with the site in the middle."""
    length = int(marked.lengths[site["sequence"]])
    first = max(min((int(site["start"]) + int(site["end"]) - width) // 2, length - width), 0)
    return MarkedStretch(marked, site, motif, first, first + width).render(first, first + width)


def render_marked_sequence(marked: MarkedSet, site: Sites, motif: int, canvas: Canvas) -> LazyLines:
    """All of it, opening at the site."""
    length = int(marked.lengths[site["sequence"]])
    stretch, gutter = MarkedStretch(marked, site, motif, 0, length), len(f"{length:,}")
    per_row, height = max((canvas.width - gutter - 1) // 10 * 10, 10), stretch.lane_count + 1

    def render_page(page: range) -> list[Text]:
        lines = []
        for row in range(page.start // height, (page.stop - 1) // height + 1):
            first = row * per_row
            letters, *lanes = stretch.render(first, first + per_row)
            lines.append(Text.assemble((f"{first + 1:>{gutter},} ", QUIET), letters))
            lines += [Text.assemble(" " * (gutter + 1), lane) for lane in lanes]
        return lines[page.start % height :][: len(page)]

    start = max(int(site["start"]) // per_row - 1, 0) * height
    return LazyLines(-(-length // per_row) * height, render_page, [*stretch.render_key(canvas.width), Text()], start)


def _colour(motif: int) -> str:
    return _COLOURS[motif % len(_COLOURS)]
