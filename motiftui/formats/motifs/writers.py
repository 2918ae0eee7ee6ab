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
    """The id, name and motif of each."""
    for number, motif in enumerate(motifs, 1):
        yield motif_id(number, motif), " ".join((motif.name or motif.consensus).split()), motif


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
