"""The parameters of FootPrinter."""

import math
from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.options import Force, Strands, Tree, check_width
from motiftui.algorithms.common.trees.options import check_species
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.errors import ParameterError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

WIDEST_LABEL = 24
MOST_EDITS = 3
MOST_LISTED = 20_000
CURE = "Raise the width, lower mismatches, or use shorter sequences with their repeats masked"

_FIRST_SPAN, _SPAN_STEP = 0.25, 0.15


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Regions conserved between species, given their tree"
    method = (
        "Conserved regions were found by exact substring parsimony on the species tree, as in FootPrinter "
        "(Blanchette and Tompa 2002)."
    )
    score_label = "table entries"
    view = "Tree"
    related = True

    tree: Tree = None
    width: Annotated[int, Option("The length of the windows compared; regions may be longer.", 3, WIDEST_LABEL)] = 10
    mismatches: Annotated[int, Option("The parsimony score: mutations allowed in a window, over the tree.", 0, 12)] = 2
    losses: Annotated[bool, Option("Let some species lack the motif, if the rest span enough of the tree.")] = False
    spans: Annotated[
        str | None,
        Option(
            "The minimum tree span for a parsimony score of 0, 1, 2 and so on, in branch lengths (6,11,16) or as "
            "a share of the tree "
            "(30%,50%,70%). Turns losses on.",
            empty="25%, and 15% more for each mutation",
        ),
    ] = None
    indels: Annotated[bool, Option("Count a letter inserted or deleted as one mutation. Slower.")] = False
    strands: Strands = None
    motifs: Annotated[
        int, Option(f"The maximum number of regions to report; 0 lists all, up to {MOST_LISTED:,}.", 0)
    ] = 20
    merge: Annotated[
        bool, Option("Merge overlapping solutions into regions, and drop variants of better ones.", advanced=True)
    ] = True
    force: Force = False

    @property
    def with_losses(self) -> bool:
        return self.losses or self.spans is not None

    def least_spans(self, tree_length: float) -> list[float]:
        """For each score, as a share of the tree."""
        scores = range(self.mismatches + 1)
        if self.spans is None:
            return [min(_FIRST_SPAN + _SPAN_STEP * score, 1.0) if self.losses else 1.0 for score in scores]
        try:
            words = self.spans.replace(",", " ").split()
            spans = [float(word[:-1]) / 100 if word.endswith("%") else float(word) / tree_length for word in words]
        except ValueError:
            spans = []
        if len(spans) < len(scores) or not all(0 <= span < math.inf for span in spans):
            raise ParameterError(
                "spans", f"needs {len(scores)} lengths or percentages, one for each score from 0 to {self.mismatches}"
            )
        return spans[: len(scores)]

    def check(self, shape: Shape) -> None:
        check_species(self.tree, shape)
        check_width(self.width, shape)
        if self.mismatches >= self.width:
            raise ParameterError("mismatches", f"must be less than the width, {self.width}")
        if self.indels and self.mismatches > MOST_EDITS:
            raise ParameterError("mismatches", f"must be at most {MOST_EDITS} with indels")
        if self.indels and self.width + self.mismatches > WIDEST_LABEL:
            raise ParameterError("width", f"must be at most {WIDEST_LABEL - self.mismatches} with indels")
        self.least_spans(1.0)

    def estimate(self, shape: Shape) -> Estimate:
        """Each node compares the entries of its children, pair by pair, and keeps those that are close."""
        words = shape.mean_length
        if self.strands != "given":
            words *= 2
        neighbourhood = sum(math.comb(self.width, changes) * 3**changes for changes in range(self.mismatches + 1))
        words = min(words, 4.0**self.width)
        if self.indels:
            words *= 1 + 2 * self.mismatches
        partners = words * min(neighbourhood / 4**self.width, 1.0)
        growth = (1 + partners) * (shape.count if self.with_losses else 1)
        seconds = shape.count * words * growth * (words * (4e-9 if self.indels else 3e-10) + 2e-6)
        return Estimate(0.05 + seconds, 2e8 + 300 * words * growth, CURE)

    def cautions(self, shape: Shape) -> list[str]:
        if shape.shortest < self.width and not self.with_losses:
            return ["A sequence is shorter than the width, so nothing can be found unless losses are allowed."]
        return []
