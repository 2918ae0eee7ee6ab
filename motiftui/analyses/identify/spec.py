"""The options of identify."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.analyses.spec import AnalysisSpec, MotifSource
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Options(AnalysisSpec):
    summary = "Name motifs by their matches in JASPAR, a library or a file."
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
    top: Annotated[int, Option("The most matches to list for each motif.", 1, 10_000)] = 10
