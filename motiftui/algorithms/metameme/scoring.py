"""Scoring sequences with the model."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.metameme.kernels import viterbi
from motiftui.algorithms.metameme.model import Element
from motiftui.model.matrices import CountMatrix, WeightMatrix, log_odds, reverse_complement
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet, complement, offsets_of
from motiftui.runtime.context import Context
from motiftui.stats.priors import Prior

_CHUNK_LETTERS = 100_000  # letters in one task
_SHORTEST_SPACER = 0.5  # so that motifs which always touched may still lie apart


class ViterbiPaths(NamedTuple):
    scores: NDArray[np.float64]  # log-odds bits against the background, for each sequence
    strands: NDArray[np.int8]  # on which the chain was read
    starts: NDArray[np.int64]  # on the given strand, for each sequence and element; -1 where it is skipped


def emission_weights(motif: Motif) -> WeightMatrix:
    """Log-odds in bits; shape (width, letters). A prior allows for letters that the few training sites lack."""
    counts = CountMatrix(motif.matrix * max(len(motif.sites), 1))
    return log_odds(Prior(motif.alphabet, motif.background).matrix(counts), motif.background)


class LinearHmm:
    """Spacers emit the background, and have geometric lengths. The letters before and after the chain are free.

    A spacer of mean length m loops with probability m / (1 + m) (Grundy, Bailey, Elkan and Baker 1997).
    """

    def __init__(self, motifs: list[Motif], chain: list[Element], both_strands: bool) -> None:
        self.both_strands = both_strands
        forward = [emission_weights(motif) for motif in motifs]
        tables = [forward[each.motif] if each.strand > 0 else reverse_complement(forward[each.motif]) for each in chain]
        self.widths = np.array([len(table) for table in tables])
        self.weights = np.pad(np.concatenate(tables), [(0, 0), (0, 1)], constant_values=-np.inf)
        presence = np.array([each.presence for each in chain])
        spacers = np.maximum([each.spacer for each in chain[1:]], _SHORTEST_SPACER)
        leave, loop = np.append(1, 1 / (1 + spacers)), np.append(spacers / (1 + spacers), 1)
        self.transitions = np.log2(np.column_stack([leave * presence, leave * (1 - presence), loop]))

    def decode(
        self, sequences: SequenceSet, context: Context, report_progress: Callable[[float], None]
    ) -> ViterbiPaths:
        count, rows = len(sequences), offsets_of(self.widths)
        paths = ViterbiPaths(np.empty(count), np.ones(count, np.int8), np.empty((count, len(self.widths)), np.int64))

        def align(block: tuple[int, int]) -> None:
            buffer_length = int(sequences.lengths[slice(*block)].max()) + 1
            model = (
                self.weights,
                rows,
                self.transitions,
                np.empty((2, buffer_length)),
                np.empty((len(rows) - 1, buffer_length), np.int8),
            )
            reverse_starts = np.empty(len(self.widths), np.int64)
            for index in range(*block):
                codes = sequences[index]
                paths.scores[index] = viterbi(codes, *model, paths.starts[index])
                if self.both_strands:
                    score = viterbi(complement(codes[::-1], sequences.alphabet.size), *model, reverse_starts)
                    if score > paths.scores[index] + 1e-9:
                        paths.scores[index], paths.strands[index] = score, -1
                        paths.starts[index] = np.where(
                            reverse_starts < 0, -1, len(codes) - reverse_starts - self.widths
                        )

        chunks = sequences.list_blocks(_CHUNK_LETTERS)
        for done, _ in enumerate(context.map(align, chunks), 1):
            report_progress(done / len(chunks))
        return paths
