"""Shuffles that keep the counts of short words."""

import numpy as np

from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.stats.nulls.shuffle_kernels import shuffle_runs

_MAX_VERTICES = 10_000
_LETTERS_FOR_FRAMES = 500_000
_LAGS = range(11, 44)  # in threes, each centred on a multiple of three; few sites are as wide
_FRAME_EXCESS = 0.004


def shuffle_sequences(
    sequences: SequenceSet, seed: int, k: int | None = None, copies: int = 1, period: int = 1
) -> SequenceSet:
    """Each sequence drawn uniformly from those with the same counts of words up to k letters long.

    k defaults to 2 for nucleotides and 1 otherwise. Unknown letters stay where they are. With several copies, the
    whole set follows itself, shuffled afresh. A `period` of 3 keeps the counts in each reading frame apart.
    """
    alphabet = sequences.alphabet
    if k is None:
        k = 2 if alphabet.nucleic else 1
    size = alphabet.size * period
    if k < 1 or size ** (k - 1) > _MAX_VERTICES:
        raise InputError(f"A shuffle of {alphabet.name} cannot keep words of {k} letters.")
    if copies > 1:
        lengths = np.tile(sequences.lengths, copies)
        sequences = SequenceSet(
            alphabet, np.tile(sequences.codes, copies), offsets_of(lengths), [*sequences.names] * copies
        )
    given = sequences.codes
    if period > 1:  # a letter in each frame is a letter of its own
        frames = np.resize(np.arange(period, dtype=np.uint8), len(given))
        given = np.minimum(given * np.uint8(period) + frames, size)
    codes = given.copy()
    state = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]
    graph = np.empty((5, size ** (k - 1)), np.int64)
    edges = np.empty((2, sequences.lengths.max(initial=0)), np.int32)
    shuffle_runs(given, sequences.offsets, size, k - 1, state, codes, graph, edges)
    codes //= period
    return sequences.with_codes(codes)


def has_reading_frames(sequences: SequenceSet) -> bool:
    """Whether letters a multiple of three apart agree more often than others do, as they do in genes."""
    codes = sequences.codes[:_LETTERS_FOR_FRAMES]
    if not sequences.alphabet.nucleic or len(codes) <= _LAGS[-1]:
        return False
    known = codes < sequences.alphabet.unknown
    agreements = np.array([((codes[lag:] == codes[:-lag]) & known[lag:]).mean() for lag in _LAGS]).reshape(-1, 3)
    excess = np.median(agreements[:, 1] - (agreements[:, 0] + agreements[:, 2]) / 2)
    return bool(excess > max(_FRAME_EXCESS, 0.8 / np.sqrt(len(codes))))  # about four standard errors
