"""A table of sequences by motifs. Only the cells that have a site are held."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sets.records import Origin
from motiftui.model.sites import Sites


@dataclass(frozen=True, eq=False)
class Cells:
    """Parallel arrays, in order of sequence and motif."""

    best: Sites
    motifs: NDArray[np.int32]
    scores: NDArray[np.float32]  # of the best site: bits, or a pattern's errors
    counts: NDArray[np.int32]  # sites that overlap count once


@dataclass(frozen=True, eq=False)
class Result:
    labels: list[str]
    motifs: list[LabelledMotif]  # none for a pattern
    cells: Cells
    # For each sequence:
    names: list[str]
    lengths: NDArray[np.int64]
    origins: list[Origin] | None
    set_id: int | None  # None where a file was read
    notes: list[str]

    @property
    def sequences_with_each(self) -> NDArray[np.int64]:
        return np.bincount(self.cells.motifs, minlength=len(self.labels))

    @property
    def sequences_with_any(self) -> NDArray[np.int64]:
        """Their indices."""
        return np.flatnonzero(np.bincount(self.cells.best["sequence"]))

    def rows(self, first: int, last: int) -> NDArray[np.int64]:
        """For these sequences and every motif, the index of the cell or -1; shape (sequences, motifs)."""
        last = min(last, len(self.names))
        held = np.arange(*(bisect_left(self.cells.best["sequence"], each) for each in (first, last)))
        indices = np.full((last - first, len(self.labels)), -1)
        indices[self.cells.best["sequence"][held] - first, self.cells.motifs[held]] = held
        return indices

    def all_sites(self) -> Sites:
        return np.sort(self.cells.best, order=["sequence", "start"])
