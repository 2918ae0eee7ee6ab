"""A known motif that resembles a query."""

from dataclasses import dataclass

from motiftui.model.matrices import ProbabilityMatrix


@dataclass(frozen=True, eq=False)
class Match:
    """`matrix`, reverse-complemented first if `strand` is -1, starts at position `offset` of the query."""

    id: str
    name: str
    log10_pvalue: float
    log10_evalue: float  # the p-value times the size of the database
    offset: int
    strand: int
    similarity: float  # the correlation of the two matrices, so placed
    near_tie: bool  # not the best match, but nearly as good
    family: str  # where the database names one
    matrix: ProbabilityMatrix

    @property
    def convincing(self) -> bool:
        """Whether to show the name unasked: every motif has a best match, however poor."""
        return self.log10_evalue < -1.5 or (self.log10_evalue < 0.5 and self.similarity >= 0.85)
