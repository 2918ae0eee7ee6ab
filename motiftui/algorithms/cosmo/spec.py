"""The parameters of COSMO."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.options import Force, MaxWidth, MinWidth, Motifs, OptionalWidth, Tree, width_range
from motiftui.algorithms.common.trees.options import check_species
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.errors import ParameterError
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Conserved sites within aligned coding sequences, given their tree"
    method = (
        "Windows of the codon alignment were tested for a parsimony score lower than their amino acids and codon "
        "usage explain, after COSMO (Blanchette 2003)."
    )
    score_label = "-log10 p-value"
    view = "Tree"
    related = True

    tree: Tree = None
    width: OptionalWidth = None
    min_width: MinWidth = 9
    max_width: MaxWidth = 30
    motifs: Motifs = 5
    genetic_code: Annotated[
        int, Option("The NCBI translation table: 1 is standard, 2 vertebrate mitochondrial.", 1, 33, advanced=True)
    ] = 1
    samples: Annotated[
        int, Option("Simulated histories of each codon; more gives finer p-values.", 100, 10**6, advanced=True)
    ] = 2000
    force: Force = False

    def widths(self, shape: Shape) -> range:
        """The one width asked for, or else whole codons."""
        widths = width_range(self.width, self.min_width, self.max_width, shape)
        return widths if len(widths) < 3 else widths[-widths.start % 3 :: 3]

    def check(self, shape: Shape) -> None:
        check_species(self.tree, shape)
        self.widths(shape)
        if self.genetic_code in (7, 8, 17, 18, 19, 20):
            raise ParameterError("genetic_code", f"the NCBI has no table {self.genetic_code}")

    def estimate(self, shape: Shape) -> Estimate:
        seconds = 0.02 * shape.count + 1.5e-8 * shape.total_length * self.samples
        return Estimate(seconds, 3e8 + 50 * shape.total_length, "Lower samples, or give one gene at a time")
