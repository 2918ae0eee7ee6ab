"""The options of spacing."""

from dataclasses import dataclass
from typing import Annotated, Any

from motiftui.algorithms.common.options import Strands
from motiftui.analyses.spec import AnalysisSpec, Subject, Target
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Test two motifs for a preferred spacing, like SpaMo."
    arguments = ("motifs", "set")
    counts_groups = True

    motifs: Annotated[
        str,
        Option(
            "Two motifs, such as 3.1,3.2. A run or a file gives its first two; a single motif is paired with itself.",
            source="motifs",
        ),
    ] = ""
    set: Target = ""
    against: Annotated[
        str | None,
        Option(
            "Try each of these motifs, such as jaspar:vertebrates, as the second.",
            empty="only the two motifs",
            source="motifs",
        ),
    ] = None
    max_gap: Annotated[int, Option("The maximum gap between the two sites.", 0, 1000)] = 50
    bits: Annotated[float, Option("The minimum score of a site, in bits.", -100, 1000)] = 7.0
    strands: Strands = None

    @classmethod
    def suggest(cls, subject: Subject) -> dict[str, Any]:
        motifs = subject.motifs
        if motifs and "." in motifs and subject.motif_count > 1:
            motifs += f",{subject.run_id}.{2 if motifs == f'{subject.run_id}.1' else 1}"
        return {"motifs": motifs, "set": subject.set}
