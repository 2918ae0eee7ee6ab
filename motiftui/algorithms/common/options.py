"""Parameters that mean the same in several algorithms, and their checks."""

import math
from typing import Annotated, Literal

from motiftui.model.errors import ParameterError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

WIDEST = 300
_MIN_WIDTH = 6
_MAX_MARKOV_CONTEXTS = 20_000

OptionalWidth = Annotated[
    int | None,
    Option("A fixed motif width, instead of searching from min-width to max-width.", 2, WIDEST, "searched"),
]
MinWidth = Annotated[int, Option("The minimum motif width.", 2, WIDEST)]
TrimmedMinWidth = Annotated[
    int | None,
    Option("The minimum motif width.", 2, WIDEST, f"{_MIN_WIDTH}, before unconserved ends are trimmed"),
]
MaxWidth = Annotated[int, Option("The maximum motif width.", 2, WIDEST)]
Motifs = Annotated[int, Option("The maximum number of motifs to report.", 1, 1000)]
Quorum = Annotated[str, Option("How many sequences must contain the motif: a count, or a percentage such as 50%.")]
Strands = Annotated[
    Literal["both", "given"] | None,
    Option("Search both strands, or only the one given.", empty="both for DNA, else given"),
]
Model = Annotated[
    Literal["oops", "zoops", "anr"],
    Option("The distribution of sites: one per sequence (oops), zero or one (zoops), or any number (anr)."),
]
SiteModel = Annotated[
    Literal["oops", "zoops"] | None,
    Option(
        "The distribution of sites: one per sequence (oops), or zero or one (zoops).",
        empty="oops, unless zoops is far more significant",
    ),
]
Control = Annotated[
    str | None,
    Option(
        "The control (negative) sequences: a set or a file.",
        empty="the set's default control, else shuffles",
        source="set",
    ),
]
Tree = Annotated[str | None, Option("A Newick file that relates the sequences.", empty="required", source="file")]
Force = Annotated[bool, Option("Start even if the search would take days or exhaust memory.", advanced=True)]
Palindrome = Annotated[bool, Option("Find only palindromes: motifs that equal their reverse complement.")]
MarkovOrder = Annotated[
    int | None,
    Option(
        "The order of the background Markov model. Giving one turns off the model of local composition and repeats.",
        0,
        5,
        "2 for large nucleotide sets, else 0",
    ),
]


def width_range(width: int | None, min_width: int | None, max_width: int, shape: Shape) -> range:
    """The widths to try, cut to what the sequences can hold."""
    if width is not None:
        check_width(width, shape)
        return range(width, width + 1)
    min_width = min_width or min(_MIN_WIDTH, max_width)
    if min_width > max_width:
        raise ParameterError("min_width", f"is above max-width, {max_width}")
    check_width(min_width, shape, "min_width")
    return range(min_width, min(max_width, shape.longest) + 1)


def check_width(width: int, shape: Shape, parameter: str = "width") -> None:
    if width > shape.longest:
        raise ParameterError(parameter, f"{width} is longer than the longest sequence, of {shape.longest} letters")


def check_palindrome(palindrome: bool, shape: Shape) -> None:
    if palindrome and not shape.alphabet.has_complement:
        raise ParameterError("palindrome", f"{shape.alphabet.name} sequences have no complement")


def background_order(markov_order: int | None, shape: Shape) -> int:
    """The Markov order that was asked for, or else the default for this set."""
    if markov_order is None:
        return 2 if shape.alphabet.nucleic and sum(shape.letter_counts) >= 5000 else 0
    if markov_order > (highest := int(math.log(_MAX_MARKOV_CONTEXTS, shape.alphabet.size))):
        raise ParameterError("markov_order", f"must be at most {highest} for {shape.alphabet.name} sequences")
    return markov_order
