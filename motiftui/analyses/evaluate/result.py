"""How well a run's motifs found the true sites."""

from dataclasses import dataclass

from motiftui.model.names.labelled import LabelledMotif
from motiftui.stats.comparison.accuracy import Accuracy


@dataclass(frozen=True, eq=False)
class MotifAccuracy:
    rank: int
    motif: LabelledMotif  # without its sites
    accuracy: Accuracy

    @property
    def consensus(self) -> str:
        return self.motif.motif.consensus


@dataclass(frozen=True, eq=False)
class Result:
    run_id: int
    true_sites: int
    accuracy: Accuracy  # of the first motif; of no sites at all, if the run found none
    motifs: list[MotifAccuracy]
