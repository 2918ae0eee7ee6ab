"""The options of similar."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.analyses.spec import AnalysisSpec, MotifSource
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Search all past runs for similar motifs."
    arguments = ("motifs",)
    reads_history = True

    motifs: MotifSource = ""
    least: Annotated[float, Option("The minimum similarity (a correlation); 1 means identical matrices.", 0, 1)] = 0.75
    top: Annotated[int, Option("The maximum number of past motifs to list for each motif.", 1, 10_000)] = 20
