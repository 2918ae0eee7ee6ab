"""What the analyses answer. The app receives these from another process, so they import no kernels."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from motiftui.analyses.spacing.result import Spacing
from motiftui.model.matches import Match
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.report import SiteTable
from motiftui.model.sites import Sites, make_sites
from motiftui.project.results.references import LabelledMotif
from motiftui.project.results.runs import Run
from motiftui.project.sets.sets import SetInfo
from motiftui.stats.evaluation import Accuracy

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class MotifAnswer(Generic[T]):
    """The result for one of the motifs that were asked about."""

    query: LabelledMotif
    result: T


@dataclass(frozen=True, eq=False)
class PastMatch:
    """A motif of an earlier run, aligned to the query as a `Match` is."""

    id: str  # such as 3.1
    run: Run
    consensus: str
    similarity: float
    offset: int
    strand: int
    matrix: ProbabilityMatrix

    @property
    def name(self) -> str:
        return f"{self.run.algorithm} on {self.run.set_name}"


AnyMatch = Match | PastMatch


@dataclass(frozen=True, eq=False)
class PairSpacing:
    first: LabelledMotif
    second: LabelledMotif
    spacing: Spacing


@dataclass(frozen=True)
class MotifAccuracy:
    rank: int
    consensus: str
    accuracy: Accuracy


@dataclass(frozen=True)
class RunEvaluation:
    run_id: int
    true_sites: int
    accuracy: Accuracy  # of the first motif; of no sites at all, if the run found none
    motifs: list[MotifAccuracy]


@dataclass(frozen=True, eq=False)
class Scan:
    tables: list[SiteTable]  # one for each motif
    info: SetInfo | None  # None where a file was scanned
    notes: list[str]
    seconds: float  # without start-up and compilation

    def all_sites(self) -> Sites:
        sites = np.concatenate([table.sites for table in self.tables])
        return make_sites(*(sites[field] for field in sites.dtype.names or ()))
