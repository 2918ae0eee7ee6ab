"""A set's sites, listed with their flanks. Only the lines on show are made."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len
from rich.text import Text

from motiftui.formats.writing.documents import strand_sign
from motiftui.logos.terminal import colour_letters
from motiftui.model.sets.records import Origin
from motiftui.model.sites import Sites
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.sets import Sets
from motiftui.units import format_probability
from motiftui.views.parts.text import (
    QUIET,
    Column,
    LazyLines,
    fit_columns,
    render_table_heading,
    render_table_row,
)

_NAMES_SAMPLED = 200
_SITE_COLUMNS = (
    Column("Sequence", max_width=30, min_width=10),
    Column("Start", right=True, min_width=40),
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
    def _sequence_indices(self) -> NDArray[np.int32]:
        return np.ascontiguousarray(self.sites["sequence"])

    def within(self, sequence: int) -> Sites:
        first, last = np.searchsorted(self._sequence_indices, np.array([sequence, sequence + 1], np.int32))
        return self.sites[first:last]

    def name_width(self, max_width: int) -> int:
        count = self.info.summary.sequences
        sample = np.linspace(0, count - 1, min(count, _NAMES_SAMPLED)).astype(int).tolist()
        return max(min(max(map(cell_len, self.sets.names(self.info, sample)), default=0), max_width), len("Sequence"))


def place_in_genome(origin: Origin, length: int, start: int, end: int) -> str:
    """Of a site in a sequence of this length, counting from 1."""
    return f"{origin.chromosome}:{origin.start + (start if origin.strand > 0 else length - end) + 1}"


def render_sites(in_set: SitesInSet, width: int, reverse: bool = False) -> LazyLines:
    """Each site as the motif reads it. Positions count from 1, in the genome where that is known."""
    sites, info, alphabet = in_set.sites, in_set.info, in_set.info.alphabet
    widest = int((sites["end"] - sites["start"]).max(initial=0))

    def describe_sites(rows: Sites) -> list[list[str]]:
        indices = rows["sequence"].tolist()
        origins: Iterable[Origin | None] = in_set.sets.origins(info, indices) or repeat(None)
        found = []
        for name, origin, row in zip(in_set.sets.names(info, indices), origins, rows.tolist(), strict=False):
            index, start, end, strand, log10_pvalue = row
            place = f"{start + 1:,}"
            if origin:
                place, strand = place_in_genome(origin, in_set.lengths[index], start, end), strand * origin.strand
            sign = ""
            if alphabet.has_complement:
                sign = strand_sign(-strand if reverse else strand)
            found.append([name, place, sign, format_probability(log10_pvalue).strip("-")])
        return found

    sample = describe_sites(sites[np.linspace(0, len(sites) - 1, min(len(sites), _NAMES_SAMPLED)).astype(int)])
    sample = [[name, f"{place} ", sign, pvalue] for name, place, sign, pvalue in sample]  # a later one may be longer
    widths = fit_columns(_SITE_COLUMNS, sample, width - min(widest + 4, width // 2))
    used = sum(each + 2 for each in widths if each)
    flank = min(max((width - used - widest - 2) // 2, 0), 20)

    def render_page(page: range) -> list[Text]:
        rows = sites[page.start : page.stop]
        spans = [(index, start - flank, end + flank) for index, start, end, *_ in rows.tolist()]
        lines = []
        for row, cells, text in zip(
            rows.tolist(), describe_sites(rows), in_set.sets.subsequences(info, spans), strict=False
        ):
            _, start, end, strand, _ = row
            text = (" " * max(flank - start, 0) + text).ljust(end - start + 2 * flank)
            if (strand < 0) != reverse:
                text = alphabet.reverse_complement(text)
            lines.append(
                Text.assemble(
                    render_table_row(cells, _SITE_COLUMNS, widths),
                    (f"  {text[:flank].lower()} ", QUIET),
                    colour_letters(alphabet.normalise_case(text[flank : len(text) - flank]), alphabet),
                    (" " * (widest - end + start + 1) + text[len(text) - flank :].lower(), QUIET),
                )
            )
        return lines

    titles = Text.assemble(render_table_heading(_SITE_COLUMNS, widths), (f"  {'':{flank}} Site", f"bold {QUIET}"))
    return LazyLines(len(sites), render_page, [titles])
