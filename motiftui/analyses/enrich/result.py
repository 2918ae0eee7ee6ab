"""A motif's enrichment. The app reads this, so it imports no kernels."""

from dataclasses import dataclass

from motiftui.model.labelled import LabelledMotif


@dataclass(frozen=True)
class Enrichment:
    index: int  # of the motif, among those given
    id: str
    name: str
    hits: int  # sequences with a site
    targets: int
    control_hits: int
    controls: int
    enrichment: float
    log10_pvalue: float  # allows for the choice of threshold
    log10_evalue: float  # and for the number of motifs
    log10_qvalue: float
    auroc: float
    threshold: float  # the log-odds bits that count as a site

    @property
    def target_share(self) -> float:
        return self.hits / self.targets

    @property
    def control_share(self) -> float:
        return self.control_hits / self.controls


@dataclass(frozen=True, eq=False)
class Result:
    motifs: list[LabelledMotif]  # as they were given
    rows: list[Enrichment]  # the most significant first
