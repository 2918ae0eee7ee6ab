"""An alignment as codons. A codon is 16a + 4b + c, from its letters' codes."""

import numpy as np
from Bio.Data.CodonTable import unambiguous_dna_by_id
from numpy.typing import NDArray

from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet

MISSING = 64  # a gap, a codon with an unknown letter, or the closing stop
STOP = "*"


def translation_table(genetic_code: int) -> NDArray[np.str_]:
    """The amino acid of each codon, and last a dash for MISSING; shape (65,)."""
    table = unambiguous_dna_by_id[genetic_code].forward_table
    return np.array([*(table.get(a + b + c, STOP) for a in "ACGT" for b in "ACGT" for c in "ACGT"), "-"])


def gap_mask(sequences: SequenceSet) -> NDArray[np.bool_]:
    """A row for each record and a column for each column of the alignment."""
    lengths = list(map(len, sequences.aligned)) if sequences.aligned else sequences.lengths.tolist()
    for name, length in zip(sequences.names, lengths, strict=True):
        if length != lengths[0]:
            raise InputError(
                f"The sequences must be aligned, codon by codon, but {sequences.names[0]} has {lengths[0]:,} columns "
                f"and {name} has {length:,}."
            )
    if lengths[0] % 3:
        raise InputError(
            f"The alignment is out of frame: its {lengths[0]:,} columns are not whole codons. "
            "Trim it to start and end on a codon."
        )
    if not sequences.aligned:
        return np.zeros((len(sequences), lengths[0]), bool)
    return np.array([np.frombuffer(row.encode("ascii", "replace"), np.uint8) == ord("-") for row in sequences.aligned])


def read_codons(sequences: SequenceSet, gaps: NDArray[np.bool_], translation: NDArray[np.str_]) -> NDArray[np.uint8]:
    """A row for each record. Refuses gaps that split a codon, and stops before the end."""
    letters = np.full(gaps.shape, sequences.alphabet.unknown, np.uint8)
    letters[~gaps] = sequences.codes
    triples, gap_counts = letters.reshape(len(gaps), -1, 3), gaps.reshape(len(gaps), -1, 3).sum(axis=2)
    codons = np.where(triples.max(axis=2) < 4, triples @ np.array([16, 4, 1], np.uint8), MISSING).astype(np.uint8)
    for name, row, counts in zip(sequences.names, codons, gap_counts, strict=True):
        filled = np.flatnonzero(counts < 3)
        split = filled[1:-1][counts[filled[1:-1]] > 0]  # a partial sequence may start or end inside a codon
        if len(split):
            raise InputError(
                f"{name} is out of frame: a gap splits the codon at column {3 * split[0] + 1:,}. "
                "Align the sequences by codon, so that gaps come in whole codons."
            )
        stops = np.flatnonzero((translation == STOP)[row])
        if len(stops) and stops[0] != filled[-1]:
            raise InputError(
                f"{name} is out of frame, or not coding: it has a stop codon at column {3 * stops[0] + 1:,}. "
                "Give the coding strand from the first letter of a codon, and check genetic-code."
            )
        row[stops] = MISSING
    if (codons == MISSING).all():
        raise InputError("The alignment holds no whole codon.")
    return codons
