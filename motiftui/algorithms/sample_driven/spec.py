"""The parameters of the sample-driven search."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from motiftui.algorithms.common.options import Force, Strands, check_width
from motiftui.algorithms.common.words.options import (
    ListedMotifs,
    Objective,
    WordWidth,
    listing_seconds,
    objective_cautions,
    ranking_seconds,
)
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option
from motiftui.stats.chance import at_least_once, log10_words, windows_per_sequence


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary: ClassVar[str] = "Quick search that starts from the input's own words"
    method: ClassVar[str] = (
        "Each word of the input was scored by its Hamming distance to the nearest window of every sequence (the "
        "sample-driven approach; Pevzner and Sze 2000)."
    )
    score_label: ClassVar[str] = "distance"
    searches = "all"

    width: WordWidth = 8
    objective: Objective = "total"
    improve: Annotated[bool, Option("Improve the best words by hill climbing, one letter at a time.")] = True
    strands: Strands = None
    motifs: ListedMotifs = 5
    starts: Annotated[int, Option("How many of the best words to improve.", 1, 1_000_000, advanced=True)] = 300
    force: Force = False

    @classmethod
    def describe_search(cls, details: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        return cls.method + (" The best words were improved by local search." if values.get("improve", True) else "")

    def check(self, shape: Shape) -> None:
        check_width(self.width, shape)

    def cautions(self, shape: Shape) -> list[str]:
        return objective_cautions(shape, self.width, self.strands == "both")

    def stage_seconds(self, shape: Shape) -> tuple[float, float]:
        """To score the input's words, and to improve the best."""
        both, size = self.strands == "both", shape.alphabet.size
        possible = 10 ** log10_words(self.width, size, both)
        words = possible * at_least_once(1 / possible, windows_per_sequence(shape, self.width) * shape.count)
        steps = min(self.starts, words) * (1 + self.width / 8) if self.improve else 0
        step = ranking_seconds(shape, self.width, (self.width + 2) * size, both, 0.4 * self.width)
        return ranking_seconds(shape, self.width, words, both), steps * step

    def estimate(self, shape: Shape) -> Estimate:
        return Estimate(
            sum(self.stage_seconds(shape)) + listing_seconds(shape, self.width, shape.total_length, self.motifs),
            2e8 + (40 + 6 * self.width) * shape.total_length,
            "Use fewer sequences or a smaller width",
        )
