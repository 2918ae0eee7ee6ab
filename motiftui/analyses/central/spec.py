"""The options of central."""

from dataclasses import dataclass
from typing import Annotated, Any

from motiftui.algorithms.common.options import Strands
from motiftui.analyses.spec import AnalysisSpec, MotifSource, Subject, Target
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Test motifs for central enrichment, like CentriMo."
    arguments = ("motifs", "set")
    counts_groups = True

    motifs: MotifSource = ""
    set: Target = ""
    bits: Annotated[float, Option("The minimum score of a site, in bits.", -100, 1000)] = 5.0
    strands: Strands = None

    @classmethod
    def suggest(cls, subject: Subject) -> dict[str, Any]:
        return {"motifs": subject.motifs or subject.known_motifs, "set": subject.set}
