"""The spacing of two motifs. The app reads this, so it imports no kernels."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from motiftui.model.names.labelled import LabelledMotif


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
    anchors: int  # independent sequences with a site of the first motif
    pairs: int  # those with a site of the second nearby
    arrangements: tuple[Arrangement, ...]
    gaps: tuple[Gap, ...]  # the best, whatever its p-value, then the others below 0.05; none if there are no pairs
    # Arrangements that cannot be told apart are counted as one, on the same strand and downstream where possible.
    palindromes: tuple[bool, bool] = (False, False)  # whether each motif is one
    same_motif: bool = False

    @property
    def log10_pvalue(self) -> float:
        return self.gaps[0].log10_pvalue if self.gaps else 0.0

    def has_one_side(self, strand: str) -> bool:
        """Whether upstream and downstream are the same thing on this strand."""
        return all(self.palindromes) or (self.same_motif and strand == "same")

    def describe_side(self, gap: Gap) -> str:
        return "either" if self.has_one_side(gap.strand) else gap.side

    def describe_strand(self, gap: Gap) -> str:
        return "either" if any(self.palindromes) else gap.strand


@dataclass(frozen=True)
class Partner:
    """One of many motifs that were each tried as the second."""

    index: int  # among those given
    spacing: Spacing
    log10_evalue: float  # allows for the number of motifs


@dataclass(frozen=True, eq=False)
class Result:
    first: LabelledMotif
    second: LabelledMotif
    spacing: Spacing
    # Of a screen, whose best is `second`:
    candidates: Sequence[LabelledMotif] = field(default_factory=list)
    partners: Sequence[Partner] = field(default_factory=list)  # the most significant first
