"""Which motifs are significant, flagged, or duplicates of earlier ones."""

from motiftui.algorithms.discover.settings import SHARED
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif
from motiftui.stats import significance
from motiftui.stats.comparison.similarity import align

_SHARED_COLUMNS = 2  # that the halves of a composite may have in common


def is_significant(motif: Motif) -> bool:
    return significance.is_significant(motif.log10_evalue)


def is_flagged(motif: Motif) -> bool:
    return bool(motif.score and motif.score.flag)


def is_duplicate(matrix: ProbabilityMatrix, motifs: list[Motif], both_strands: bool) -> bool:
    """Whether it is like one of the motifs, or like a block of one that has a gap.

    The other half of a composite is a motif of its own, as the half that is already listed is.
    """

    def are_alike(first: ProbabilityMatrix, second: ProbabilityMatrix) -> bool:
        return align(first, second, both_strands).similarity >= SHARED.duplicate_similarity

    def holds(whole: Motif, half: Motif) -> bool:
        start = align(whole.matrix, half.matrix, both_strands).offset
        return are_alike(ProbabilityMatrix(whole.matrix[max(start, 0) : start + half.width]), half.matrix)

    def is_composite(whole: Motif) -> bool:
        room = whole.width + _SHARED_COLUMNS - len(matrix)
        return any(each is not whole and each.width <= room and holds(whole, each) for each in motifs)

    earlier = [motif.matrix for motif in motifs if not is_composite(motif)]
    for motif in motifs:
        if motif.gap:
            earlier += map(ProbabilityMatrix, (motif.matrix[: motif.gap.start], motif.matrix[motif.gap.end :]))
    return any(are_alike(matrix, each) for each in earlier)
