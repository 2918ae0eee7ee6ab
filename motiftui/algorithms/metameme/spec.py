"""The parameters of Meta-MEME."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from motiftui.algorithms.common import options
from motiftui.algorithms.meme.spec import Parameters as MemeParameters
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

MOST_ELEMENTS = 30


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Join motifs into one model of a family, and rank sequences by it"
    complements_modified_bases = True
    method = (
        "Motifs were joined, in their usual order and spacing, into a linear hidden Markov model as in Meta-MEME "
        "(Grundy, Bailey, Elkan and Baker 1997), and sequences were ranked by Viterbi log-odds."
    )
    score_label = "score"
    searches = "all"
    view = "Diagrams"

    run: Annotated[
        str | None,
        Option(
            "The run whose motifs and sites make the model; it may be on another set.",
            empty="run MEME first",
            source="run",
        ),
    ] = None
    motifs: Annotated[int, Option("The maximum number of motifs in the model.", 1, MOST_ELEMENTS)] = 6
    width: options.OptionalWidth = None
    min_width: options.TrimmedMinWidth = None
    max_width: options.MaxWidth = 30
    model: Annotated[
        Literal["oops", "zoops", "anr"] | None,
        Option("For MEME, sites in each sequence: one (oops), zero or one (zoops), any number (anr).", empty="zoops"),
    ] = None
    strands: options.Strands = None
    force: options.Force = False

    @classmethod
    def describe_search(cls, details: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        return cls.method if values.get("run") else f"{MemeParameters.method} {cls.method}"

    def meme(self, shape: Shape) -> MemeParameters:
        """The search that finds the motifs, where no run is given."""
        return MemeParameters(
            motifs=self.motifs,
            width=self.width,
            min_width=self.min_width,
            max_width=self.max_width,
            model=self.model or ("zoops" if shape.count > 1 else "anr"),
            strands=self.strands,
            seed=self.seed,
        )

    def check(self, shape: Shape) -> None:
        if self.run is None:
            self.meme(shape).check(shape)

    def estimate(self, shape: Shape) -> Estimate:
        seconds, memory = 0.05 + 6e-8 * shape.total_length * self.motifs, 2e8 + 50 * shape.total_length
        if self.run is None:
            seconds += self.meme(shape).estimate(shape).seconds
        return Estimate(seconds, memory, "Ask for fewer motifs or use fewer sequences")
