"""The options of predict."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.analyses.spec import AnalysisSpec, Target
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Score sequences by a run's model or motifs."
    arguments = ("run", "set")

    run: Annotated[str, Option("The run whose model or motifs to use.", source="run")] = ""
    set: Target = ""
    explain: Annotated[
        bool, Option("For every sequence, give each letter's contribution and the effect of every single change.")
    ] = False
