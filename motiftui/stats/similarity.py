"""How alike motifs are. This needs numpy alone, so the app can import it.

Similarity is the best correlation of two matrices over offsets and strands, where overhangs face uniform columns.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif
from motiftui.model.sites import Sites, site_spans

SAME_MOTIF_SIMILARITY = 0.75  # motifs this similar are usually the same
MOST_PER_RUN = 200
_CANDIDATE_LEADERS = 8


@dataclass(frozen=True)
class Alignment:
    """The second matrix, reverse-complemented first if `strand` is -1, starts at position `offset` of the first."""

    similarity: float  # 1 for the same matrix
    offset: int
    strand: int


@dataclass(frozen=True)
class Neighbour(Alignment):
    index: int


@dataclass(frozen=True)
class Member(Alignment):
    """`runs[run][index]`, aligned to its family's leader."""

    run: int
    index: int


@dataclass(frozen=True)
class Family:
    members: tuple[Member, ...]  # the leader, then the others by run and rank

    @property
    def leader(self) -> Member:
        return self.members[0]

    @property
    def runs(self) -> list[int]:
        return sorted({member.run for member in self.members})


@dataclass(frozen=True)
class Overlap:
    shared_a: int  # sites of the first motif that the second also has
    shared_b: int
    sites_a: int
    sites_b: int

    @property
    def share(self) -> float:
        """Jaccard's index: the shared sites as a share of all."""
        shared = (self.shared_a + self.shared_b) / 2
        return shared / max(self.sites_a + self.sites_b - shared, 1)


def id_and_name(motif: Motif) -> tuple[str, str]:
    """An id and a name, for a motif that may have neither."""
    name = motif.name or motif.consensus
    return motif.id or name, name


def align(a: ProbabilityMatrix, b: ProbabilityMatrix, both_strands: bool) -> Alignment:
    """The offset and strand with the highest Pearson correlation. Ties go to the given strand and the least offset."""
    first, second = a - 1 / a.shape[1], b - 1 / b.shape[1]
    diagonals = (np.arange(len(a))[:, None] - np.arange(len(b)) + len(b) - 1).ravel()
    strands = _orientations(second, both_strands)
    sums = np.array([np.bincount(diagonals, (first @ each.T).ravel()) for each in strands])
    sums = sums / max(float(np.linalg.norm(first) * np.linalg.norm(second)), 1e-12)
    reverse, diagonal = divmod(int(sums.round(9).argmax()), sums.shape[1])
    return Alignment(min(float(sums[reverse, diagonal]), 1.0), diagonal - len(b) + 1, -1 if reverse else 1)


def _orientations(matrix: NDArray[np.float64], both_strands: bool) -> list[NDArray[np.float64]]:
    return [matrix, matrix[::-1, ::-1]] if both_strands else [matrix]


def correlation(a: ProbabilityMatrix, b: ProbabilityMatrix, offset: int) -> float:
    """The similarity at one offset. Rows sum to 1, so centring them only subtracts a constant."""
    first, last, uniform = max(offset, 0), min(len(a), offset + len(b)), 1 / a.shape[1]
    product = np.vdot(a[first:last], b[first - offset : last - offset]) - uniform * (last - first)
    norms = (np.vdot(a, a) - uniform * len(a)) * (np.vdot(b, b) - uniform * len(b))
    return min(float(product) / math.sqrt(norms), 1.0) if norms > 1e-12 else 0.0


def most_similar(
    matrix: ProbabilityMatrix,
    matrices: Sequence[ProbabilityMatrix],
    both_strands: bool | None = None,
    *,
    most: int = 20,
    least: float = 0.0,
) -> list[Neighbour]:
    """Best first. Matrices of another alphabet's size are passed over; four letters default to both strands."""
    both_strands = matrix.shape[1] == 4 if both_strands is None else both_strands
    similarities = _MatrixStacks(matrices).similarities(matrix, both_strands)
    best = [index for index in np.argsort(-similarities, kind="stable")[:most].tolist() if similarities[index] >= least]
    found = []
    for index in best:
        alignment = align(matrix, matrices[index], both_strands)
        found.append(Neighbour(alignment.similarity, alignment.offset, alignment.strand, index))
    return sorted(found, key=lambda each: (-round(each.similarity, 9), each.index))


