"""The order of the list, and what counts as a repeat of an earlier motif."""

from motiftui.model.motif import Matrix, Motif
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.stats.similarity import align

SPARE_ROUNDS = 8  # for artefacts and duplicates, which are erased but do not count
_SAME_MOTIF = 0.75


def is_significant(motif: Motif) -> bool:
    return motif.log10_evalue is not None and motif.log10_evalue < LOG10_SIGNIFICANT


def is_flagged(motif: Motif) -> bool:
    return bool(motif.score and motif.score.flag)


def is_duplicate(matrix: Matrix, motifs: list[Motif], both_strands: bool) -> bool:
    return any(align(matrix, motif.matrix, both_strands).similarity >= _SAME_MOTIF for motif in motifs)


def still_wanted(motifs: list[Motif], most: int) -> int:
    return most - sum(is_significant(motif) and not is_flagged(motif) for motif in motifs)


def ranked(motifs: list[Motif], most: int) -> list[Motif]:
    """Significant motifs by E-value, the flagged ones after the rest; then any others in the same way."""
    return sorted(motifs, key=lambda motif: (not is_significant(motif), is_flagged(motif), motif.log10_evalue))[:most]
