"""The parameters of Pratt."""

import math
from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.options import WIDEST, Force, Strands
from motiftui.algorithms.common.patterns.options import parse_classes
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.sets.quorum import quorum_count
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

MATCHES_PER_PATTERN = 1000  # the beam also holds no more matches than this times its size

_QUORUM_SHARES = (1.0, 0.75, 0.5, 0.25, 0.1)
_LEAST_SUPPORT = 8


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "PROSITE-style patterns with flexible gaps, such as C-x(2,4)-C"
    method = (
        "Patterns with letter classes and flexible gaps were found as in Pratt (Jonassen, Collins and Higgins 1995) "
        "and ranked by information."
    )
    score_label = "bits"
    view = "Matches"

    quorum: Annotated[
        str | None,
        Option(
            "How many sequences must contain the pattern: a count, or a percentage such as 50%.",
            empty="the most significant",
        ),
    ] = None
    max_gap: Annotated[
        int | None, Option("The maximum gap between two fixed positions.", 0, 60, "15 for protein, else 6")
    ] = None
    flexibility: Annotated[int, Option("How much one gap's length may vary: 2 allows x(2,4).", 0, 8)] = 2
    flexible_gaps: Annotated[
        int | None, Option("The maximum number of variable-length gaps.", 0, 4, "2 for protein, else 1")
    ] = None
    max_width: Annotated[int, Option("The maximum length of a match.", 2, WIDEST)] = 50
    classes: Annotated[str, Option("Letters that may share a position, such as ILMV,FWY,DE; or standard, or none.")] = (
        "standard"
    )
    strands: Strands = None
    motifs: Annotated[int, Option("The maximum number of patterns to report.", 1, 100)] = 3
    beam: Annotated[
        int, Option("Patterns to extend at first; more is slower and misses less.", 100, 10**6, advanced=True)
    ] = 10_000
    force: Force = False

    def quorums(self, shape: Shape) -> list[int]:
        """Those to try, highest first."""
        if self.quorum:
            return [quorum_count(self.quorum, shape.count)]
        counts = {math.ceil(share * shape.count) for share in _QUORUM_SHARES}
        fewest = min(_LEAST_SUPPORT, math.ceil(_QUORUM_SHARES[1] * shape.count))
        return sorted((count for count in counts if count >= fewest), reverse=True)

    def gap_limits(self, shape: Shape) -> tuple[int, int]:
        """The longest gap, and the most flexible gaps."""
        gap, flexible = (6, 1) if shape.alphabet.size < 10 else (15, 2)
        return (
            gap if self.max_gap is None else self.max_gap,
            flexible if self.flexible_gaps is None else self.flexible_gaps,
        )

    def check(self, shape: Shape) -> None:
        self.quorums(shape)
        parse_classes(self.classes, shape.alphabet, self.strands == "both")

    def estimate(self, shape: Shape) -> Estimate:
        gaps = self.gap_limits(shape)[0] + 1
        children = gaps * (self.flexibility + 1) * shape.alphabet.size
        positions = shape.total_length
        if self.strands != "given" and shape.alphabet.has_complement:
            positions *= 2
        matches = min(positions * children, self.beam * MATCHES_PER_PATTERN) + 10 * positions
        seconds = 0.1 + 3e-8 * self.beam * children + 6e-9 * matches * gaps
        return Estimate(self.motifs * seconds, 2e8 + 16 * matches, "Lower beam, max-gap or motifs")
