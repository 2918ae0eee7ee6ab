"""How alike motifs are. This needs numpy alone, so the app can import it.

Similarity is the best correlation of two matrices over offsets and strands, where overhangs face uniform columns.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif
from motiftui.model.sites import Sites, site_spans
from motiftui.model.spans import make_disjoint

SAME_MOTIF_SIMILARITY = 0.75  # motifs this similar are usually the same
_STACK_SIZE = 512  # so that the product of two stacks stays in the cache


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
    name = motif.display_name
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
    comparable = [index for index, each in enumerate(matrices) if each.shape[1] == matrix.shape[1]]
    similarities = np.full(len(matrices), -np.inf)
    [similarities[comparable]] = similarity_matrix(
        [matrix], [matrices[i] for i in comparable], np.array([both_strands])
    )
    best = [index for index in np.argsort(-similarities, kind="stable")[:most].tolist() if similarities[index] >= least]
    found = []
    for index in best:
        alignment = align(matrix, matrices[index], both_strands)
        found.append(Neighbour(alignment.similarity, alignment.offset, alignment.strand, index))
    return sorted(found, key=lambda each: (-round(each.similarity, 9), each.index))


def similarity_matrix(
    queries: Sequence[ProbabilityMatrix], targets: Sequence[ProbabilityMatrix], both_strands: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """Shape (queries, targets). All have the same letters. `both_strands` says which queries may be reversed.

    Matrices of about one width are stacked, so that one matrix product compares two stacks at one offset.
    """
    similarities = np.empty((len(queries), len(targets)), np.float32)
    target_stacks = list(_stack_matrices(targets))
    for rows, forward in _stack_matrices(queries):
        reversible = both_strands[rows, None, None]
        strands = [forward, np.where(reversible, forward[:, ::-1, ::-1], forward)] if reversible.any() else [forward]
        for columns, stack in target_stacks:
            best = np.full((len(rows), len(columns)), -1, np.float32)
            for query, offset in product(strands, range(1 - stack.shape[1], forward.shape[1])):
                first, last = max(offset, 0), min(forward.shape[1], offset + stack.shape[1])
                facing = stack[:, first - offset : last - offset].reshape(len(columns), -1)
                np.maximum(best, query[:, first:last].reshape(len(rows), -1) @ facing.T, out=best)
            similarities[np.ix_(rows, columns)] = best
    return similarities


def _stack_matrices(matrices: Sequence[ProbabilityMatrix]) -> Iterator[tuple[list[int], NDArray[np.float32]]]:
    """Indices, and those matrices centred, scaled to length 1 and padded with uniform columns, which change nothing."""
    by_width = defaultdict(list)
    for index, matrix in enumerate(matrices):
        by_width[int(3 * math.log2(len(matrix)))].append(index)
    for alike in by_width.values():
        for first in range(0, len(alike), _STACK_SIZE):
            indices = alike[first : first + _STACK_SIZE]
            widths, letters = np.array([len(matrices[index]) for index in indices]), matrices[indices[0]].shape[1]
            stack = np.zeros((len(indices), widths.max(), letters), np.float32)
            rows = np.concatenate([matrices[index] for index in indices])
            stack[np.arange(widths.max()) < widths[:, None]] = rows - 1 / letters
            stack /= np.maximum(np.linalg.norm(stack, axis=(1, 2), keepdims=True), 1e-6)
            yield indices, stack


def site_overlap(a: Motif | Sites, b: Motif | Sites) -> Overlap:
    """Of motifs on one set. A site is shared if the other's sites cover half of it, or half of their own width."""
    first, second = (each.sites if isinstance(each, Motif) else each for each in (a, b))
    return Overlap(_count_shared(first, second), _count_shared(second, first), len(first), len(second))


def _count_shared(sites: Sites, others: Sites) -> int:
    if len(sites) == 0 or len(others) == 0:
        return 0

    starts, ends = make_disjoint(*site_spans(others))
    totals = np.concatenate([[0], np.cumsum(ends - starts)])

    def letters_before(places: NDArray[np.int64]) -> NDArray[np.int64]:
        begun = np.searchsorted(starts, places)
        return totals[begun] - np.where(begun > 0, np.maximum(ends[begun - 1] - places, 0), 0)

    site_starts, site_ends = site_spans(sites)
    covered = letters_before(site_ends) - letters_before(site_starts)
    widths = np.minimum(sites["end"] - sites["start"], (others["end"] - others["start"]).min())
    return int((2 * covered >= widths).sum())
