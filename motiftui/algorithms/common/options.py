"""Parameters that mean the same in several algorithms, and their checks."""

from typing import Annotated, Literal

from motiftui.model.errors import ParameterError
from motiftui.model.quorum import quorum_count as quorum_count
from motiftui.model.shape import Shape
from motiftui.parameters import Option

WIDEST = 300

OptionalWidth = Annotated[
    int | None,
    Option("The motif's length, in place of a search from min-width to max-width.", 2, WIDEST, "searched"),
]
MinWidth = Annotated[int, Option("The shortest motif to try.", 2, WIDEST)]
MaxWidth = Annotated[int, Option("The longest motif to try.", 2, WIDEST)]
Motifs = Annotated[int, Option("The most motifs to report.", 1, 1000)]
Quorum = Annotated[str, Option("Sequences that must hold the motif: a count, or a percentage such as 50%.")]
Strands = Annotated[
    Literal["both", "given"] | None,
    Option("Search both strands, or only the one given.", empty="both for DNA, else given"),
]
Model = Annotated[
    Literal["oops", "zoops", "anr"],
    Option("Sites in each sequence: one (oops), zero or one (zoops), any number (anr)."),
]
Control = Annotated[
    str | None, Option("The negative set: a set's name or a file.", empty="shuffled sequences", source="set")
]
Tree = Annotated[str | None, Option("A Newick file that relates the sequences.", empty="required", source="file")]
Force = Annotated[bool, Option("Start even if the search would take days or exhaust memory.", advanced=True)]


def width_range(width: int | None, min_width: int, max_width: int, shape: Shape) -> range:
    """The widths to try, cut to what the sequences can hold."""
    if width is not None:
        check_width(width, shape)
        return range(width, width + 1)
    if min_width > max_width:
        raise ParameterError("min_width", f"is above max-width, {max_width}")
    check_width(min_width, shape, "min_width")
    return range(min_width, min(max_width, shape.longest) + 1)


def check_width(width: int, shape: Shape, parameter: str = "width") -> None:
    if width > shape.longest:
        raise ParameterError(parameter, f"{width} is longer than the longest sequence, of {shape.longest} letters")
