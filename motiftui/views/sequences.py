"""The sequences, with their sites in place. Only the lines on show are made."""

import numpy as np
from rich.text import Text

from motiftui.logos.geometry import letter_colours
from motiftui.logos.terminal import colour_letters
from motiftui.model.sequences import offsets_of
from motiftui.units import blank_controls
from motiftui.views.parts.text import QUIET, LazyLines
from motiftui.views.sets import format_score
from motiftui.views.sites import SitesInSet


class SequenceLines(LazyLines):
    """Each record's name, then its letters in rows, with the sites marked."""

    def __init__(self, in_set: SitesInSet, width: int) -> None:
        self._in_set = in_set
        self._scores = in_set.sets.scores(in_set.info)
        self._gutter = len(f"{in_set.info.summary.longest:,}")
        self._per_row = max((width - self._gutter - 1) // 10 * 10, 10)
        self._first_lines = offsets_of((in_set.lengths + self._per_row - 1) // self._per_row + 1)
        super().__init__(int(self._first_lines[-1]), self._render_page)

    def line_of(self, sequence: int, position: int | None = None) -> int:
        return int(self._first_lines[sequence]) + (0 if position is None else 1 + position // self._per_row)

    def sequence_at(self, line: int) -> int:
        return int(np.searchsorted(self._first_lines, line, side="right")) - 1

    def next_site(self, line: int, step: int) -> int | None:
        """The nearest line with a site after this one, or, with a negative step, before it."""
        sites = self._in_set.sites
        lines = self._first_lines[sites["sequence"]] + 1 + sites["start"] // self._per_row
        place = np.searchsorted(lines, line, side="right") if step > 0 else np.searchsorted(lines, line) - 1
        return int(lines[place]) if 0 <= place < len(lines) else None

    def _render_page(self, page: range) -> list[Text]:
        in_set = self._in_set
        indices = [self.sequence_at(line) for line in page]
        starts = [(line - self.line_of(index, 0)) * self._per_row for line, index in zip(page, indices, strict=True)]
        spans = [(index, start, start + self._per_row) for index, start in zip(indices, starts, strict=True)]
        rows = zip(
            spans, in_set.sets.names(in_set.info, indices), in_set.sets.subsequences(in_set.info, spans), strict=False
        )
        return [
            self._render_letters(index, start, text) if start >= 0 else self._render_name(index, name)
            for (index, start, _), name, text in rows
        ]

    def _render_name(self, index: int, name: str) -> Text:
        text = Text(f">{blank_controls(name)}", "bold")
        if self._scores is not None and (summary := self._in_set.info.summary.scores):
            text.append(f"  {blank_controls(summary.name)} {format_score(self._scores[index])}", f"not bold {QUIET}")
        return text

    def _render_letters(self, index: int, start: int, letters: str) -> Text:
        in_set = self._in_set
        text = Text(letters) if len(in_set.sites) else colour_letters(letters, in_set.info.alphabet)
        sites = in_set.within(index)
        near = sites[(sites["end"] > start) & (sites["start"] < start + len(letters))]
        palette = letter_colours(in_set.info.alphabet)
        for _, first, last, strand, _ in near.tolist():
            style = "bold reverse underline" if strand < 0 else "bold reverse"
            for column in range(max(first - start, 0), min(last - start, len(letters))):
                text.stylize(
                    f"{style} {palette.get(in_set.info.alphabet.normalise_case(letters[column]), '')}",
                    column,
                    column + 1,
                )
        return Text.assemble((f"{start + 1:>{self._gutter},} ", QUIET), text)
