"""The windows of a set, laid out for the word methods. Words are rows of codes."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from motiftui.algorithms.common.words.distance_kernels import BARRED, close_windows, nearest_distances, shared_prefixes
from motiftui.kernels.simd.lanes import LANES
from motiftui.model.sequences import SequenceSet, complement, offsets_of
from motiftui.scanning.masks import valid_windows

Words = NDArray[np.uint8]

_TILE_ROWS = 128  # a few levels of a tile then stay in the first cache


def reverse_words(words: Words) -> Words:
    """Reverse complements."""
    return np.ascontiguousarray(3 - words[:, ::-1])


def is_canonical(words: Words) -> NDArray[np.bool_]:
    """Whether each word sorts no later than its reverse complement: true for one of each pair."""
    reverse = reverse_words(words)
    rows, first = np.arange(len(words)), (words != reverse).argmax(axis=1)
    return words[rows, first] <= reverse[rows, first]


def distinct_words(words: Words, both_strands: bool) -> Words:
    """Sorted, without repeats; on both strands a word and its reverse complement are one."""
    if both_strands:
        words = np.where(is_canonical(words)[:, None], words, reverse_words(words))
    width = words.shape[1]
    return np.unique(np.ascontiguousarray(words).view(f"S{width}")).view(np.uint8).reshape(-1, width)


def prefix_lengths(words: Words) -> NDArray[np.int64]:
    shared = np.empty(len(words), np.int64)
    shared_prefixes(words, shared)
    return shared


class WordWindows:
    """Every window of one width (at most 127) that covers no unknown letter. Safe to share among threads."""

    def __init__(self, sequences: SequenceSet, width: int, both_strands: bool) -> None:
        self.sequences, self.width, self.both_strands = sequences, width, both_strands
        unknown = np.full(LANES + width, sequences.alphabet.unknown, np.uint8)
        self.codes = np.concatenate([sequences.codes, unknown])
        self.barred = ~np.pad(valid_windows(sequences, width), (0, LANES + 1)) * np.uint8(BARRED)
        self.starts = np.flatnonzero(self.barred == 0)
        self._counts = np.diff(np.searchsorted(self.starts, sequences.offsets))

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """The windows in each sequence, on the strands searched."""
        return self._counts * (2 if self.both_strands else 1)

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
        """Pieces of the sequences side by side: letters and bars by tile, row and lane, and each lane's sequence."""
        spans = np.maximum(self.sequences.lengths - self.width + 1, 0) * (self._counts > 0)
        rows = min(range(_TILE_ROWS, 0, -4), key=lambda rows: self._tile_cost(spans, rows))
        pieces = -(-spans // rows)
        owners = np.repeat(np.arange(len(spans)), pieces)
        skipped = (np.arange(len(owners)) - offsets_of(pieces)[owners]) * rows
        starts = self.sequences.offsets[owners] + skipped
        letters = sliding_window_view(np.pad(self.codes, (0, rows)), rows + self.width - 1)[starts]
        barred = sliding_window_view(np.pad(self.barred, (0, rows)), rows)[starts]
        barred[np.arange(rows) >= (spans[owners] - skipped)[:, None]] = BARRED
        if self.both_strands:
            letters = np.concatenate([letters, complement(letters[:, ::-1])])
            barred, owners = np.concatenate([barred, barred[:, ::-1]]), np.tile(owners, 2)
        lanes = np.resize(np.arange(len(owners)), (-(-len(owners) // LANES), LANES))  # repeats fill the last tile
        return letters[lanes].transpose(0, 2, 1).copy(), barred[lanes].transpose(0, 2, 1).copy(), owners[lanes]

    def _tile_cost(self, spans: NDArray[np.int64], rows: int) -> int:
        lanes = int((-(-spans // rows)).sum()) * (2 if self.both_strands else 1)
        return -(-lanes // LANES) * (rows + LANES)

    def nearest(self, words: Words) -> NDArray[np.uint8]:
        """For each word and sequence the distance of the nearest window, or BARRED if the sequence has none.

        Sorted words are several times quicker.
        """
        letters, barred, owners = self.tiles
        nearest = np.full((len(words), len(self.sequences)), BARRED, np.uint8)
        levels = np.empty((self.width + 1, barred.shape[1] * LANES), np.uint8)
        nearest_distances(letters, barred, owners, words, prefix_lengths(words), levels, nearest)
        return nearest

    def close_to(self, word: Words, limits: NDArray[np.uint8], only_first: bool) -> NDArray[np.int64]:
        """Rows of sequence, start, strand and distance, for windows within each sequence's limit of the word."""
        found = np.empty((len(limits) if only_first else len(self.starts), 4), np.int64)
        reverse = 3 - word[::-1] if self.both_strands else word
        offsets = self.sequences.offsets
        return found[: close_windows(self.codes, self.barred, offsets, word, reverse, limits, only_first, found)]
