"""Families of motifs."""

from dataclasses import dataclass

from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.names.labelled import LabelledMotif


@dataclass(frozen=True, eq=False)
class Member:
    """`matrix`, reverse-complemented first if `strand` is -1, starts at position `offset` of the family's average."""

    id: str
    name: str
    similarity: float  # to the average
    offset: int
    strand: int
    matrix: ProbabilityMatrix


@dataclass(frozen=True, eq=False)
class Family:
    average: LabelledMotif
    members: list[Member]  # the most typical first


@dataclass(frozen=True, eq=False)
class Result:
    families: list[Family]  # the largest first
