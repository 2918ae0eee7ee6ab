"""The parameters of `speller`."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Annotated, Literal

from motiftui.algorithms.common.exhaustive.defaults import define_problem
from motiftui.algorithms.common.options import Force, Strands
from motiftui.algorithms.common.suffix_tree.query import QUORUM_HELP, WordQuery
from motiftui.algorithms.common.words.options import MAX_WORD_WIDTH, ListedMotifs, chance_cautions, check_word
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.alphabet import PROTEIN
from motiftui.model.sets.quorum import quorum_count
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option
from motiftui.stats.chance import log10_chance_motifs


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Every word with mismatches, even one repeated within a sequence"
    method = "Motifs were spelled exhaustively over a suffix tree of the sequences (Sagot 1998)."
    score_label = "-log10 E-value"
    searches = "all"

    width: Annotated[int | None, Option("The motif width.", 2, MAX_WORD_WIDTH, "8; 6 for protein")] = None
    mismatches: Annotated[
        int | None,
        Option(
            "The maximum number of mismatches between a site and the motif.", 0, MAX_WORD_WIDTH, "chosen from the data"
        ),
    ] = None
    quorum: Annotated[
        str | None, Option(QUORUM_HELP, empty="all sequences, or chosen from the data with mismatches or occurrences")
    ] = None
    count: Annotated[
        Literal["sequences", "occurrences"] | None,
        Option(
            "What the quorum counts. Occurrences may all lie in one sequence.",
            empty="sequences, unless there is only one",
        ),
    ] = None
    strands: Strands = None
    motifs: ListedMotifs = 10
    force: Force = False

    def query(self, shape: Shape) -> WordQuery:
        width = self.width or (6 if shape.alphabet == PROTEIN else 8)
        check_word(width, self.mismatches or 0, shape)
        if self.count == "sequences" or (self.count is None and shape.count > 1):
            problem = define_problem(shape, width, self.mismatches, self.quorum, self.strands == "both")
            return WordQuery.exhaustive(width, problem.mismatches, problem.quorum)
        mismatches = 1 if self.mismatches is None else self.mismatches

        def is_rare(count: int) -> bool:
            return log10_chance_motifs(shape, width, mismatches, count, self.strands == "both", occurrences=True) < 0

        if self.quorum is None:
            quorum = 2 + bisect_left(range(2, shape.total_length), True, key=is_rare)
        else:
            quorum = quorum_count(self.quorum, shape.count, occurrences=True)
        return WordQuery.exhaustive(width, mismatches, quorum, occurrences=True)

    def check(self, shape: Shape) -> None:
        self.query(shape)

    def estimate(self, shape: Shape) -> Estimate:
        return self.query(shape).estimate(shape, self.strands == "both")

    def cautions(self, shape: Shape) -> list[str]:
        query, both_strands = self.query(shape), self.strands == "both"
        if self.quorum is None and (self.mismatches is None or query.occurrences):
            return []  # the quorum was chosen to keep chance motifs out
        return chance_cautions(
            shape, query.width, query.mismatches, query.quorum, both_strands, occurrences=query.occurrences
        )
