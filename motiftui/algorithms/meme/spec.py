"""MEME's parameters."""

import math
from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common import options
from motiftui.algorithms.common.em.spec import SAMPLE_LETTERS, SAMPLE_SEQUENCES
from motiftui.algorithms.common.options import MarkovOrder, Palindrome, background_order, check_palindrome
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.errors import ParameterError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Matrices by expectation maximisation; finds width and site count"
    complements_modified_bases = True
    method = (
        "Motifs were found with the MEME algorithm (Bailey and Elkan 1995), which fits a mixture model by "
        "expectation maximisation from substrings of the input and ranks motifs by E-value."
    )
    score_label = "-log10 E-value"

    motifs: options.Motifs = 3
    width: options.OptionalWidth = None
    min_width: options.TrimmedMinWidth = None
    max_width: options.MaxWidth = 30
    model: options.Model = "zoops"
    strands: options.Strands = None
    palindrome: Palindrome = False
    markov_order: MarkovOrder = None
    evalue: Annotated[
        float | None, Option("Stop at the first motif whose E-value is above this.", 1e-300, empty="no limit")
    ] = None
    min_sites: Annotated[int, Option("The minimum number of sites for a motif.", 2, advanced=True)] = 2
    max_sites: Annotated[
        int | None, Option("The maximum number of sites for a motif.", 2, empty="no limit", advanced=True)
    ] = None
    substrings: Annotated[
        int | None,
        Option(
            "Substrings tried as starting points at each width.",
            10,
            1_000_000,
            "depends on the set's size",
            advanced=True,
        ),
    ] = None
    iterations: Annotated[int, Option("The maximum number of EM iterations per start.", 1, 10_000, advanced=True)] = 50
    force: options.Force = False

    def widths(self, shape: Shape) -> range:
        return options.width_range(self.width, self.min_width, self.max_width, shape)

    def model_for(self, shape: Shape) -> options.Model:
        """Within one sequence only repeats can make a motif, so the default has to give way."""
        return "anr" if shape.count == 1 and self.model == "zoops" else self.model

    def sample_letters(self, shape: Shape) -> float:
        whole = 0 if self.model_for(shape) == "anr" else SAMPLE_SEQUENCES * shape.mean_length
        return min(shape.total_length, max(SAMPLE_LETTERS, whole))

    def substring_count(self, shape: Shape) -> int:
        """By default all of a small set's; a larger set's enriched words point to the few that matter."""
        return self.substrings or int(max(4e8 / shape.total_length, 1e8 / self.sample_letters(shape), 100))

    def starts_to_refine(self, shape: Shape) -> int:
        """The starts to refine for each width and site count. A small set can afford, and needs, several."""
        return min(max(100_000 // shape.total_length, 1), 4)

    def check(self, shape: Shape) -> None:
        self.widths(shape)
        check_palindrome(self.palindrome, shape)
        background_order(self.markov_order, shape)
        if self.model == "oops" and shape.count == 1:
            raise ParameterError(
                "model", "oops takes one site per sequence, and there is only one sequence; for its repeats, use anr"
            )
        if self.model_for(shape) != "anr" and self.min_sites > shape.count:
            raise ParameterError("min_sites", f"is more than the set's {shape.count:,} sequences; lower it or use anr")
        if self.max_sites is not None and self.max_sites < self.min_sites:
            raise ParameterError("max_sites", f"is below min-sites, {self.min_sites}")
        if self.model == "oops" and self.max_sites is not None and self.max_sites < shape.count:
            raise ParameterError("max_sites", "cannot be below the number of sequences under oops; use zoops")

    def cautions(self, shape: Shape) -> list[str]:
        if self.model_for(shape) == self.model:
            return []
        return ["There is only one sequence, so the search is for repeats within it, under the anr model."]

    def estimate(self, shape: Shape) -> Estimate:
        widths, letters = self.widths(shape), self.sample_letters(shape)
        width_count = 1 + 2.5 * math.log2(widths[-1] / widths[0])
        screening = min(self.substring_count(shape), shape.total_length) * (1e-6 + 3e-10 * letters)
        seconds = width_count * (0.01 + screening + 6e-7 * letters) + 2.5e-7 * shape.total_length * (
            1 + widths[-1] / 60
        )
        return Estimate(
            self.motifs * seconds, 2e8 + 50 * shape.total_length, "Ask for fewer motifs or use fewer sequences"
        )
