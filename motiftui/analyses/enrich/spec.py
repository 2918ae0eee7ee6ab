"""The options of enrich."""

from dataclasses import dataclass
from typing import Annotated, Any

from motiftui.algorithms.common.options import Strands
from motiftui.analyses.spec import AnalysisSpec, MotifSource, Seed, Subject
from motiftui.model.errors import ParameterError
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Test known motifs for enrichment in one or more sets, like SEA."
    arguments = ("motifs", "set")
    counts_groups = True

    motifs: MotifSource = ""
    set: Annotated[tuple[str, ...], Option("One set or file; or several, to compare them.", source="set")] = ()
    control: Annotated[
        str | None,
        Option(
            "The control (negative) sequences.",
            empty="the other sets, the set's own control, or shuffles",
            source="set",
        ),
    ] = None
    bins: Annotated[
        int | None, Option("Split one set into this many bins by score, and compare the bins.", 2, 50, empty="no bins")
    ] = None
    all_motifs: Annotated[bool, Option("Show every motif, not just the best of each significant family.")] = False
    strands: Strands = None
    seed: Seed = 1

    def check(self) -> None:
        if self.bins and len(self.set) > 1:
            raise ParameterError("bins", "splits one set, but several were given")

    @classmethod
    def suggest(cls, subject: Subject) -> dict[str, Any]:
        return {"motifs": subject.known_motifs, "set": (subject.set,) if subject.set else ()}
