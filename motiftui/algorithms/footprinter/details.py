"""The figures that FootPrinter reports. Projects hold them under these keys, so the keys must not change."""

from dataclasses import dataclass
from typing import Any, Self

from motiftui.algorithms.common.trees.details import SiteAlignment, tree_from_json, tree_to_json
from motiftui.model.sets.tree import Tree


@dataclass(frozen=True)
class MotifDetails:
    """Of one conserved region."""

    parsimony_score: int  # of its best solution
    species: int
    span: float  # the branch length that joins its species
    solutions_merged: int
    alignment: SiteAlignment

    def to_json(self) -> dict[str, Any]:
        return {
            "parsimony score": self.parsimony_score,
            "species": self.species,
            "span": self.span,
            "solutions merged": self.solutions_merged,
            "alignment": self.alignment.to_json(),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            parsimony_score=stored["parsimony score"],
            species=stored["species"],
            span=stored["span"],
            solutions_merged=stored["solutions merged"],
            alignment=SiteAlignment.from_json(stored["alignment"]),
        )


@dataclass(frozen=True)
class SearchDetails:
    """Of the whole search."""

    solutions: int | float  # a float where too large to count exactly
    tree_length: float
    tree: Tree

    def to_json(self) -> dict[str, Any]:
        return {
            "solutions": self.solutions,
            "tree length": self.tree_length,
            "tree": tree_to_json(self.tree),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            solutions=stored["solutions"],
            tree_length=stored["tree length"],
            tree=tree_from_json(stored["tree"]),
        )
