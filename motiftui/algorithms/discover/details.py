"""What discover reports of its search, and the methods text that follows from it."""

from dataclasses import dataclass
from typing import Annotated, Literal

from motiftui.algorithms.common.details import Details, Key

BACKGROUND = "a background model"
GIVEN_CONTROLS = "the given controls"
OWN_CONTROLS = "the set's own controls"


@dataclass(frozen=True)
class SearchDetails(Details):
    sequences_searched: Annotated[int | None, Key("sequences searched")] = None
    searched_as: Annotated[Literal["proteins", "peptides"] | None, Key("searched as")] = None
    compared_with: Annotated[str | None, Key("compared with")] = None  # None in a run that did not finish
    known_motifs_tried: Annotated[str | None, Key("known motifs tried")] = None  # the library's name
    confirmed: Annotated[bool, Key("confirmed against controls")] = False  # some motif, after the background's test

    def describe(self) -> str:
        how = self._describe_protein_search() if self.searched_as else self._describe_nucleotide_search()
        return f"Motifs were found with motiftui's discover, which {how}"

    def _describe_nucleotide_search(self) -> str:
        starts = "enriched words"
        if self.known_motifs_tried:
            starts += f" and {self.known_motifs_tried}"
        test = "the reciprocal of a Bayes factor against a Markov background"
        if self.compared_with != BACKGROUND:
            test = (
                f"from a test against {self.compared_with}, stratified by length and composition and corrected for "
                "all possible motifs"
            )
        if self.confirmed:
            test += (
                ", or, for a motif that was found against a Markov background, the greater of its E-values against "
                "that and against the controls"
            )
        return f"refines matrices that start from {starts}. Related sequences counted once, and each E-value is {test}."

    def _describe_protein_search(self) -> str:
        where = "whole proteins, in their disordered stretches and at their ends"
        if self.searched_as == "peptides":
            where = "peptides, aligned and unaligned, and separates them with a mixture of matrices"
        control = "" if self.compared_with == BACKGROUND else f" and {self.compared_with}"
        return (
            f"seeks patterns of residues in {where}. Related sequences counted once. Each E-value is from a test "
            f"against the sequences' own composition{control}, corrected for all possible motifs."
        )
