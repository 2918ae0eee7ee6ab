"""The options of cluster."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.analyses.spec import MOTIFS_HELP, AnalysisSpec
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Cluster motifs from runs, files and libraries into families."
    arguments = ("motifs",)

    motifs: Annotated[tuple[str, ...], Option(MOTIFS_HELP, source="motifs")] = ()
    similarity: Annotated[
        float, Option("The minimum mean similarity (a correlation) at which two families merge.", 0, 1)
    ] = 0.75
