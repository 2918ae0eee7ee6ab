"""The figures that COSMO reports. Projects hold them under these keys, so the keys must not change."""

from dataclasses import dataclass
from typing import Any, Self

from motiftui.algorithms.common.trees.details import SiteAlignment, tree_from_json, tree_to_json
from motiftui.model.sets.tree import Tree


@dataclass(frozen=True)
class MotifDetails:
    """Of one window of the alignment."""

    first_column: int  # counted from 1
    parsimony_score: int
    expected_score: float  # given the amino acids and codon usage
    log10_pvalue: float
    amino_acids: str  # the commonest at each codon that the window touches
    alignment: SiteAlignment

    def to_json(self) -> dict[str, Any]:
        return {
            "first column": self.first_column,
            "parsimony score": self.parsimony_score,
            "expected score": self.expected_score,
            "log10 p-value": self.log10_pvalue,
            "amino acids": self.amino_acids,
            "alignment": self.alignment.to_json(),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            first_column=stored["first column"],
            parsimony_score=stored["parsimony score"],
            expected_score=stored["expected score"],
            log10_pvalue=stored["log10 p-value"],
            amino_acids=stored["amino acids"],
            alignment=SiteAlignment.from_json(stored["alignment"]),
        )


@dataclass(frozen=True)
class SearchDetails:
    """Of the whole search, and the fitted codon model."""

    windows_tested: int
    kappa: float
    omega: float
    substitutions_per_codon: float  # over the whole tree
    tree: Tree

    def to_json(self) -> dict[str, Any]:
        return {
            "windows tested": self.windows_tested,
            "transition ratio": self.kappa,
            "dN/dS": self.omega,
            "substitutions per codon": self.substitutions_per_codon,
            "tree": tree_to_json(self.tree),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            windows_tested=stored["windows tested"],
            kappa=stored["transition ratio"],
            omega=stored["dN/dS"],
            substitutions_per_codon=stored["substitutions per codon"],
            tree=tree_from_json(stored["tree"]),
        )
