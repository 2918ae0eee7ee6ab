"""The details that the methods that compare species share, and their stored form."""

from dataclasses import dataclass
from typing import Any, Self

from motiftui.model.sets.tree import Tree


@dataclass(frozen=True)
class SiteAlignment:
    """Rows of equal length, with dashes for gaps."""

    consensus: str
    rows: list[str]  # in the order of the motif's sites

    def to_json(self) -> list[str]:
        return [self.consensus, *self.rows]

    @classmethod
    def from_json(cls, stored: list[str]) -> Self:
        return cls(stored[0], stored[1:])


def tree_to_json(tree: Tree) -> dict[str, Any]:
    return {"parents": tree.parents, "lengths": tree.lengths, "records": tree.records}


def tree_from_json(stored: dict[str, Any]) -> Tree:
    return Tree(stored["parents"], stored["lengths"], stored["records"])
