"""Sites as a scan finds them, with their scores and letters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from motiftui.model.sites import Sites, make_sites, site_spans


@dataclass(frozen=True, eq=False)
class Hits:
    """Sites in order of sequence and start. The other arrays run parallel to `sites`."""

    names: Sequence[str]  # what `sites["sequence"]` indexes
    sites: Sites
    motifs: NDArray[np.int64]  # an index into those scanned for
    scores: NDArray[np.float64]  # bits for a matrix; the number of errors for a word or pattern
    log10_qvalues: NDArray[np.float64]  # NaN where there are none
    letters: NDArray[np.bytes_]  # as the motif reads them; the first 100

    def __len__(self) -> int:
        return len(self.sites)

    @property
    def columns(self) -> tuple[NDArray[np.generic], ...]:
        return self.sites, self.motifs, self.scores, self.log10_qvalues, self.letters

    def take(self, chosen: NDArray[np.integer] | NDArray[np.bool_] | slice) -> "Hits":
        return replace(
            self,
            sites=self.sites[chosen],
            motifs=self.motifs[chosen],
            scores=self.scores[chosen],
            log10_qvalues=self.log10_qvalues[chosen],
            letters=self.letters[chosen],
        )

    def sorted(self) -> "Hits":
        """Back in order, after a join."""
        return self.take(np.lexsort(site_spans(self.sites)[::-1]))

    def by_motif(self, count: int) -> list["Hits"]:
        """One for each of `count` motifs."""
        grouped = self.take(np.argsort(self.motifs, kind="stable"))
        bounds = np.searchsorted(grouped.motifs, np.arange(count + 1)).tolist()
        return [grouped.take(slice(first, last)) for first, last in pairwise(bounds)]


def join_hits(parts: Sequence[Hits]) -> Hits:
    """End to end."""
    if not parts:
        return Hits((), make_sites(), np.empty(0, np.int64), np.empty(0), np.empty(0), np.empty(0, "S1"))
    if len(parts) == 1:
        return parts[0]
    sites, motifs, scores, qvalues, letters = map(np.concatenate, zip(*(each.columns for each in parts), strict=True))
    return Hits(parts[-1].names, sites, motifs, scores, qvalues, letters)
