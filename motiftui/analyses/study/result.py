"""What a study found. The app reads this, so it imports no kernels."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.affinity.account import Account
from motiftui.analyses.central.result import Centrality
from motiftui.analyses.enrich import result as enrich
from motiftui.analyses.spacing.result import Spacing
from motiftui.model.motif import Motif
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sequences import SetKind
from motiftui.model.sets.records import Origin

Verdict = Literal[
    "direct",
    "variant",
    "composite",
    "cofactor",
    "enriched",
    "differential",
    "predictive",
    "weak",
    "artefact",
    "not significant",
]

VERDICTS: dict[Verdict, str] = {
    "direct": "likely bound directly",
    "variant": "variant of the lead",
    "composite": "composite",
    "cofactor": "possible cofactor",
    "enriched": "enriched",
    "differential": "differential",
    "predictive": "predicts the score",
    "weak": "weak evidence",
    "artefact": "likely artefact",
    "not significant": "not significant",
}


@dataclass(frozen=True, eq=False)
class Family:
    """Motifs that are alike. The figures are those of `motif`, the best that was discovered or else the best known."""

    number: int  # counts through all the sets of a study
    motif: Motif  # with its sites
    discovered: bool
    members: list[str]  # the labels of the enriched known motifs that are like it, the most significant first
    log10_evalue: float | None
    target_share: float
    control_share: float
    fold: float
    centrality: Centrality | None = None  # None where position was not tested
    by_rank: tuple[float, ...] = ()  # the share of sequences with a site, in equal bins from the best rank down
    verdict: Verdict = "enriched"
    reason: str = ""
    effect: float | None = None  # of its sites on the score, in the binding model

    @property
    def name(self) -> str:
        return self.motif.naming.label if self.motif.naming else self.motif.consensus

    @property
    def is_finding(self) -> bool:
        return self.verdict not in ("weak", "artefact", "not significant")

    @property
    def repeats_lead(self) -> bool:
        return self.verdict in ("variant", "composite")

    @property
    def labelled(self) -> LabelledMotif:
        return LabelledMotif(str(self.number), self.motif)


@dataclass(frozen=True, eq=False)
class KnownMotif:
    """One of the library's that is enriched."""

    label: str
    consensus: str
    enrichment: enrich.Enrichment
    motif: LabelledMotif | None = None


@dataclass(frozen=True, eq=False)
class Pair:
    """Two motifs at a fixed distance."""

    first: LabelledMotif
    second: LabelledMotif
    spacing: Spacing
    log10_evalue: float
    within_lead: bool = False  # they are known motifs that together make up the lead


@dataclass(frozen=True, eq=False)
class NearestGenes:
    """For each sequence. The name is empty where its chromosome has no gene."""

    names: list[str]
    distances: NDArray[np.int64]  # of its centre from the transcription start; negative upstream


@dataclass(frozen=True, eq=False)
class SetStudy:
    name: str
    kind: SetKind
    history: list[str]  # how the set came about, in sentences
    search: str  # how its motifs were discovered, and its scores modelled
    comparison: enrich.Comparison
    families: list[Family]  # the findings come first
    known: list[KnownMotif]
    pairs: list[Pair]
    # For each sequence:
    names: list[str]
    lengths: NDArray[np.int64]
    origins: list[Origin] | None
    scores: NDArray[np.float64] | None
    genes: NearestGenes | None = None
    notes: list[str] = field(default_factory=list)
    position_tested: bool = False
    account: Account | None = None  # of the binding model, where the set has scores

    @property
    def findings(self) -> list[Family]:
        return [family for family in self.families if family.is_finding]

    @property
    def enriched(self) -> list[Family]:
        """The findings against the set's control, the lead first."""
        return [family for family in self.findings if family.verdict not in ("differential", "predictive")]

    @property
    def ranking(self) -> str:
        return "Order in the file" if self.scores is None else "Rank by score, best first"

    @property
    def noun(self) -> str:
        return {"peaks": "peak", "promoters": "promoter", "utrs": "UTR"}.get(self.kind, "sequence")


@dataclass(frozen=True, eq=False)
class Result:
    sets: list[SetStudy]
    across: enrich.Result | None  # the table of motifs by sets
    library: str | None
    library_size: int
    credit: str  # for the library
    control: str | None  # the name of one that was given
    annotation: str | None  # the name of the file that gave the nearest genes
    log10_cutoff: float  # the largest E-value of a finding
    command: str
    version: str
    seed: int
    notes: list[str] = field(default_factory=list)

    @property
    def families(self) -> list[tuple[SetStudy, Family]]:
        return [(each, family) for each in self.sets for family in each.families]
