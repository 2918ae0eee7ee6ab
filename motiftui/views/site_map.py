"""Where the sites lie along each sequence. Only the lines on show are made."""

from itertools import groupby

import numpy as np
from rich.text import Text

from motiftui.model.sites import make_sites
from motiftui.stats.comparison.accuracy import match_sites
from motiftui.views.parts.text import (
    ACCENT,
    BAD,
    GOOD,
    QUIET,
    WARNING,
    LazyLines,
    fit_cell,
    flow_cells,
)
from motiftui.views.sites import SitesInSet


def render_site_map(in_set: SitesInSet, width: int) -> LazyLines:
    """One line for each sequence, to one scale."""
    info, truth = in_set.info, in_set.truth
    name_width = in_set.name_width(width // 4)
    map_width, longest = width - name_width - 2, info.summary.longest
    true_sites = SitesInSet(in_set.sets, info, make_sites() if truth is None else truth)

    def line(index: int, name: str) -> Text:
        cells = [("─", QUIET)] * max(1, int(in_set.lengths[index]) * map_width // longest)
        sites, known = in_set.within(index), true_sites.within(index)
        if truth is None:
            is_hit, is_found, style = np.ones(len(sites), bool), np.ones(0, bool), ACCENT
        else:
            is_hit, is_found = match_sites(sites, known)
            style = GOOD
        forward = sites["strand"] > 0
        layers = [  # later ones cover earlier ones
            (known[~is_found], "o", WARNING),
            (sites[~is_hit], "x", BAD),
            (sites[is_hit & ~forward], "<", style),
            (sites[is_hit & forward], ">", style),
        ]
        for layer, mark, colour in layers:
            if not len(layer):
                continue
            starts = layer["start"].astype(np.int64) * map_width // longest
            sizes = np.maximum((layer["end"] - layer["start"]).astype(np.int64) * map_width // longest, 1)
            # Sites that cover the same cells are drawn once.
            for cell in np.unique(starts * (map_width + 1) + sizes).tolist():
                start, size = divmod(cell, map_width + 1)
                cells[start : start + size] = [(mark, f"bold {colour}")] * size
        return Text.assemble(
            fit_cell(name, name_width), "  ", *((mark * len(list(run)), style) for (mark, style), run in groupby(cells))
        )

    def render_page(page: range) -> list[Text]:
        return [line(index, name) for index, name in zip(page, in_set.sets.names(info, list(page)), strict=False)]

    marks, meaning = ("> <", " a site, by strand") if info.alphabet.has_complement else (">", " a site")
    key = [Text.assemble((marks, f"bold {ACCENT}"), meaning)]
    if truth is not None:
        kinds = (("> <", GOOD, "a hit"), ("x", BAD, "a false site"), ("o", WARNING, "a true site that was missed"))
        key = [Text.assemble((mark, f"bold {colour}"), f" {meaning}") for mark, colour, meaning in kinds]
    ruler = "1" + f"{longest // 2:,}".center(map_width)[1 : -len(f"{longest:,}")] + f"{longest:,}"
    return LazyLines(
        info.summary.sequences,
        render_page,
        [*flow_cells(key, width, "    "), Text(" " * (name_width + 2) + ruler, QUIET)],
    )
