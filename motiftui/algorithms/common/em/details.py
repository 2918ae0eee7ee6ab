"""What the methods that take a site from each sequence report of their search."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.details import Details, Key


@dataclass(frozen=True)
class SearchDetails(Details):
    """The steps that some motif needed beyond the method's own."""

    found_as_word: Annotated[bool, Key("found as a word")] = False
    refitted_under_zoops: Annotated[bool, Key("refitted under zoops")] = False

    def describe(self) -> str:
        """To follow the method's own sentence in a methods text."""
        text = ""
        if self.refitted_under_zoops:
            text += " Motifs were then refitted by EM, with zero or one site in each sequence (Bailey and Elkan 1995)."
        if self.found_as_word:
            text += " A tabu search over consensus words gave a more significant motif, which was reported instead."
        return text
