"""The options of cluster."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.analyses.spec import MOTIFS_HELP, AnalysisSpec
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Merge motifs of runs, files and libraries into families."
    arguments = ("motifs",)

    motifs: Annotated[tuple[str, ...], Option(MOTIFS_HELP, source="motifs")] = ()
    similarity: Annotated[
        float, Option("Two families merge while their members' mean similarity is at least this.", 0, 1)
    ] = 0.75
