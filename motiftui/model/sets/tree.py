"""A species tree."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered so that children come before their parent, and the root is last.

    The fields are JSON values, so `Tree(**dataclasses.asdict(tree))` survives a project.
    """

    parents: list[int]  # -1 at the root
    lengths: list[float]  # of the branch above each node; 0 at the root
    records: list[int]  # the sequence that each leaf stands for; -1 at an inner node

    def __len__(self) -> int:
        return len(self.parents)

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for node, parent in enumerate(self.parents[:-1]):
            children[parent].append(node)
        return children

    @cached_property
    def below(self) -> list[list[int]]:
        """The records under each node."""
        below: list[list[int]] = []
        for record, children in zip(self.records, self.children, strict=True):
            below.append([each for child in children for each in below[child]] or [record])
        return below

    def distances(self, node: int) -> list[float]:
        """Along the branches, from this node to every node."""
        found = {node: 0.0}
        while self.parents[node] >= 0:
            found[self.parents[node]] = found[node] + self.lengths[node]
            node = self.parents[node]
        for other in reversed(range(len(self) - 1)):
            found.setdefault(other, found[self.parents[other]] + self.lengths[other])
        return [found[other] for other in range(len(self))]
