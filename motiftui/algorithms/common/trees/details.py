"""The details that the methods that compare species share, and their stored form."""

from dataclasses import dataclass
from typing import Annotated, Any

from motiftui.algorithms.common.details import Key
from motiftui.model.sets.tree import Tree


@dataclass(frozen=True)
class SiteAlignment:
    """Rows of equal length, with dashes for gaps."""

    consensus: str
    rows: list[str]  # in the order of the motif's sites


def _write_alignment(alignment: SiteAlignment) -> list[str]:
    return [alignment.consensus, *alignment.rows]


def _read_alignment(stored: list[str]) -> SiteAlignment:
    return SiteAlignment(stored[0], stored[1:])


def _write_tree(tree: Tree) -> dict[str, Any]:
    return {"parents": tree.parents, "lengths": tree.lengths, "records": tree.records}


def _read_tree(stored: dict[str, Any]) -> Tree:
    return Tree(stored["parents"], stored["lengths"], stored["records"])


StoredAlignment = Annotated[SiteAlignment, Key("alignment", _write_alignment, _read_alignment)]
StoredTree = Annotated[Tree, Key("tree", _write_tree, _read_tree)]
