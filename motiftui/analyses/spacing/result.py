"""The spacing of two motifs. The app reads this, so it imports no kernels."""

from dataclasses import dataclass

from motiftui.model.labelled import LabelledMotif


@dataclass(frozen=True)
class Arrangement:
    """Where the second motif lies as the first reads, and how many pairs have each gap, from 0 up."""

    side: str  # "upstream" or "downstream"
    strand: str  # "same" or "opposite"
    counts: tuple[int, ...]


@dataclass(frozen=True)
class Gap:
    side: str
    strand: str
    gap: int  # letters between the two sites
    count: int
    expected: float
    log10_pvalue: float  # allows for all the gaps and arrangements tried


@dataclass(frozen=True)
class Spacing:
    anchors: int  # sequences with a site of the first motif, without repeats
    pairs: int  # those with a site of the second nearby
    arrangements: tuple[Arrangement, ...]
    gaps: tuple[Gap, ...]  # the best, whatever its p-value, then the others below 0.05; none if there are no pairs


@dataclass(frozen=True, eq=False)
class Result:
    first: LabelledMotif
    second: LabelledMotif
    spacing: Spacing
