"""The windows of a set, laid out for the word methods. Words are rows of codes."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from motiftui.algorithms.common.related.independent import independent_sequences
from motiftui.algorithms.common.words.distance_kernels import (
    INVALID,
    fill_nearest,
    fill_prefix_lengths,
    find_close_windows,
)
from motiftui.kernels.simd.lanes import LANES
from motiftui.model.background import Background
from motiftui.model.sequences import SequenceSet, complement, offsets_of
from motiftui.scanning.masks import valid_windows
from motiftui.stats.nulls.background import estimate_background
from motiftui.stats.nulls.tracts import Tracts, fit_tracts

Words = NDArray[np.uint8]

_TILE_ROWS = 128  # a few levels of a tile then stay in the first cache
_LETTERS_PER_PARAMETER = 50
_MAX_PARAMETERS = 64
_MAX_ORDER = 2
_MAX_PERIOD = 3

# A set's null model, by whether both strands are searched. It is the same at every width, and searches try many.
_NULLS: WeakKeyDictionary[SequenceSet, dict[bool, tuple[Background, Tracts | None]]] = WeakKeyDictionary()


def reverse_words(words: Words) -> Words:
    """Reverse complements."""
    return np.ascontiguousarray(3 - words[:, ::-1])


def is_canonical(words: Words) -> NDArray[np.bool_]:
    """Whether each word sorts no later than its reverse complement: true for one of each pair."""
    reverse = reverse_words(words)
    rows, first = np.arange(len(words)), (words != reverse).argmax(axis=1)
    return words[rows, first] <= reverse[rows, first]


def can_overlap(words: Words, mismatches: int, both_strands: bool) -> NDArray[np.bool_]:
    """Whether each word's occurrences tend to come in runs.

    It then lies within the mismatches of a tandem repeat, or matches two thirds of itself after a small shift.
    """
    width, found = words.shape[1], np.zeros(len(words), bool)
    one_hot = words[..., None] == np.arange(words.max(initial=0) + 1)
    for period in range(1, min(_MAX_PERIOD, width // 2) + 1):
        found |= sum(one_hot[:, phase::period].sum(axis=1).max(axis=1) for phase in range(period)) >= width - mismatches
    pairs = [(words, words)]
    if both_strands:
        pairs += [(words, reverse_words(words)), (reverse_words(words), words)]
    for shift in range(1, width // 2 + 1):
        for first, second in pairs:
            found |= 3 * (first[:, shift:] == second[:, :-shift]).sum(axis=1) >= 2 * (width - shift)
    return found


def distinct_words(words: Words, both_strands: bool) -> Words:
    """Sorted, without repeats; on both strands a word and its reverse complement are one."""
    if both_strands:
        words = np.where(is_canonical(words)[:, None], words, reverse_words(words))
    width = words.shape[1]
    return np.unique(np.ascontiguousarray(words).view(f"S{width}")).view(np.uint8).reshape(-1, width)


def prefix_lengths(words: Words) -> NDArray[np.int64]:
    """How many first letters each word shares with the one before it."""
    shared = np.empty(len(words), np.int64)
    fill_prefix_lengths(words, shared)
    return shared


def _markov_order(sequences: SequenceSet) -> int:
    """The highest order that the set has letters enough to fit: up to 2 for nucleotides, and 0 for protein."""
    size, known = sequences.alphabet.size, sum(sequences.shape.letter_counts)
    max_parameters = min(_MAX_PARAMETERS, known / _LETTERS_PER_PARAMETER)
    order = 0
    while order < _MAX_ORDER and size ** (order + 2) <= max_parameters:
        order += 1
    return order


def _fit_null(sequences: SequenceSet, both_strands: bool) -> tuple[Background, Tracts | None]:
    fitted = _NULLS.setdefault(sequences, {})
    if both_strands not in fitted:
        background = estimate_background(sequences, _markov_order(sequences), both_strands)
        fitted[both_strands] = background, fit_tracts(sequences, background)
    return fitted[both_strands]


class WordWindows:
    """Every window of one width (at most 127) that covers no unknown letter. Safe to share among threads."""

    def __init__(self, sequences: SequenceSet, width: int, both_strands: bool) -> None:
        self.sequences, self.width, self.both_strands = sequences, width, both_strands
        self.strand_count = 2 if both_strands else 1
        unknown = np.full(LANES + width, sequences.alphabet.unknown, np.uint8)
        self.codes = np.concatenate([sequences.codes, unknown])
        valid = np.pad(valid_windows(sequences, width), (0, LANES + 1))
        self.invalid = np.where(valid, np.uint8(0), np.uint8(INVALID))  # each window's distance before any letter
        self.starts = np.flatnonzero(valid)
        self._counts = np.diff(np.searchsorted(self.starts, sequences.offsets))

    @property
    def counted(self) -> "WordWindows":
        """The windows that count as evidence: those of one sequence in each group of related ones."""
        return self._independent or self

    @cached_property
    def _independent(self) -> "WordWindows | None":
        independent = independent_sequences(self.sequences)[1]
        return None if independent is self.sequences else WordWindows(independent, self.width, self.both_strands)

    @property
    def tracts(self) -> Tracts | None:
        return _fit_null(self.sequences, self.both_strands)[1]

    @property
    def background(self) -> Background:
        return _fit_null(self.sequences, self.both_strands)[0]

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """The windows in each sequence, on the strands searched."""
        return self._counts * self.strand_count

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """Sequence i has `words[offsets[i]:offsets[i + 1]]`."""
        return offsets_of(self.counts)

    @cached_property
    def words(self) -> Words:
        """One row for each window. On both strands each is followed by its reverse complement."""
        forward = sliding_window_view(self.codes, self.width)[self.starts]
        if not self.both_strands:
            return forward
        return np.stack([forward, reverse_words(forward)], axis=1).reshape(-1, self.width)

    @cached_property
    def tiles(self) -> tuple[Words, Words, NDArray[np.int64]]:
        """Pieces of the sequences side by side, one in each lane of a vector.

        Returns their letters and `invalid`, of shape (tiles, rows, LANES), and each lane's sequence (tiles, LANES).
        """
        spans = np.where(self._counts > 0, self.sequences.lengths - self.width + 1, 0)
        rows = min(range(_TILE_ROWS, 0, -4), key=lambda rows: self._tile_cost(spans, rows))
        pieces = -(-spans // rows)
        sequence_of = np.repeat(np.arange(len(spans)), pieces)
        skipped = (np.arange(len(sequence_of)) - offsets_of(pieces)[sequence_of]) * rows
        starts = self.sequences.offsets[sequence_of] + skipped
        letters = sliding_window_view(np.pad(self.codes, (0, rows)), rows + self.width - 1)[starts]
        invalid = sliding_window_view(np.pad(self.invalid, (0, rows)), rows)[starts]
        invalid[np.arange(rows) >= (spans[sequence_of] - skipped)[:, None]] = INVALID
        if self.both_strands:
            letters = np.concatenate([letters, complement(letters[:, ::-1])])
            invalid, sequence_of = np.concatenate([invalid, invalid[:, ::-1]]), np.tile(sequence_of, 2)
        lanes = np.resize(
            np.arange(len(sequence_of)), (-(-len(sequence_of) // LANES), LANES)
        )  # repeats fill the last tile
        return letters[lanes].transpose(0, 2, 1).copy(), invalid[lanes].transpose(0, 2, 1).copy(), sequence_of[lanes]

    def _tile_cost(self, spans: NDArray[np.int64], rows: int) -> int:
        lanes = int((-(-spans // rows)).sum()) * self.strand_count
        return -(-lanes // LANES) * (rows + LANES)

    def nearest(self, words: Words) -> NDArray[np.uint8]:
        """For each word and sequence the distance of the nearest window, or `INVALID` if the sequence has none.

        Sorted words are several times quicker.
        """
        letters, invalid, sequence_of = self.tiles
        nearest = np.full((len(words), len(self.sequences)), INVALID, np.uint8)
        levels = np.empty((self.width + 1, invalid.shape[1] * LANES), np.uint8)
        fill_nearest(letters, invalid, sequence_of, words, prefix_lengths(words), levels, nearest)
        return nearest

    def find_within(self, word: Words, limits: NDArray[np.uint8], only_first: bool) -> NDArray[np.int64]:
        """Rows of sequence, start, strand and distance, for windows within each sequence's limit of the word."""
        found = np.empty((len(limits) if only_first else len(self.starts), 4), np.int64)
        reverse = 3 - word[::-1] if self.both_strands else word
        offsets = self.sequences.offsets
        return found[: find_close_windows(self.codes, self.invalid, offsets, word, reverse, limits, only_first, found)]
