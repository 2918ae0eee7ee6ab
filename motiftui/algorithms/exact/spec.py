"""The parameters of the exact (l,d) search."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from motiftui.algorithms.common.exhaustive.cost import Problem
from motiftui.algorithms.common.exhaustive.defaults import define_problem
from motiftui.algorithms.common.exhaustive.sizes import FREE
from motiftui.algorithms.common.options import Force, Strands
from motiftui.algorithms.common.words.options import (
    ChosenQuorum,
    ListedMotifs,
    WordWidth,
    chance_cautions,
    check_word,
    listing_seconds,
    ranking_seconds,
)
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.errors import ParameterError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary: ClassVar[str] = "Every word that recurs with a few mismatches: complete and exact"
    method: ClassVar[str] = (
        "All (l,d) motifs, words of length l within d mismatches of a window in a quorum of the sequences, were listed "
        "by exhaustive search (Pevzner and Sze 2000; Nicolae and Rajasekaran 2015) and ranked by significance."
    )
    score_label: ClassVar[str] = "-log10 E-value"
    searches = "all"

    width: WordWidth = 8
    mismatches: Annotated[
        int | None,
        Option("The maximum number of mismatches between a site and the motif.", 0, 31, "chosen from the data"),
    ] = None
    quorum: ChosenQuorum = None
    strands: Strands = None
    motifs: ListedMotifs = 20
    strategy: Annotated[
        Literal["blocks", "prefixes", "tuples"] | None,
        Option("How to search; all give the same motifs.", empty="the quickest", advanced=True),
    ] = None
    force: Force = False

    def problem(self, shape: Shape) -> Problem:
        """With mismatches and quorum settled."""
        return define_problem(shape, self.width, self.mismatches, self.quorum, self.strands == "both")

    def check(self, shape: Shape) -> None:
        check_word(self.width, self.mismatches or 0, shape)
        problem = self.problem(shape)
        if self.strategy and self.strategy not in problem.costs():
            raise ParameterError("strategy", f"blocks needs a width of at least {FREE}, and at most four letters")

    def estimate(self, shape: Shape) -> Estimate:
        problem = self.problem(shape)
        words = problem.chance_motifs
        return Estimate(
            problem.plan(self.strategy)[1]
            + ranking_seconds(shape, self.width, words, problem.both_strands)
            + listing_seconds(shape, self.width, words, self.motifs),
            2e8 + 60 * problem.windows * shape.count,
            "Lower mismatches, raise the quorum, or try projection",
        )

    def cautions(self, shape: Shape) -> list[str]:
        problem = self.problem(shape)
        if self.mismatches is None and self.quorum is None and problem.quorum < shape.count:
            return []
        return chance_cautions(shape, self.width, problem.mismatches, problem.quorum, problem.both_strands)
