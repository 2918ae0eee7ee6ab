"""All that an export needs to know about a run, or about a scan's sites."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.model.motif import Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.records import Origin
from motiftui.model.sites import Sites, site_codes

Lengths = Sequence[int] | NDArray[np.integer]


class Named(NamedTuple):
    """A known motif that a found one resembles."""

    id: str
    name: str
    log10_pvalue: float


class Member(NamedTuple):
    """One motif in a family, and how it compares with the family's first."""

    run: int  # its id
    motif: int  # an index into that run's motifs
    offset: int = 0  # where it starts in the first, once reverse-complemented if `strand` is -1
    strand: int = 1
    similarity: float = 1.0
    overlap: float | None = None  # the share of sites that they have in common


@dataclass(frozen=True, eq=False)
class SiteTable:
    """Sites of one motif or several. `names`, `lengths` and `origins` have an entry for each sequence."""

    motifs: Sequence[str]
    sites: Sites
    texts: Sequence[str] | NDArray[np.bytes_]  # each site's letters, as the motif reads them
    names: Sequence[str]
    lengths: Lengths = ()  # needed only with origins
    origins: Sequence[Origin] | None = None
    figures: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # further columns, such as a scan's scores
    nucleic: bool = True
    motif_indices: NDArray[np.int64] | None = None  # of each site, where there are several motifs
    factors: Sequence[str] | None = None  # of each motif, or empty; None where the table has no such column

    def take(self, part: slice) -> "SiteTable":
        return replace(
            self,
            sites=self.sites[part],
            texts=self.texts[part],
            figures={key: values[part] for key, values in self.figures.items()},
            motif_indices=None if self.motif_indices is None else self.motif_indices[part],
        )


@dataclass(frozen=True, eq=False)
class RunReport:
    id: int
    name: str
    algorithm: str
    set_name: str
    parameters: Mapping[str, Any]
    method: str  # the algorithm's own account of itself, for a methods section
    command: str  # repeats the run
    version: str
    seconds: float | None
    result: Result
    # For each sequence of the set:
    names: Sequence[str]
    origins: Sequence[Origin] | None
    # For each motif. The site formats need `site_texts`; the HTML report shows either where it is given.
    site_texts: Sequence[Sequence[str]] = ()
    matches: Sequence[Sequence[Named]] = ()
    lengths: Lengths = field(kw_only=True)  # of each sequence
    status: str = "done"
    # Sentences for a methods section:
    history: Sequence[str] = ()  # how the set came about
    control_history: Sequence[str] = ()  # and its control


def site_texts(sequences: SequenceSet, sites: Sites) -> list[str]:
    """Each site's letters, as the motif reads them."""
    widths = sites["end"] - sites["start"]
    texts = np.empty(len(sites), object)
    for width in np.unique(widths).tolist():
        letters = (
            site_codes(sequences, sites[widths == width], width).tobytes().translate(sequences.alphabet.decoding())
        )
        text = letters.decode()
        texts[widths == width] = [text[start : start + width] for start in range(0, len(text), width)]
    return texts.tolist()
