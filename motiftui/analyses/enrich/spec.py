"""The options of enrich."""

from dataclasses import dataclass
from typing import Any

from motiftui.algorithms.common.options import Control, Strands
from motiftui.analyses.spec import AnalysisSpec, MotifSource, Seed, Subject, Target


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Rank known motifs by their enrichment over a control."
    arguments = ("motifs", "set")

    motifs: MotifSource = ""
    set: Target = ""
    control: Control = None
    strands: Strands = None
    seed: Seed = 1

    @classmethod
    def suggest(cls, subject: Subject) -> dict[str, Any]:
        return {"motifs": "jaspar", "set": subject.set}
