"""Scoring sequences with the model."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.metameme.kernels import best_path
from motiftui.algorithms.metameme.model import Element
from motiftui.model.matrices import log_odds, reverse_complement
from motiftui.model.motif import Matrix, Motif
from motiftui.model.sequences import SequenceSet, complement, offsets_of
from motiftui.runtime.context import Context
from motiftui.stats.priors import Prior

_PIECE = 100_000  # letters in one task
_SHORTEST_SPACER = 0.5  # so that motifs which always touched may still part


class Paths(NamedTuple):
    scores: NDArray[np.float64]  # log-odds bits against the background, for each sequence
    strands: NDArray[np.int8]  # on which the chain was read
    starts: NDArray[np.int64]  # on the given strand, for each sequence and element; -1 where it is skipped


def emissions(motif: Motif) -> Matrix:
    """Weights in bits. A new member has letters that the few training sites lack, so the counts get a prior."""
    counts = motif.matrix * max(len(motif.sites), 1)
    return log_odds(Prior(motif.alphabet, motif.background).matrix(counts), motif.background)


class Scorer:
    """Spacers emit the background, and have geometric lengths. The letters before and after the chain are free."""

    def __init__(self, motifs: list[Motif], chain: list[Element], both_strands: bool) -> None:
        self.both_strands = both_strands
        given = [emissions(motif) for motif in motifs]
        tables = [given[each.motif] if each.strand > 0 else reverse_complement(given[each.motif]) for each in chain]
        self.widths = np.array([len(table) for table in tables])
        self.weights = np.pad(np.concatenate(tables), [(0, 0), (0, 1)], constant_values=-np.inf)
        presence = np.array([each.presence for each in chain])
        spacers = np.maximum([each.spacer for each in chain[1:]], _SHORTEST_SPACER)
        leave, loop = np.append(1, 1 / (1 + spacers)), np.append(spacers / (1 + spacers), 1)
        self.transitions = np.log2(np.column_stack([leave * presence, leave * (1 - presence), loop]))

    def paths(self, sequences: SequenceSet, context: Context, tick: Callable[[float], None]) -> Paths:
        count, rows = len(sequences), offsets_of(self.widths)
        paths = Paths(np.empty(count), np.ones(count, np.int8), np.empty((count, len(self.widths)), np.int64))

        def align(piece: NDArray[np.int64]) -> None:
            room = int(sequences.lengths[piece].max()) + 1
            model = self.weights, rows, self.transitions, np.empty((2, room)), np.empty((len(rows) - 1, room), np.int8)
            mirrored = np.empty(len(self.widths), np.int64)
            for index in piece.tolist():
                codes = sequences[index]
                paths.scores[index] = best_path(codes, *model, paths.starts[index])
                if self.both_strands:
                    score = best_path(complement(codes[::-1]), *model, mirrored)
                    if score > paths.scores[index] + 1e-9:
                        paths.scores[index], paths.strands[index] = score, -1
                        paths.starts[index] = np.where(mirrored < 0, -1, len(codes) - mirrored - self.widths)

        pieces = np.split(np.arange(count), np.flatnonzero(np.diff(sequences.offsets[:-1] // _PIECE)) + 1)
        for done, _ in enumerate(context.map(align, pieces), 1):
            tick(done / len(pieces))
        return paths
