"""The sites that a scan found."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.model.labelled import LabelledMotif
from motiftui.model.records import Origin
from motiftui.model.report import SiteTable
from motiftui.model.sites import Sites, make_sites


@dataclass(frozen=True, eq=False)
class MotifSites:
    label: str
    motif: LabelledMotif | None  # None for a pattern
    sites: Sites
    letters: NDArray[np.bytes_]  # of each site, as the motif reads them
    scores: NDArray[Any]
    log10_qvalues: NDArray[Any]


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

    def site_tables(self) -> list[SiteTable]:
        return [
            SiteTable(
                each.label,
                each.sites,
                each.letters.astype(str).tolist(),
                self.names,
                self.lengths,
                self.origins,
                {"score": each.scores, "log10_qvalue": each.log10_qvalues},
                self.nucleic,
            )
            for each in self.found
        ]

    def all_sites(self) -> Sites:
        sites = np.concatenate([each.sites for each in self.found])
        return make_sites(*(sites[field] for field in sites.dtype.names or ()))
