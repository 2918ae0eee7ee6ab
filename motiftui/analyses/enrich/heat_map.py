"""The table of motifs by sets, ordered so that like rows and like columns lie together."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.enrich.result import Enrichment, Result
from motiftui.model.names.labelled import LabelledMotif
from motiftui.stats.comparison.families import link_average

FOLDS = (2, 4, 8)  # the bounds between shades


@dataclass(frozen=True, eq=False)
class HeatRow:
    name: str  # of the family, if it stands for one
    motif: LabelledMotif
    best: Enrichment  # in the set where it is most significant
    cells: list[Enrichment | None]  # in each column; None where it is not significant

    @property
    def folds(self) -> list[float | None]:
        return [cell.enrichment if cell else None for cell in self.cells]


@dataclass(frozen=True, eq=False)
class HeatMap:
    columns: list[str]
    rows: list[HeatRow]
    left_out: int  # significant rows that did not fit


def lay_out_heat_map(result: Result, most: int) -> HeatMap:
    """Each set's best row comes in first, then each one's second best, and so on up to `most` rows.

    A family's cell is that of its most significant member in that set. Bins of a score keep their order.
    """
    cells: dict[int, dict[int, Enrichment]] = {}  # by the motif that leads the row, then by set
    ranks: dict[int, int] = {}
    seen = [0] * len(result.comparisons)
    for row in result.significant_rows:
        leader = result.family_of[row.index].members[0] if result.folded else row.index
        if cells.setdefault(leader, {}).setdefault(row.set, row) is row:
            ranks[leader] = min(ranks.get(leader, seen[row.set]), seen[row.set])
            seen[row.set] += 1
    leaders = sorted(cells, key=ranks.__getitem__)[:most]
    values = np.zeros((len(leaders), len(seen)))
    for line, leader in zip(values, leaders, strict=True):
        for column, cell in cells[leader].items():
            line[column] = math.log2(max(cell.enrichment, 1.0))
    columns = list(range(len(seen))) if result.binned else _order_by_likeness(values.T)
    peaks = values[:, columns].argmax(axis=1)
    # Rows that peak in one column lie together, so that each set's own motifs run down the diagonal.
    order = sorted(_order_by_likeness(values), key=lambda line: peaks[line])
    rows = []
    for leader in (leaders[line] for line in order):
        own, motif = cells[leader], result.motifs[leader]
        name = result.family_of[leader].name if result.folded else motif.name
        rows.append(HeatRow(name, motif, next(iter(own.values())), list(map(own.get, columns))))
    return HeatMap([result.comparisons[column].name for column in columns], rows, len(cells) - len(rows))


def shade_of(fold: float) -> int:
    """From 0 to len(FOLDS)."""
    return int(np.searchsorted(FOLDS, fold, side="right"))


def _order_by_likeness(profiles: NDArray[np.float64]) -> list[int]:
    """The leaves of an average-linkage tree, by cosine similarity."""
    units = profiles / np.maximum(np.linalg.norm(profiles, axis=1, keepdims=True), 1e-9)
    return [leaf for tree in link_average((units @ units.T).astype(np.float32), -1) for leaf in tree]
