"""Merging motifs that are alike into families, by average linkage (UPGMA) on their similarity.

This needs numpy alone, so the app can import it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.model.consensus import spell_consensus
from motiftui.model.errors import InputError
from motiftui.model.matrices import ProbabilityMatrix, reverse_complement
from motiftui.model.motif import Motif
from motiftui.model.names.factors import is_serial_name, merge_namings, name_known_motif
from motiftui.model.names.matches import Naming
from motiftui.stats.comparison.similarity import SAME_MOTIF_SIMILARITY, Alignment, Neighbour, align, similarity_matrix

MOST_CLUSTERED = 15_000  # their similarities take 900 MB


@dataclass(frozen=True, eq=False)
class MotifFamily:
    members: tuple[Neighbour, ...]  # in the order given, each aligned to `matrix`
    matrix: ProbabilityMatrix  # the members' mean, over the positions that half of them cover
    consensus: str
    naming: Naming | None  # None where no member has a name

    @property
    def name(self) -> str:
        return self.naming.label if self.naming else self.consensus


def cluster(motifs: Sequence[Motif], least: float = SAME_MOTIF_SIMILARITY) -> list[MotifFamily]:
    """Families in order of their first member. Two merge while their members' mean similarity is `least` or more."""
    return [_merge_members(motifs, indices) for indices in group_motifs(motifs, least)]


def group_motifs(motifs: Sequence[Motif], least: float = SAME_MOTIF_SIMILARITY) -> list[list[int]]:
    """The indices of each family's members, for where its mean matrix is not needed."""
    if len(motifs) > MOST_CLUSTERED:
        raise InputError(f"There are {len(motifs):,} motifs to cluster: the limit is {MOST_CLUSTERED:,}.")
    kinds: dict[str, list[int]] = {}
    for index, motif in enumerate(motifs):
        kinds.setdefault("" if motif.alphabet.nucleic else motif.alphabet.definition, []).append(index)
    families = []
    for indices in kinds.values():
        matrices = [motifs[index].matrix for index in indices]
        both_strands = np.array([motifs[index].alphabet.double_stranded for index in indices])
        for group in link_average(similarity_matrix(matrices, matrices, both_strands), least):
            families.append([indices[each] for each in sorted(group)])
    return sorted(families)


def link_average(similarities: NDArray[np.float32], least: float) -> list[list[int]]:
    """Each cluster's members, in the order of its tree's leaves, by the nearest-neighbour chain.

    It overwrites `similarities`, (n, n). Where a pair's two similarities differ, the higher counts.
    """
    for row in range(len(similarities)):
        higher = np.maximum(similarities[row, row:], similarities[row:, row])
        similarities[row, row:] = similarities[row:, row] = higher
    np.fill_diagonal(similarities, -np.inf)
    open_clusters = {index: [index] for index in range(len(similarities))}
    closed: list[list[int]] = []
    chain: list[int] = []
    while open_clusters:
        if not chain:
            chain.append(next(iter(open_clusters)))
        last, row = chain[-1], similarities[chain[-1]]
        nearest = int(row.argmax())
        if row[nearest] < least:  # merging others only lowers a mean, so this one is complete
            closed.append(open_clusters.pop(chain.pop()))
            similarities[:, last] = -np.inf
        elif len(chain) > 1 and row[chain[-2]] == row[nearest]:
            other = chain[-2]
            del chain[-2:]
            size, other_size = len(open_clusters[last]), len(open_clusters[other])
            mean = (size * row + other_size * similarities[other]) / (size + other_size)
            similarities[other] = similarities[:, other] = mean
            similarities[:, last] = -np.inf
            open_clusters[other] += open_clusters.pop(last)
        else:
            chain.append(nearest)
    return closed


def _merge_members(motifs: Sequence[Motif], indices: list[int]) -> MotifFamily:
    """The members are aligned to the first, then to their mean, which represents them better than any one."""
    members = [motifs[index] for index in indices]
    matrix, alignments = members[0].matrix, [Alignment(1.0, 0, 1)]
    if len(members) > 1:
        both_strands = any(member.alphabet.double_stranded for member in members)
        alignments = [align(matrix, member.matrix, both_strands) for member in members]
        for _ in range(2):
            matrix = _average_matrices(members, alignments)
            alignments = [align(matrix, member.matrix, both_strands) for member in members]
    aligned = (
        Neighbour(each.similarity, each.offset, each.strand, index)
        for each, index in zip(alignments, indices, strict=True)
    )
    return MotifFamily(tuple(aligned), matrix, spell_consensus(matrix, members[0].alphabet), name_family(members))


def _average_matrices(members: Sequence[Motif], alignments: Sequence[Alignment]) -> ProbabilityMatrix:
    start = min(each.offset for each in alignments)
    end = max(each.offset + member.width for each, member in zip(alignments, members, strict=True))
    sums = np.zeros((end - start, members[0].alphabet.size))
    for each, member in zip(alignments, members, strict=True):
        matrix = member.matrix if each.strand > 0 else reverse_complement(member.matrix)
        sums[each.offset - start : each.offset - start + member.width] += matrix
    coverage = sums.sum(axis=1)  # each member's row sums to 1
    covered = np.flatnonzero(coverage > min(len(members) / 2, coverage.max()) - 0.01)
    kept = slice(covered[0], covered[-1] + 1)
    return ProbabilityMatrix(sums[kept] / coverage[kept, None])


def name_family(members: Sequence[Motif]) -> Naming | None:
    namings = []
    for member in sorted(members, key=lambda each: each.taxon not in ("", "vertebrates")):
        if member.naming:
            namings.append(member.naming)
        elif member.name != member.consensus and not is_serial_name(member.name):
            namings.append(name_known_motif(member.name, member.family))
    return merge_namings(namings) if namings else None
