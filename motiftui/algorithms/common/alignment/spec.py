"""The parameters that gibbs, greedy and anneal share."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from motiftui.algorithms.common.em.details import SearchDetails
from motiftui.algorithms.common.options import (
    MaxWidth,
    Motifs,
    OptionalWidth,
    SiteModel,
    Strands,
    TrimmedMinWidth,
    width_range,
)
from motiftui.algorithms.spec import Spec
from motiftui.model.errors import InputError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

_WIDTH_STEP = 1.45  # the greatest ratio between two widths that are searched from scratch


@dataclass(frozen=True, kw_only=True)
class SiteSpec(Spec):
    score_label = "relative entropy (bits)"

    width: OptionalWidth = None
    min_width: TrimmedMinWidth = None
    max_width: MaxWidth = 30
    motifs: Motifs = 1
    model: SiteModel = None
    strands: Strands = None
    background: Annotated[
        Literal["input", "uniform"],
        Option("The background letter frequencies: those of the input, or uniform.", advanced=True),
    ] = "input"

    @classmethod
    def describe_search(cls, details: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        return cls.method + SearchDetails.from_json(details).describe()

    def widths(self, shape: Shape) -> range:
        return width_range(self.width, self.min_width, self.max_width, shape)

    def check(self, shape: Shape) -> None:
        if shape.count < 2:
            raise InputError(
                "This method aligns one site from each sequence, so it needs two or more. "
                "For repeats within one sequence, use meme with --model anr."
            )
        self.widths(shape)

    def positions(self, shape: Shape) -> int:
        """About how many places a site can have."""
        return shape.total_length * (2 if self.strands == "both" else 1)

    def sample_positions(self, shape: Shape, positions: int, min_sequences: int) -> float:
        """The positions in a sample of this size that has at least `min_sequences` sequences."""
        everything = self.positions(shape)
        return min(everything, max(positions, min_sequences * everything / shape.count))

    def sweep_seconds(self, shape: Shape, width: int, positions: float) -> float:
        """The time to update the sites of sequences that span so many positions."""
        sequences = positions / self.positions(shape) * shape.count
        cell = 5.5e-11 if shape.alphabet.size < 8 else 1.8e-10
        return positions * (width * cell + 3e-10) + sequences * (width * 4e-9 + 8e-8)


def starting_widths(widths: range) -> list[int]:
    """The widths to search from scratch. Each result is then trimmed or extended."""
    ratio = widths[-1] / widths[0]
    count = max(math.ceil(math.log(ratio, _WIDTH_STEP)), 1)
    return sorted({round(widths[0] * ratio ** ((step + 0.6) / count)) for step in range(count)})
