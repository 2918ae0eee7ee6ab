"""The parameters of affinity."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from motiftui.algorithms.affinity.account import Account
from motiftui.algorithms.affinity.details import SearchDetails
from motiftui.algorithms.common import options
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Learns from scores or a control; predicts, and tests its predictions"
    method = (
        "A binding model was fitted with motiftui's affinity, which sums the affinity of each matrix over all windows, "
        "as ProBound does (Rube et al. 2022)."
    )
    score_label = "fit (nats)"
    searches = "own choice"

    learn: Annotated[
        Literal["scores", "control"] | None,
        Option(
            "Predict the set's scores, or tell the set from its control.",
            empty="scores, if the set has them and no control is given",
        ),
    ] = None
    control: Annotated[
        str | None,
        Option(
            "The control (negative) sequences, such as an earlier SELEX cycle.",
            empty="shuffled sequences",
            source="set",
        ),
    ] = None
    motifs: Annotated[int, Option("The maximum number of motifs to report.", 1, 8)] = 8
    strands: options.Strands = None

    @classmethod
    def describe_search(cls, details: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        if not (account := Account.from_details(details)):
            return cls.method
        terms = f", and added {', '.join(account.terms)}" if account.terms else ""
        source = SearchDetails.from_json(details).learned_from
        return (
            f"{cls.method} It learned from {source}, with terms for composition{terms}. Motifs and "
            "terms were kept where validation sequences supported them, and accuracy was measured on other held-out "
            "sequences. Related sequences stayed on one side of each split."
        )

    def check(self, shape: Shape) -> None:
        if not shape.alphabet.nucleic:
            raise InputError(f"affinity models DNA or RNA, but the set is {shape.alphabet.name}.")
        if self.learn == "scores" and self.control:
            raise ParameterError("control", "is not used with --learn scores")
        if shape.why_unscored and self.learn != "control" and not self.control:
            raise InputError(
                f"The set has no scores: {shape.why_unscored}. To tell it from its shuffles, use --learn control."
            )

    def estimate(self, shape: Shape) -> Estimate:
        seconds = 1 + 3e-6 * min(shape.total_length, 4e6) + 4e-7 * shape.total_length
        return Estimate(seconds, 4e8 + 8 * shape.total_length + 1500 * shape.count)
