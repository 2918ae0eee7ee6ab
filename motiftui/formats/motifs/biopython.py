"""Motifs to and from those of `Bio.motifs`."""

from typing import Any

import numpy as np

from motiftui.formats.motifs.writers import integer_counts
from motiftui.model.alphabet import parse_alphabet
from motiftui.model.consensus import spell_consensus
from motiftui.model.errors import InputError
from motiftui.model.matrices import CountMatrix, to_probabilities
from motiftui.model.motif import Motif


def to_biopython(motif: Motif) -> Any:
    """With its counts, background and name. A gap of variable length keeps its commonest one."""
    from Bio import motifs

    letters = motif.alphabet.letters
    made = motifs.Motif(letters, counts=dict(zip(letters, integer_counts(motif).T.tolist(), strict=True)))
    made.name = motif.display_name
    made.background = dict(zip(letters, motif.background.tolist(), strict=True))
    return made


def from_biopython(motif: Any) -> Motif:
    """From its counts, without its pseudocounts."""
    if getattr(motif, "counts", None) is None:
        raise InputError(f"A {type(motif).__name__} is not a motif with counts, of motiftui's or of Biopython's.")
    alphabet = parse_alphabet("".join(sorted(motif.alphabet)))
    counts = np.array([motif.counts[letter] for letter in alphabet.letters], np.float64).T
    matrix = to_probabilities(CountMatrix(np.ascontiguousarray(counts)))
    sites = round(counts.sum(axis=1).max())
    return Motif(
        spell_consensus(matrix, alphabet, sites),
        alphabet,
        matrix,
        np.array([motif.background[letter] for letter in alphabet.letters], np.float64),
        name=motif.name or "",
        id=getattr(motif, "matrix_id", None) or "",
        source_sites=sites if sites > 1 else None,  # else they were probabilities
    )
