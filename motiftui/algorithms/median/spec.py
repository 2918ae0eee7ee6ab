"""The parameters of the pattern-driven search."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from motiftui.algorithms.common.options import Force, Strands, check_width
from motiftui.algorithms.common.words.options import (
    DEFAULT_SEARCH_SECONDS,
    MAX_WORD_WIDTH,
    ListedMotifs,
    Objective,
    listing_seconds,
    objective_cautions,
)
from motiftui.algorithms.median.cost import greatest_seconds, total_seconds
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

_DEFAULT_WIDTH = 8


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary: ClassVar[str] = "The word with the fewest mismatches to all sequences; exact"
    method: ClassVar[str] = (
        "The words of least total or greatest Hamming distance to the nearest window of every sequence (the consensus "
        "pattern and closest string problems; Li et al. 1999) were found by pattern-driven branch and bound."
    )
    score_label: ClassVar[str] = "distance"
    searches = "all"

    width: Annotated[
        int | None,
        Option("The motif width.", 2, MAX_WORD_WIDTH, f"{_DEFAULT_WIDTH}, or less where that would be slow"),
    ] = None
    objective: Objective = "total"
    strands: Strands = None
    motifs: ListedMotifs = 10
    force: Force = False

    @classmethod
    def describe_search(cls, details: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        objective = values.get("objective", "total")
        problem = "consensus pattern" if objective == "total" else "closest string"
        return (
            f"The words of least {objective} Hamming distance to the nearest window of every sequence (the {problem} "
            "problem; Li et al. 1999) were found by exhaustive, pattern-driven search."
        )

    def width_for(self, shape: Shape) -> int:
        quick = (
            width for width in range(_DEFAULT_WIDTH, 2, -1) if self._seconds(shape, width) < DEFAULT_SEARCH_SECONDS
        )
        return self.width or next(quick, 2)

    def check(self, shape: Shape) -> None:
        check_width(self.width_for(shape), shape)

    def estimate(self, shape: Shape) -> Estimate:
        width = self.width_for(shape)
        return Estimate(
            self._seconds(shape, width) + listing_seconds(shape, width, 1, self.motifs),
            2e8 + (60 + 2 * width) * shape.total_length,
            "Lower the width, or try sample-driven",
        )

    def cautions(self, shape: Shape) -> list[str]:
        return objective_cautions(shape, self.width_for(shape), self.strands == "both")

    def _seconds(self, shape: Shape, width: int) -> float:
        if self.objective == "total":
            return min(total_seconds(shape, width, self.strands == "both").values())
        return sum(greatest_seconds(shape, width, self.strands == "both"))
