"""A motif's central enrichment. The app reads this, so it imports no kernels."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from motiftui.model.names.labelled import LabelledMotif


@dataclass(frozen=True)
class Centrality:
    index: int  # of the motif, among those given
    id: str
    name: str
    sites: int  # at most one in each sequence
    window: int  # the number of central positions where the excess is most significant
    inside: int
    expected: float
    log10_pvalue: float  # allows for the choice of window
    log10_evalue: float  # and for the number of motifs
    # A histogram of where the sites' centres lie, in letters from their sequences' centres.
    positions: tuple[int, ...]  # the middle of each bin
    counts: tuple[int, ...]
    curve: tuple[float, ...] = ()  # the counts that are expected by chance

    @property
    def enrichment(self) -> float:
        return self.inside / self.expected if self.expected else 0.0


@dataclass(frozen=True, eq=False)
class Result:
    motifs: Sequence[LabelledMotif]  # as they were given
    rows: Sequence[Centrality]  # the most significant first
    notes: list[str] = field(default_factory=list)
