"""What the motif writers share: ids, names and whole counts."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from motiftui.model.motif import Motif

FINE_TOTAL = 100_000  # the count at each position, for a matrix that its sites do not give exactly


def motif_id(number: int, motif: Motif) -> str:
    """One word that names a motif in every export. A motif that was read from a file keeps its own."""
    return "_".join(motif.id.split()) or f"motif_{number}"


def label_motifs(motifs: Sequence[Motif]) -> Iterator[tuple[str, str, Motif]]:
    """The id, name and motif of each. A plain matrix holds one length of a gap, so the name says which."""
    for number, motif in enumerate(motifs, 1):
        name = " ".join(motif.display_name.split())
        if motif.naming:
            name = ("seeded_from_" if motif.seeded else "") + "".join(motif.naming.label.split())
        if motif.gap:
            name += f" gap fixed at {motif.gap.commonest}"
        yield motif_id(number, motif), name, motif


def describe_fixed_gaps(motifs: Sequence[Motif]) -> list[str]:
    """What plain matrices leave out of these motifs."""
    return [
        f"{motif.consensus} is written with its commonest gap alone: "
        f"{motif.gap.commonest} letters, as in {max(motif.gap.probabilities):.0%} of its sites."
        for motif in motifs
        if motif.gap
    ]


def column_letters(motif: Motif) -> str:
    """Readers of counts know T but not U."""
    return "ACGT" if motif.alphabet.nucleic else motif.alphabet.letters


def integer_counts(motif: Motif) -> NDArray[np.int64]:
    """Whole counts, as some readers take no other: the sites' own where they give the matrix, or else finer ones."""
    total = motif.site_count
    if not total or abs(motif.matrix - (motif.matrix * total).round() / total).max() > 1 / FINE_TOTAL:
        total = FINE_TOTAL
    # Rounding running sums keeps every position's total the same.
    return np.diff((motif.matrix.cumsum(axis=1) * total).round().astype(np.int64), prepend=0)
