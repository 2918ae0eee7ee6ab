"""Sites: aligned with their flanks, on a map, and in place in the sequences. Only the lines on show are made."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, repeat

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len
from rich.text import Text

from motiftui.logos.geometry import letter_colours
from motiftui.logos.terminal import colour_letters
from motiftui.model.records import Origin
from motiftui.model.sequences import offsets_of
from motiftui.model.sites import Sites, make_sites
from motiftui.project.sets.sets import SetInfo, Sets
from motiftui.stats.evaluation import match_sites
from motiftui.units import format_probability
from motiftui.views.text import (
    ACCENT,
    BAD,
    GOOD,
    QUIET,
    WARNING,
    Column,
    LazyLines,
    blank_controls,
    fit_cell,
    fit_columns,
    flow_cells,
    render_table_heading,
    render_table_row,
)

_NAMES_SAMPLED = 200
_SITE_COLUMNS = (
    Column("Sequence", most=30, least=10),
    Column("Start", right=True, least=40),
    Column("+/-"),
    Column("p-value", right=True, priority=1),
)


@dataclass(frozen=True, eq=False)
class SitesInSet:
    """Sites, in order of sequence and start, with the set that they lie in."""

    sets: Sets
    info: SetInfo
    sites: Sites

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return self.sets.lengths(self.info)

    @cached_property
    def truth(self) -> Sites | None:
        return self.sets.truth(self.info)

    @cached_property
    def _owners(self) -> NDArray[np.int32]:
        return np.ascontiguousarray(self.sites["sequence"])

    def within(self, sequence: int) -> Sites:
        first, last = np.searchsorted(self._owners, np.array([sequence, sequence + 1], np.int32))
        return self.sites[first:last]

    def name_width(self, most: int) -> int:
        count = self.info.summary.sequences
        sample = np.linspace(0, count - 1, min(count, _NAMES_SAMPLED)).astype(int).tolist()
        return max(min(max(map(cell_len, self.sets.names(self.info, sample)), default=0), most), len("Sequence"))


def site_lines(placed: SitesInSet, width: int, reverse: bool = False) -> LazyLines:
    """Each site as the motif reads it. Positions count from 1, in the genome where that is known."""
    sites, info, alphabet = placed.sites, placed.info, placed.info.alphabet
    widest = int((sites["end"] - sites["start"]).max(initial=0))

    def facts(rows: Sites) -> list[list[str]]:
        indices = rows["sequence"].tolist()
        origins: Iterable[Origin | None] = placed.sets.origins(info, indices) or repeat(None)
        found = []
        for name, origin, row in zip(placed.sets.names(info, indices), origins, rows.tolist(), strict=False):
            index, start, end, strand, log10_pvalue = row
            place = f"{start + 1:,}"
            if origin:
                offset = start if origin.strand > 0 else placed.lengths[index] - end
                place, strand = f"{origin.chromosome}:{origin.start + offset + 1}", strand * origin.strand
            sign = "+-"[(strand > 0) == reverse] * alphabet.nucleic
            found.append([name, place, sign, format_probability(log10_pvalue).strip("-")])
        return found

    sample = facts(sites[np.linspace(0, len(sites) - 1, min(len(sites), _NAMES_SAMPLED)).astype(int)])
    sample = [[name, f"{place} ", sign, pvalue] for name, place, sign, pvalue in sample]  # one unseen may be longer
    widths = fit_columns(_SITE_COLUMNS, sample, width - min(widest + 4, width // 2))
    used = sum(each + 2 for each in widths if each)
    flank = min(max((width - used - widest - 2) // 2, 0), 20)

    def make(page: range) -> list[Text]:
        rows = sites[page.start : page.stop]
        places = [(index, start - flank, end + flank) for index, start, end, *_ in rows.tolist()]
        lines = []
        for row, cells, text in zip(rows.tolist(), facts(rows), placed.sets.subsequences(info, places), strict=False):
            _, start, end, strand, _ = row
            text = (" " * max(flank - start, 0) + text).ljust(end - start + 2 * flank)
            if (strand < 0) != reverse:
                text = alphabet.reverse_complement(text)
            lines.append(
                Text.assemble(
                    render_table_row(cells, _SITE_COLUMNS, widths),
                    (f"  {text[:flank].lower()} ", QUIET),
                    colour_letters(text[flank : len(text) - flank].upper(), alphabet),
                    (" " * (widest - end + start + 1) + text[len(text) - flank :].lower(), QUIET),
                )
            )
        return lines

    titles = Text.assemble(render_table_heading(_SITE_COLUMNS, widths), (f"  {'':{flank}} Site", f"bold {QUIET}"))
    return LazyLines(len(sites), make, [titles])


def map_lines(placed: SitesInSet, width: int) -> LazyLines:
    """One line for each sequence, to one scale."""
    info, truth = placed.info, placed.truth
    name_width = placed.name_width(width // 4)
    room, longest = width - name_width - 2, info.summary.longest
    true_sites = SitesInSet(placed.sets, info, make_sites() if truth is None else truth)

    def line(index: int, name: str) -> Text:
        cells = [("─", QUIET)] * max(1, int(placed.lengths[index]) * room // longest)
        sites, known = placed.within(index), true_sites.within(index)
        right, found = match_sites(sites, known) if truth is not None else (np.ones(len(sites), bool), np.ones(0, bool))
        style = ACCENT if truth is None else GOOD
        forward = sites["strand"] > 0
        layers = [(known[~found], "o", WARNING), (sites[~right], "x", BAD)]
        for layer, mark, colour in [
            *layers,
            (sites[right & ~forward], "<", style),
            (sites[right & forward], ">", style),
        ]:
            if not len(layer):
                continue
            starts = layer["start"].astype(np.int64) * room // longest
            sizes = np.maximum((layer["end"] - layer["start"]).astype(np.int64) * room // longest, 1)
            for cell in np.unique(starts * (room + 1) + sizes).tolist():
                start, size = divmod(cell, room + 1)
                cells[start : start + size] = [(mark, f"bold {colour}")] * size
        return Text.assemble(
            fit_cell(name, name_width), "  ", *((mark * len(list(run)), style) for (mark, style), run in groupby(cells))
        )

    def make(page: range) -> list[Text]:
        return [line(index, name) for index, name in zip(page, placed.sets.names(info, list(page)), strict=False)]

    marks, meaning = ("> <", " a site, by strand") if info.alphabet.nucleic else (">", " a site")
    key = [Text.assemble((marks, f"bold {ACCENT}"), meaning)]
    if truth is not None:
        kinds = (("> <", GOOD, "a hit"), ("x", BAD, "a false site"), ("o", WARNING, "a true site that was missed"))
        key = [Text.assemble((mark, f"bold {colour}"), f" {meaning}") for mark, colour, meaning in kinds]
    ruler = "1" + f"{longest // 2:,}".center(room)[1 : -len(f"{longest:,}")] + f"{longest:,}"
    return LazyLines(
        info.summary.sequences, make, [*flow_cells(key, width, "    "), Text(" " * (name_width + 2) + ruler, QUIET)]
    )


class SequenceLines(LazyLines):
    """Each record's name, then its letters in rows, with the sites marked."""

    def __init__(self, placed: SitesInSet, width: int) -> None:
        self._placed = placed
        self._gutter = len(f"{placed.info.summary.longest:,}")
        self._per_row = max((width - self._gutter - 1) // 10 * 10, 10)
        self._firsts = offsets_of((placed.lengths + self._per_row - 1) // self._per_row + 1)
        super().__init__(int(self._firsts[-1]), self._lines)

    def line_of(self, sequence: int, position: int | None = None) -> int:
        return int(self._firsts[sequence]) + (0 if position is None else 1 + position // self._per_row)

    def sequence_at(self, line: int) -> int:
        return int(np.searchsorted(self._firsts, line, side="right")) - 1

    def next_site(self, line: int, step: int) -> int | None:
        """The nearest line with a site after this one, or, with a negative step, before it."""
        sites = self._placed.sites
        lines = self._firsts[sites["sequence"]] + 1 + sites["start"] // self._per_row
        place = np.searchsorted(lines, line, side="right") if step > 0 else np.searchsorted(lines, line) - 1
        return int(lines[place]) if 0 <= place < len(lines) else None

    def _lines(self, page: range) -> list[Text]:
        placed = self._placed
        indices = [self.sequence_at(line) for line in page]
        starts = [(line - self.line_of(index, 0)) * self._per_row for line, index in zip(page, indices, strict=True)]
        places = [(index, start, start + self._per_row) for index, start in zip(indices, starts, strict=True)]
        rows = zip(
            places, placed.sets.names(placed.info, indices), placed.sets.subsequences(placed.info, places), strict=False
        )
        return [
            self._letters(index, start, text) if start >= 0 else Text(f">{blank_controls(name)}", "bold")
            for (index, start, _), name, text in rows
        ]

    def _letters(self, index: int, start: int, letters: str) -> Text:
        placed = self._placed
        text = Text(letters) if len(placed.sites) else colour_letters(letters, placed.info.alphabet)
        sites = placed.within(index)
        near = sites[(sites["end"] > start) & (sites["start"] < start + len(letters))]
        palette = letter_colours(placed.info.alphabet)
        for _, first, last, strand, _ in near.tolist():
            for place in range(max(first - start, 0), min(last - start, len(letters))):
                text.stylize(
                    f"bold reverse {palette.get(letters[place].upper(), '')}{' underline' * (strand < 0)}",
                    place,
                    place + 1,
                )
        return Text.assemble((f"{start + 1:>{self._gutter},} ", QUIET), text)
