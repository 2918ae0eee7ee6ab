"""How an algorithm declares its parameters, limits and cost. Forms import specs, so specs import nothing heavy."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from motiftui import units
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Form, Option

LONGEST_SECONDS = 86_400
MOST_BYTES = 16e9


@dataclass(frozen=True)
class Estimate:
    """The rough cost of a search on one core."""

    seconds: float
    memory: float | None = None  # bytes
    cure: str = "Ask for less"  # what to change where the cost is too high


@dataclass(frozen=True, kw_only=True)
class Spec(Form):
    """The base of each algorithm's `Parameters`."""

    summary: ClassVar[str]  # one line, of at most 70 characters, on what it is good for
    method: ClassVar[str]  # one sentence for a paper's methods, with the citation
    score_label: ClassVar[str] = "score"  # what the live plot shows
    view: ClassVar[str | None] = None  # the title of the result view in views/methods, if it has one
    related: ClassVar[bool] = False  # whether it takes the sequences to descend from one ancestor
    # Which sequences it is given: one of each group of related ones; or all of them, where its answer is defined by
    # all and its E-values count `independent_sequences`; or all of them, with nothing done to its motifs afterwards.
    searches: ClassVar[Literal["representatives", "all", "own choice"]] = "representatives"
    complements_modified_bases: ClassVar[bool] = False  # it can search both strands of a custom alphabet

    library: Annotated[
        str | None,
        Option(
            "The library of known motifs to name the results from, such as jaspar:fungi.",
            empty="the set's, else jaspar",
            advanced=True,
        ),
    ] = None
    seed: Annotated[
        int, Option("The random seed. The same seed gives the same motifs.", 0, 2**32 - 1, advanced=True)
    ] = 1
    threads: Annotated[
        int | None,
        Option("Cores to use; the motifs do not depend on it.", 1, 1024, "all allowed", advanced=True),
    ] = None

    def prepared(self, shape: Shape) -> Self:
        """These parameters as the search takes them. Raises InputError where they do not suit the set."""
        if not any(shape.letter_counts):
            raise InputError(f"The sequences hold no known {shape.alphabet.name} letter.")
        ready = self
        can_complement = shape.alphabet.nucleic or (shape.alphabet.paired and self.complements_modified_bases)
        if (strands := getattr(self, "strands", "given")) is None:
            changes: dict[str, Any] = {
                "strands": "both" if shape.alphabet.double_stranded and can_complement else "given"
            }
            ready = dataclasses.replace(self, **changes)
        elif strands == "both" and not shape.alphabet.has_complement:
            raise ParameterError("strands", f"{shape.alphabet.name} sequences have only one strand")
        elif strands == "both" and not can_complement:
            raise ParameterError(
                "strands", "this method reads modified bases on one strand; discover and meme read both"
            )
        ready.check(shape)
        if not getattr(ready, "force", True):
            _refuse_if_costly(ready.estimate(shape))
        return ready

    def for_subset(self, count: int) -> Self:
        """For a search of some of `count` sequences: a quorum that is a number of them becomes a share."""
        quorum = getattr(self, "quorum", None)
        if not quorum or quorum.endswith("%"):
            return self
        changes: dict[str, Any] = {"quorum": f"{100 * int(quorum) / count}%"}
        return dataclasses.replace(self, **changes)

    def narrowest(self) -> int:
        """The width below which a matrix's empty flanks are kept, because the user asked for it."""
        return getattr(self, "width", None) or getattr(self, "min_width", None) or 2

    @classmethod
    def describe_search(cls, details: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        """`method`, for the one run that had these result details and parameter values."""
        return cls.method

    def check(self, shape: Shape) -> None:
        """Raise ParameterError for values that conflict with one another or with the set."""

    def estimate(self, shape: Shape) -> Estimate:
        """Must be quick. A spec with a `force` parameter is refused, unless forced, where this is too high."""
        raise NotImplementedError

    def cautions(self, shape: Shape) -> list[str]:
        """What the user should know before the start, such as that chance motifs will drown the answer."""
        return []


def _refuse_if_costly(estimate: Estimate) -> None:
    if estimate.seconds > LONGEST_SECONDS:
        cost = f"take about {units.format_duration(estimate.seconds)}"
    elif estimate.memory and estimate.memory > MOST_BYTES:
        cost = f"need about {units.format_memory(estimate.memory)} of memory"
    else:
        return
    raise InputError(f"This search would {cost}. {estimate.cure}, or use --force.")
