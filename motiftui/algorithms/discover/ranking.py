"""Which motifs are significant, flagged, or duplicates of earlier ones."""

from motiftui.algorithms.discover.settings import SHARED
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif
from motiftui.stats import significance
from motiftui.stats.comparison.similarity import align


def is_significant(motif: Motif) -> bool:
    return significance.is_significant(motif.log10_evalue)


def is_flagged(motif: Motif) -> bool:
    return bool(motif.score and motif.score.flag)


def is_duplicate(matrix: ProbabilityMatrix, motifs: list[Motif], both_strands: bool) -> bool:
    """Whether it is like one of the motifs, or like a block of one that has a gap."""
    earlier = [motif.matrix for motif in motifs]
    for motif in motifs:
        if motif.gap:
            earlier += map(ProbabilityMatrix, (motif.matrix[: motif.gap.start], motif.matrix[motif.gap.end :]))
    return any(align(matrix, each, both_strands).similarity >= SHARED.duplicate_similarity for each in earlier)
