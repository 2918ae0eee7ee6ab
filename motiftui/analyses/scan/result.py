"""The sites that a scan found."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.results.hits import Hits, join_hits
from motiftui.model.results.report import SiteTable
from motiftui.model.sets.records import Origin
from motiftui.model.sites import Sites


@dataclass(frozen=True, eq=False)
class MotifSites:
    label: str
    motif: LabelledMotif | None  # None for a pattern
    count: int  # of sites found; the arrays are empty if they were too many to keep
    sites: Sites
    letters: NDArray[np.bytes_]  # of each site, as the motif reads them
    scores: NDArray[Any]
    log10_qvalues: NDArray[Any]

    @property
    def factor(self) -> str | None:
        return self.motif.factor if self.motif else None


@dataclass(frozen=True, eq=False)
class Result:
    found: list[MotifSites]
    # For each sequence. The lengths are needed only with origins.
    names: list[str]
    lengths: NDArray[np.int64]
    origins: list[Origin] | None
    nucleic: bool
    set_id: int | None  # None where a file was scanned
    notes: list[str]
    seconds: float  # without start-up and compilation
    written_to: str | None = None  # where the sites went, if they were too many to keep

    @property
    def site_count(self) -> int:
        return sum(each.count for each in self.found)

    def hits(self) -> Hits:
        """The sites that are kept, a motif after another."""
        return join_hits(
            [
                Hits(
                    self.names,
                    each.sites,
                    np.full(len(each.sites), index),
                    each.scores,
                    each.log10_qvalues,
                    each.letters,
                )
                for index, each in enumerate(self.found)
            ]
        )

    def site_table(self, hits: Hits) -> SiteTable:
        figures = {"score": hits.scores, "log10_qvalue": hits.log10_qvalues}
        places = hits.sites, hits.letters, hits.names, self.lengths, self.origins
        labels, factors = self._titles
        return SiteTable(labels, *places, figures, self.nucleic, hits.motifs, factors)

    @cached_property
    def _titles(self) -> tuple[list[str], list[str]]:
        return [each.label for each in self.found], [each.factor or "" for each in self.found]

    def all_sites(self) -> Sites:
        return self.hits().sorted().sites
