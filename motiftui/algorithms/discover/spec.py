"""The parameters of the default search."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from motiftui.algorithms.common import options
from motiftui.algorithms.discover.details import SearchDetails
from motiftui.algorithms.discover.settings import SHARED
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.alphabet import PROTEIN
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Start here: finds what is enriched, in a set of any size"
    complements_modified_bases = True
    method = (
        "Motifs were found with motiftui's discover, which fits matrices to the sequences and gives each an E-value "
        "that allows for the search."
    )
    score_label = "evidence (nats)"
    searches = "own choice"

    control: options.Control = None
    motifs: options.Motifs = 10
    width: options.OptionalWidth = None
    min_width: Annotated[int | None, Option("The shortest motif to try.", 2, options.WIDEST, "6; 2 for protein")] = None
    max_width: options.MaxWidth = 30
    strands: options.Strands = None
    known: Annotated[
        bool,
        Option(
            "In a small DNA set, also use JASPAR's motifs as seeds. These can be significant with fewer sites.",
            advanced=True,
        ),
    ] = True

    @classmethod
    def describe_search(cls, details: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        search = SearchDetails.from_json(details)
        return search.describe() if search.compared_with else cls.method

    def prepared(self, shape: Shape) -> Self:
        """Strands that were left open stay open: the search may find that the sites keep to one."""
        return replace(super().prepared(shape), strands=self.strands)

    def widths(self, shape: Shape) -> range:
        min_width = self.min_width or (2 if shape.alphabet == PROTEIN else 6)
        return options.width_range(self.width, min_width, self.max_width, shape)

    def check(self, shape: Shape) -> None:
        self.widths(shape)

    def estimate(self, shape: Shape) -> Estimate:
        searched = min(shape.total_length, SHARED.max_searched_letters)
        seconds_per_motif = 0.2 + 5e-7 * searched + 1e-8 * shape.total_length
        return Estimate(0.5 + (min(self.motifs, 20) + 1) * seconds_per_motif, 4e8 + 4 * shape.total_length)
