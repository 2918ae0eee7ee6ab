"""The parameters of `winnower`."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.exhaustive.cost import Problem
from motiftui.algorithms.common.options import Force, Strands
from motiftui.algorithms.common.words.options import (
    MAX_WORD_WIDTH,
    ChosenQuorum,
    ListedMotifs,
    chance_cautions,
    check_word,
)
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.algorithms.winnower.cost import estimate, relative_density
from motiftui.model.alphabet import PROTEIN
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sets.quorum import quorum_count
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option
from motiftui.stats.chance import log10_chance_motifs

_MAX_SECONDS = 2  # seconds that a small set may take for the sake of a lower quorum, though winnowing then gains little


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Every long word with mismatches shared by a few dozen sequences"
    method = (
        "Motifs were found as verified cliques in a graph of similar windows, pruned with the WINNOWER algorithm "
        "(Pevzner and Sze 2000)."
    )
    score_label = "-log10 E-value"
    searches = "all"

    width: Annotated[int | None, Option("The motif width.", 2, MAX_WORD_WIDTH, "15; 8 for protein")] = None
    mismatches: Annotated[
        int | None,
        Option(
            "The maximum number of mismatches between a site and the motif.",
            0,
            MAX_WORD_WIDTH,
            "as many as pruning can handle",
        ),
    ] = None
    quorum: ChosenQuorum = None
    level: Annotated[
        int | None,
        Option("How hard to prune: 1 tests windows, 2 pairs of them, 3 triples.", 1, 3, "3, or 2 for a dense graph"),
    ] = None
    strands: Strands = None
    motifs: ListedMotifs = 10
    force: Force = False

    def problem(self, shape: Shape) -> Problem:
        """With width, mismatches and quorum settled. Those left open are as lenient as winnowing and chance allow."""
        width, both_strands = self.width or (8 if shape.alphabet == PROTEIN else 15), self.strands == "both"
        check_word(width, self.mismatches or 0, shape)
        quorum = quorum_count(self.quorum or "100%", shape.count)
        if self.mismatches is not None:
            return Problem(shape, width, self.mismatches, quorum, both_strands)

        def is_tractable(mismatches: int, quorum: int, max_seconds: float = 0) -> bool:
            problem = Problem(shape, width, mismatches, quorum, both_strands)
            level = self.level_for(problem)
            feasible = relative_density(problem, level) < 1 or (
                max_seconds > 0 and estimate(problem, level).seconds < max_seconds
            )
            return feasible and log10_chance_motifs(shape, width, mismatches, quorum, both_strands) < 0

        mismatches = max((d for d in range(width // 3 + 1) if is_tractable(d, quorum)), default=0)
        if self.quorum is None:
            counts = range(max(2, (shape.count + 1) // 2), shape.count)
            quorum = counts.start + bisect_left(
                counts, True, key=lambda count: is_tractable(mismatches, count, _MAX_SECONDS)
            )
        return Problem(shape, width, mismatches, quorum, both_strands)

    def level_for(self, problem: Problem) -> int:
        """Level 3 is the quickest where it clears the graph, and by far the slowest where it does not."""
        # Below a full quorum the graph shrinks slowly, and real sequences are more alike than the model's.
        margin = 1 if problem.quorum == problem.shape.count else 0.2
        return self.level or (3 if relative_density(problem, 3) < margin else 2)

    def check(self, shape: Shape) -> None:
        if shape.count < 2:
            raise InputError(
                "WINNOWER needs at least two sequences. For repeats within one, use speller with --count occurrences."
            )
        if self.problem(shape).quorum < 2:
            raise ParameterError("quorum", "must be at least two sequences, since the graph's edges join two")

    def estimate(self, shape: Shape) -> Estimate:
        problem = self.problem(shape)
        return estimate(problem, self.level_for(problem))

    def cautions(self, shape: Shape) -> list[str]:
        problem = self.problem(shape)
        cautions = chance_cautions(shape, problem.width, problem.mismatches, problem.quorum, problem.both_strands)
        if relative_density(problem, level := self.level_for(problem)) >= 1:
            advice = (
                "Raise the level"
                if relative_density(problem, 3) < 1
                else "Lower mismatches, or use exact or projection"
            )
            cautions.append(
                f"Level {level} will prune few edges with this many mismatches, so this may be slow. {advice}."
            )
        return cautions
