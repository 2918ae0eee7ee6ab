"""The options of similar."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.analyses.spec import AnalysisSpec, MotifSource
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Search all past runs for motifs like these."
    arguments = ("motifs",)
    reads_history = True

    motifs: MotifSource = ""
    least: Annotated[float, Option("The least similarity to list; 1 is the same matrix.", 0, 1)] = 0.75
    top: Annotated[int, Option("The most past motifs to list for each one.", 1, 10_000)] = 20
