"""The options of evaluate."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.analyses.spec import AnalysisSpec
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Score a run against known sites."
    arguments = ("run",)

    run: Annotated[str, Option("The run to evaluate.", source="run")] = ""
    truth: Annotated[str | None, Option("A BED file of the true sites.", empty="the planted ones", source="path")] = (
        None
    )
