"""Parameters, limits and cautions that the word methods share."""

import math
from typing import Annotated, Literal

from motiftui import units
from motiftui.algorithms.common.options import check_width
from motiftui.model.errors import ParameterError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option
from motiftui.stats.chance import log10_chance_motifs, windows_per_sequence

MAX_WORD_WIDTH = 32
# Together these keep one run under about 40 MB in a project.
MAX_LISTED = 20_000
MAX_SITES = 1_000_000
DEFAULT_SEARCH_SECONDS = 10  # what a search may cost where its size was left open

WordWidth = Annotated[int, Option("The motif width.", 2, MAX_WORD_WIDTH)]
ListedMotifs = Annotated[
    int,
    Option(
        f"The maximum number of motifs to report; 0 lists all, up to {MAX_LISTED:,} motifs or {MAX_SITES:,} sites.", 0
    ),
]
ChosenQuorum = Annotated[
    str | None,
    Option(
        "How many sequences must contain the motif: a count, or a percentage such as 50%.",
        empty="all if mismatches is given, else chosen from the data",
    ),
]
Objective = Annotated[
    Literal["total", "greatest"],
    Option("What to minimise over the sequences' best sites: the total number of mismatches, or the greatest."),
]

_LOG10_CAUTION_MOTIFS = -1.0  # warn from this expected number of chance motifs on


def check_word(width: int, mismatches: int, shape: Shape) -> None:
    check_width(width, shape)
    if mismatches >= width:
        raise ParameterError("mismatches", f"must be less than the width, {width}, or every word matches everywhere")


def listing_limit(motifs: int) -> int:
    """The number of words to keep for `--motifs`."""
    return min(motifs or MAX_LISTED, MAX_LISTED)


def listing_notes(found: int, listed: int, motifs: int) -> list[str]:
    """Says how many motifs there were, where not all are listed."""
    if listed >= found:
        return []
    reason = (
        "Raise --motifs for more; 0 lists all."
        if listed == motifs
        else f"A run keeps at most {MAX_LISTED:,} motifs or {MAX_SITES:,} sites."
    )
    return [f"Found {found:,} motifs and listed the best {listed:,}. {reason}"]


def chance_cautions(
    shape: Shape,
    width: int,
    mismatches: int,
    quorum: int | None = None,
    both_strands: bool = False,
    *,
    occurrences: bool = False,
) -> list[str]:
    """Says so where random sequences would hold such motifs too."""
    expected = log10_chance_motifs(shape, width, mismatches, quorum, both_strands, occurrences=occurrences)
    if expected < _LOG10_CAUTION_MOTIFS:
        return []
    number = f"{10**expected:,.0f}" if 1 <= expected < 6 else units.format_probability(expected)
    advice = "Lower mismatches, or raise the width" if mismatches else "Raise the width"
    if quorum and quorum < shape.count:
        advice += " or the quorum"
    return [
        f"Random sequences like these contain about {number} ({width},{mismatches}) motifs, so a real motif this "
        f"weak cannot be distinguished from chance. {advice}."
    ]


def objective_cautions(shape: Shape, width: int, both_strands: bool) -> list[str]:
    """Says so where some word would be at distance zero from every sequence by chance."""
    if shape.count == 1:
        return ["There is only one sequence, so every word in it is a perfect match. To find its repeats, try speller."]
    return chance_cautions(shape, width, 0, None, both_strands)


def ranking_seconds(shape: Shape, width: int, words: float, both_strands: bool, letters: float = 0) -> float:
    """What it costs one core to measure this many words, of which `letters` differ from the word before."""
    windows = windows_per_sequence(shape, width, both_strands) * shape.count
    # Sorted words share a prefix, whose distances are worked out once.
    letters = letters or min(width, 2 + max(0.0, width - math.log(words + 1, shape.alphabet.size)))
    return words * (3e-6 + 2e-9 * shape.count + 2e-11 * windows * letters)


def listing_seconds(shape: Shape, width: int, words: float, motifs: int) -> float:
    """What it costs to set up a word search, and to build motifs from the best of this many words."""
    listed = min(words + 1, listing_limit(motifs))
    return 0.003 + 1e-7 * shape.total_length + listed * (6e-5 + 5e-11 * width * shape.total_length)
