"""Motifs with those of past runs that resemble them."""

from dataclasses import dataclass

from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.names.labelled import LabelledMotif


@dataclass(frozen=True, eq=False)
class PastMatch:
    """A motif of an earlier run, aligned to the query as a `Match` is."""

    id: str  # such as 3.1
    run_id: int
    algorithm: str
    set_name: str
    consensus: str
    similarity: float
    offset: int
    strand: int
    matrix: ProbabilityMatrix

    @property
    def name(self) -> str:
        return f"{self.algorithm} on {self.set_name}"


@dataclass(frozen=True, eq=False)
class QueryMatches:
    query: LabelledMotif
    matches: list[PastMatch]  # best first


@dataclass(frozen=True, eq=False)
class Result:
    queries: list[QueryMatches]
