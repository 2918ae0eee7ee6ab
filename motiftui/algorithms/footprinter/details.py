"""The figures that FootPrinter reports."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.details import Details, Key
from motiftui.algorithms.common.trees.details import StoredAlignment, StoredTree


@dataclass(frozen=True)
class MotifDetails(Details):
    """Of one conserved region."""

    parsimony_score: Annotated[int, Key("parsimony score")]  # of its best solution
    species: Annotated[int, Key("species")]
    span: Annotated[float, Key("span")]  # the branch length that joins its species
    solutions_merged: Annotated[int, Key("solutions merged")]
    alignment: StoredAlignment


@dataclass(frozen=True)
class SearchDetails(Details):
    """Of the whole search."""

    solutions: Annotated[int | float, Key("solutions")]  # a float where too large to count exactly
    tree_length: Annotated[float, Key("tree length")]
    tree: StoredTree
