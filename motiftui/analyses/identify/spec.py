"""The options of identify."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.analyses.spec import AnalysisSpec, MotifSource
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Match motifs to known ones, such as JASPAR's, like Tomtom."
    arguments = ("motifs",)
    library_option = "database"

    motifs: MotifSource = ""
    database: Annotated[
        str,
        Option(
            "The known motifs: a library, a group such as jaspar:plants, or a file. A run's motifs use its library.",
            source="motifs",
        ),
    ] = "jaspar"
    top: Annotated[int, Option("The maximum number of matches to list for each motif.", 1, 10_000)] = 10
