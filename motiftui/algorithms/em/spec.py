"""The parameters of Lawrence and Reilly's EM."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from motiftui.algorithms.common import options
from motiftui.algorithms.common.em.details import SearchDetails
from motiftui.algorithms.common.em.spec import SAMPLE_LETTERS, SAMPLE_SEQUENCES
from motiftui.algorithms.common.options import (
    MarkovOrder,
    Palindrome,
    background_order,
    check_palindrome,
)
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.alphabet import IUPAC, Alphabet
from motiftui.model.errors import ParameterError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

_DEFAULT_WIDTH, _DEFAULT_BLOCK_WIDTH = 12, 6


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    complements_modified_bases = True
    summary = "EM with known structure: fixed columns, or two blocks and a gap"
    method = (
        "Motifs were found by expectation maximisation with one site in each sequence (Lawrence and Reilly 1990), "
        "from starting points screened among the input's substrings."
    )
    score_label = "log likelihood ratio"

    width: Annotated[
        int | None,
        Option("The motif width; with a gap, the first block's.", 2, options.WIDEST, "12, or 6 with a gap"),
    ] = None
    motifs: options.Motifs = 1
    model: options.SiteModel = None
    strands: options.Strands = None
    palindrome: Palindrome = False
    columns: Annotated[
        str | None,
        Option(
            "One character for each column: a letter or IUPAC code fixes it, N (X for protein) leaves it free and "
            "a dot ignores it, as in NNGNN......NNCNN. Leave a variable gap out.",
            empty="all free",
        ),
    ] = None
    min_gap: Annotated[
        int | None, Option("The minimum gap; giving it finds two blocks with a spacer.", 0, 200, "one block")
    ] = None
    max_gap: Annotated[int | None, Option("The maximum gap between the two blocks.", 0, 200, "min-gap")] = None
    second_width: Annotated[int | None, Option("The width of the second block.", 2, options.WIDEST, "as the first")] = (
        None
    )
    markov_order: MarkovOrder = None
    restarts: Annotated[int, Option("Starting points of each kind to refine.", 1, 10_000, advanced=True)] = 20
    iterations: Annotated[int, Option("The maximum number of EM iterations per start.", 1, 10_000, advanced=True)] = 100
    force: options.Force = False

    @property
    def gaps(self) -> range:
        """Empty for a motif of one block."""
        if self.max_gap is None:
            return range(0) if self.min_gap is None else range(self.min_gap, self.min_gap + 1)
        return range(self.min_gap or 0, self.max_gap + 1)

    @property
    def blocks(self) -> tuple[int, ...]:
        """The width of each."""
        total = len(self.columns or "")
        if not self.gaps:
            return (self.width or total or _DEFAULT_WIDTH,)
        if not total:
            return self.width or _DEFAULT_BLOCK_WIDTH, self.second_width or self.width or _DEFAULT_BLOCK_WIDTH
        first = self.width or total - (self.second_width or total // 2)
        return first, self.second_width or total - first

    @property
    def span(self) -> int:
        """The length of the shortest site."""
        return sum(self.blocks) + min(self.gaps, default=0)

    @classmethod
    def describe_search(cls, details: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        text = cls.method
        if values.get("min_gap") is not None or values.get("max_gap") is not None:
            text += " Two blocks were separated by a gap of variable length (Cardon and Stormo 1992)."
        return text + SearchDetails.from_json(details).describe()

    def narrowest(self) -> int:
        is_fixed = self.width or self.second_width or self.columns
        return sum(self.blocks) + max(self.gaps, default=0) if is_fixed else 2

    def allowed(self, alphabet: Alphabet) -> list[str]:
        """The letters that each column may hold; none for an ignored column."""
        groups = {letter: letter for letter in alphabet.letters} | {alphabet.wildcard: alphabet.letters, ".": ""}
        if alphabet.nucleic:
            groups |= {code: group.replace("T", alphabet.letters[3]) for code, group in (IUPAC | {"U": "T"}).items()}
        try:
            return [groups[code] for code in (self.columns or alphabet.wildcard * sum(self.blocks)).upper()]
        except KeyError as error:
            raise ParameterError("columns", f"{error} is neither a dot nor a {alphabet.name} letter") from None

    def check(self, shape: Shape) -> None:
        if self.max_gap is not None and not self.gaps:
            raise ParameterError("min_gap", f"is above max-gap, {self.max_gap}")
        if self.second_width and not self.gaps:
            raise ParameterError("second_width", "needs a gap: give min-gap and max-gap")
        allowed, blocks = self.allowed(shape.alphabet), self.blocks
        if len(allowed) != sum(blocks) or not 2 <= min(blocks) <= max(blocks) <= options.WIDEST:
            raise ParameterError("columns", f"needs one character for each column, 2 to {options.WIDEST} in a block")
        if not all(any(part) for part in (allowed[: blocks[0]], allowed[-blocks[-1] :])):
            raise ParameterError("columns", "ignores every column of a block")
        options.check_width(sum(blocks), shape, "columns" if self.columns else "width")
        if self.span > shape.longest:
            raise ParameterError(
                "min_gap", f"makes a site longer than the longest sequence, of {shape.longest} letters"
            )
        check_palindrome(self.palindrome, shape)
        if self.palindrome:
            _check_symmetry(allowed, blocks, shape.alphabet)
        background_order(self.markov_order, shape)

    def cautions(self, shape: Shape) -> list[str]:
        if shape.count == 1:
            return [
                "em takes one site per sequence, so it needs two or more. For repeats in one, use meme with "
                "--model anr."
            ]
        return []

    def estimate(self, shape: Shape) -> Estimate:
        sample = min(shape.total_length, max(SAMPLE_LETTERS, SAMPLE_SEQUENCES * shape.mean_length))
        letter = 1e-9 * (2 + sum(self.blocks) / 5 + (6 + 3 * len(self.gaps) if self.gaps else 0))
        iterations = (self.restarts * 10 + 250) * (3 if self.gaps else 1)
        seconds = iterations * (1e-4 + letter * sample) + 40 * letter * shape.total_length
        memory = 2e8 + (110 if self.gaps else 50) * shape.total_length
        return Estimate(self.motifs * seconds, memory, "Ask for fewer motifs, restarts or gap lengths")


def _check_symmetry(allowed: list[str], blocks: tuple[int, ...], alphabet: Alphabet) -> None:
    if blocks[0] != blocks[-1]:
        raise ParameterError("palindrome", "needs two blocks of the same width")
    for number, (letters, opposite) in enumerate(zip(allowed, reversed(allowed), strict=True), 1):
        if (letters or opposite) and not set(letters) & set(alphabet.reverse_complement(opposite)):
            raise ParameterError("columns", f"columns {number} and {len(allowed) + 1 - number} cannot be a palindrome")
