"""The parameters of `weeder`."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from motiftui.algorithms.common.options import Force, Motifs, Strands, width_range
from motiftui.algorithms.common.suffix_tree.query import QUORUM_HELP, WordQuery
from motiftui.algorithms.common.words.options import MAX_WORD_WIDTH, chance_cautions, check_word
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.algorithms.weeder.rule import ROUNDING, allowed_errors, catch_probability
from motiftui.model.errors import ParameterError
from motiftui.model.sets.quorum import quorum_count
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

_DEFAULT_RATIO = 0.25
_DEFAULT_MAX_WIDTH = 12
_MAX_SECONDS = 10  # seconds; left to itself, the search stops short of the width that would take it past this
_FEW_SEQUENCES = 4
_LONG_SEQUENCE = 5000  # letters; longer ones hold nearly every short word, so counting sequences tells nothing
_LARGE_SET = 200  # sequences; few of a large set of peaks hold any one word
_MIN_SENSITIVITY = 0.9


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Over-represented short words with mismatches, of unknown length"
    method = (
        "Words of several lengths were enumerated under an error-ratio rule and ranked by significance against a "
        "Markov background, with the Weeder algorithm (Pavesi, Mauri and Pesole 2001)."
    )
    score_label = "-log10 E-value"

    width: Annotated[
        int | None,
        Option("A fixed motif width, instead of searching from min-width to max-width.", 2, MAX_WORD_WIDTH, "searched"),
    ] = None
    min_width: Annotated[int, Option("The minimum motif width.", 2, MAX_WORD_WIDTH)] = 6
    max_width: Annotated[
        int | None,
        Option("The maximum motif width.", 2, MAX_WORD_WIDTH, f"{_DEFAULT_MAX_WIDTH}, or less if that is slow"),
    ] = None
    error_ratio: Annotated[
        float | None,
        Option(
            "Mismatches allowed for each letter, in a site and in every prefix of it. Higher is slower.",
            0,
            0.9,
            f"mismatches / width, or {_DEFAULT_RATIO}",
        ),
    ] = None
    mismatches: Annotated[
        int | None,
        Option(
            "The maximum number of mismatches between a site and the motif.", 0, MAX_WORD_WIDTH, "error-ratio x width"
        ),
    ] = None
    quorum: Annotated[str | None, Option(QUORUM_HELP, empty=f"50%, or 10% of more than {_LARGE_SET} sequences")] = None
    strands: Strands = None
    motifs: Motifs = 5
    first_quorum: Annotated[
        str,
        Option(
            "How much of the quorum a word must meet under the prefix rule to get the full check: a count, or a "
            "percentage of the quorum.",
            advanced=True,
        ),
    ] = "50%"
    count: Annotated[
        Literal["sequences", "occurrences"] | None,
        Option(
            "What the quorum and the significance count.",
            empty="sequences, unless they are few or very long",
            advanced=True,
        ),
    ] = None
    force: Force = False

    def queries(self, shape: Shape) -> list[WordQuery]:
        """One for each width to try."""
        widest = self.max_width or max(_DEFAULT_MAX_WIDTH, self.min_width)
        queries: list[WordQuery] = []
        seconds = 0.0
        for width in width_range(self.width, self.min_width, widest, shape):
            query = self._make_query(width, shape)
            seconds += query.estimate(shape, self.strands == "both").seconds
            if queries and self.max_width is None and seconds > _MAX_SECONDS:
                break
            queries.append(query)
        return queries

    def _make_query(self, width: int, shape: Shape) -> WordQuery:
        ratio, mismatches = self.error_ratio, self.mismatches
        if ratio is None:
            ratio = _DEFAULT_RATIO if mismatches is None else mismatches / width
        if mismatches is None:
            mismatches = math.floor(ratio * width + ROUNDING)
        check_word(width, mismatches, shape)
        allowed = allowed_errors(width, mismatches, ratio)
        if allowed[-1] < mismatches:
            raise ParameterError("error_ratio", f"is too low for {mismatches} mismatches in {width} letters")
        few_or_long = shape.count < _FEW_SEQUENCES or shape.mean_length > _LONG_SEQUENCE
        occurrences = few_or_long if self.count is None else self.count == "occurrences"
        default_quorum = math.ceil(shape.count / (10 if shape.count > _LARGE_SET else 2))
        if occurrences:
            default_quorum = max(default_quorum, 2)
        quorum = quorum_count(self.quorum or str(default_quorum), shape.count, occurrences=occurrences)
        try:
            first_quorum = quorum_count(self.first_quorum, quorum)
        except ParameterError:
            problem = f"must be a count from 1 to the quorum, {quorum:,}, or a percentage of it such as 50%"
            raise ParameterError("first_quorum", problem) from None
        return WordQuery(allowed, first_quorum, quorum, occurrences)

    def check(self, shape: Shape) -> None:
        self.queries(shape)

    def estimate(self, shape: Shape) -> Estimate:
        each = [query.estimate(shape, self.strands == "both") for query in self.queries(shape)]
        advice = "Lower the width, the error ratio or the mismatches, or raise the quorum"
        return Estimate(sum(part.seconds for part in each), each[-1].memory, advice)

    def cautions(self, shape: Shape) -> list[str]:
        if self.mismatches is None:
            return []
        query, both_strands = self.queries(shape)[-1], self.strands == "both"
        cautions = chance_cautions(
            shape, query.width, query.mismatches, query.quorum, both_strands, occurrences=query.occurrences
        )
        if (sensitivity := catch_probability(query.allowed, query.first_quorum, query.quorum)) < _MIN_SENSITIVITY:
            cautions.append(
                f"The prefix rule misses {1 - sensitivity:.0%} of the ({query.width},{query.mismatches}) motifs that "
                "only just meet the quorum. Raise error-ratio or lower first-quorum to miss fewer."
            )
        return cautions