def cluster_motifs(runs: Sequence[Sequence[Motif]], least: float = SAME_MOTIF_SIMILARITY) -> list[Family]:
    """Each run's best `MOST_PER_RUN` motifs, in families. Those that the most runs agree on come first.

    A family starts from the best-ranked motif that has none. Of that motif and those similar to it, the one that
    resembles motifs of the most runs leads. In the end, each motif joins the leader that it is most like.
    """
    places = sorted((index, run) for run, motifs in enumerate(runs) for index in range(min(len(motifs), MOST_PER_RUN)))
    motifs = [runs[run][index] for index, run in places]
    run_of = np.array([run for _, run in places])
    alphabets = np.array(["" if motif.alphabet.nucleic else motif.alphabet.letters for motif in motifs])
    stacks = _MatrixStacks([motif.matrix for motif in motifs])
    best_similarity, leader_of = np.zeros(len(motifs)), np.full(len(motifs), -1)

    def similar_to(index: int) -> NDArray[np.float64]:
        similarities = stacks.similarities(motifs[index].matrix, motifs[index].alphabet.double_stranded)
        similarities[(similarities < least) | (alphabets != alphabets[index])] = 0
        similarities[index] = 1.001  # a leader stays in its own family
        return similarities

    def support(similarities: NDArray[np.float64]) -> tuple[int, float]:
        free = (similarities > 0) & (leader_of < 0)
        return len(set(run_of[free].tolist())), round(float(similarities[free].sum()), 4)

    for seed in range(len(motifs)):
        if leader_of[seed] < 0:
            rows = {seed: similar_to(seed)}
            candidates = np.flatnonzero((rows[seed] > 0) & (leader_of < 0))[1:_CANDIDATE_LEADERS]
            rows |= {index: row for index in candidates.tolist() if (row := similar_to(index))[seed]}
            leader = max(rows, key=lambda index: support(rows[index]))
            leader_of[rows[leader] > best_similarity] = leader
            best_similarity = np.maximum(best_similarity, rows[leader])

    groups = defaultdict(list)
    for motif, (index, run), leader in zip(motifs, places, leader_of.tolist(), strict=True):
        alignment = align(motifs[leader].matrix, motif.matrix, motifs[leader].alphabet.double_stranded)
        if places[leader] == (index, run):
            alignment = Alignment(1.0, 0, 1)
        groups[places[leader]].append(Member(alignment.similarity, alignment.offset, alignment.strand, run, index))
    found = [
        Family(tuple(sorted(members, key=lambda each: ((each.index, each.run) != place, each.run, each.index))))
        for place, members in groups.items()
    ]
    return sorted(found, key=lambda family: -len(family.runs))


def site_overlap(a: Motif | Sites, b: Motif | Sites) -> Overlap:
    """Of motifs on one set. A site is shared if the other's sites cover half of it, or half of their own width."""
    first, second = (each.sites if isinstance(each, Motif) else each for each in (a, b))
    return Overlap(_count_shared(first, second), _count_shared(second, first), len(first), len(second))


def _count_shared(sites: Sites, others: Sites) -> int:
    if len(sites) == 0 or len(others) == 0:
        return 0

    starts, ends = site_spans(others)
    order = np.argsort(starts, kind="stable")
    ends = np.maximum.accumulate(ends[order])
    starts = np.maximum(starts[order], np.concatenate([[0], ends[:-1]]))  # now they are disjoint
    totals = np.concatenate([[0], np.cumsum(ends - starts)])

    def letters_before(places: NDArray[np.int64]) -> NDArray[np.int64]:
        begun = np.searchsorted(starts, places)
        return totals[begun] - np.where(begun > 0, np.maximum(ends[begun - 1] - places, 0), 0)

    site_starts, site_ends = site_spans(sites)
    covered = letters_before(site_ends) - letters_before(site_starts)
    widths = np.minimum(sites["end"] - sites["start"], (others["end"] - others["start"]).min())
    return int((2 * covered >= widths).sum())


class _MatrixStacks:
    """Matrices stacked by shape, so that one product compares a query with a whole stack at every offset."""

    def __init__(self, matrices: Sequence[ProbabilityMatrix]) -> None:
        self.count = len(matrices)
        by_shape = defaultdict(list)
        for index, matrix in enumerate(matrices):
            by_shape[matrix.shape].append(index)
        self.stacks = []
        for (width, letters), indices in by_shape.items():
            rows = np.concatenate([matrices[index] for index in indices], dtype=np.float32).reshape(len(indices), -1)
            rows -= 1 / letters
            rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)
            self.stacks.append((width, letters, np.array(indices), rows.T))
        self.widest = max((width for width, _ in by_shape), default=1)

    def similarities(self, matrix: ProbabilityMatrix, both_strands: bool) -> NDArray[np.float64]:
        """Minus infinity for a matrix of another number of letters."""
        size, margin = matrix.shape[1], self.widest - 1
        centred = matrix - 1 / size
        centred /= max(float(np.linalg.norm(centred)), 1e-6)
        strands = _orientations(centred, both_strands)
        padded = np.zeros((len(strands), len(matrix) + 2 * margin, size), np.float32)
        padded[:, margin : margin + len(matrix)] = strands
        windows = sliding_window_view(padded.reshape(len(padded), -1), self.widest * size, axis=1)[:, ::size]
        similarities = np.full(self.count, -np.inf)
        for width, letters, indices, columns in self.stacks:
            if letters == size:
                placed = np.ascontiguousarray(windows[:, self.widest - width :, : width * size])
                similarities[indices] = (placed.reshape(-1, width * size) @ columns).max(axis=0)
        return similarities
