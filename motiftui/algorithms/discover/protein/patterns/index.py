"""A set of sequences, prepared for counting patterns and for saying how often chance would give them.

The null is that the letters of each short tile of a sequence are in random order. So a stretch that is rich in a few
residues expects their patterns, as SLiMChance (Edwards et al. 2007) expects those of each protein's composition.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.protein.patterns import kernels
from motiftui.algorithms.discover.protein.patterns.pattern import ANY, MAX_POSITIONS, MEMBERS, Pattern, span
from motiftui.model.alphabet import PROTEIN
from motiftui.model.known_runs import known_runs
from motiftui.model.sequences import SequenceSet, ranges
from motiftui.scanning.masks import longest_windows

Integers = NDArray[np.int64]

_TILE = 18  # letters; tiles overlap by half
# Neighbouring residues always depend a little on each other, which a large enough set would show as motifs. So a
# pattern's expectation is raised by up to this share, in proportion to its support up to this many groups.
_SLACK, _FULL_SLACK_SUPPORT = 0.3, 100
_LETTER_CLASSES = np.append((1 << np.arange(ANY, dtype=np.uint64)) @ MEMBERS.astype(np.uint64), np.uint64(0))
_IS_SUBSET = ~(MEMBERS[:, None] & ~MEMBERS[None]).any(axis=2)


class Chances(NamedTuple):
    """Of each pattern, in groups; shape (patterns,)."""

    support: Integers
    expected: NDArray[np.float64]
    by_length: NDArray[np.float64]  # expected from the lengths alone, at the `frequencies` given


class PatternIndex:
    """The sequences must be in the order of their `groups`.

    With `columns`, they are aligned windows of one length, and a pattern's positions are those columns of a window.
    """

    def __init__(self, sequences: SequenceSet, frequencies: NDArray[np.float64], columns: range = range(0)) -> None:
        assert sequences.groups is not None
        self.sequences, self.columns, self.frequencies = sequences, columns, frequencies
        codes = sequences.codes
        self.groups = np.repeat(sequences.groups.astype(np.int32), sequences.lengths)
        if columns:
            self.room = np.zeros(len(codes), np.uint8)
            self.room[sequences.offsets[:-1]] = 255
            starts, lengths, self._runs, self._shares = _tile_windows(sequences)
        else:
            self.room = np.minimum(longest_windows(sequences), 255).astype(np.uint8)
            starts, lengths, self._runs, self._shares = _tile_runs(sequences)
        words = len(codes) // 64 + 1
        self._origins = _pack(self.room > 0, words)
        letter_bits = np.array([_pack(codes == letter, words + 4) for letter in range(PROTEIN.size)])
        self._bits = np.array([np.bitwise_or.reduce(letter_bits[members]) for members in MEMBERS])
        self._scratch = np.empty(words, np.uint64), np.empty(len(codes), np.int64)

        counts = np.zeros((PROTEIN.size + 1, len(starts)), np.uint8)
        kernels.count_tiles(codes, starts, lengths, counts)
        self._counts = np.array([counts[:-1][members].sum(axis=0, dtype=np.uint8) for members in MEMBERS])
        left = (lengths - counts[-1]).astype(np.float32) - np.arange(MAX_POSITIONS, dtype=np.float32)[:, None]
        self._inverses = 1 / np.maximum(left, 1)
        self._group_tiles = np.append(np.flatnonzero(np.diff(self.groups[starts], prepend=-1)), len(starts))
        self.group_count = len(self._group_tiles) - 1

    def count(self, patterns: list[Pattern]) -> Chances:
        sizes = np.array([len(pattern) for pattern in patterns])
        padded = np.array([pattern + ((0, ANY),) * (MAX_POSITIONS - len(pattern)) for pattern in patterns])
        columns, classes = padded[..., 0].copy(), padded[..., 1].copy()
        supports = np.empty(len(patterns), np.int64)
        matching = self._bits, self._origins, self.room, self.groups
        kernels.count_supports(*matching, columns, classes, sizes, *self._scratch, supports)

        spans = np.ones(len(patterns), np.int64) if self.columns else columns.max(axis=1) + 1
        plain = np.append(MEMBERS @ self.frequencies, 1)[classes].prod(axis=1)
        classes = np.sort(classes, axis=1)  # subsets first
        nested = np.pad(_IS_SUBSET, (0, 1))[classes[:, :, None], classes[:, None, :]]
        taken = np.triu(nested, 1).sum(axis=1)
        tiles = self._counts, self._inverses, self._runs, self._shares, self._group_tiles
        terms, expected = np.empty((2, len(self._runs)), np.float32), np.empty((len(patterns), 2))
        slacks = 1 + _SLACK * np.minimum(supports / _FULL_SLACK_SUPPORT, 1)
        kernels.expect_supports(
            *tiles, spans, classes, taken, sizes, plain, slacks, bool(self.columns), terms, expected
        )
        # A rare pattern's letters may meet in no tile, so the whole set's composition is a floor.
        return Chances(supports, expected.max(axis=1), expected[:, 1])

    def find(self, pattern: Pattern) -> Integers:
        """The places of column 0 in the pattern's matches, as indices of `codes`."""
        columns, classes = np.array(pattern, np.int64).reshape(-1, 2).T.copy()
        count = kernels.find_matches(self._bits, self._origins, columns, classes, *self._scratch)
        places = self._scratch[1][:count]
        return places[self.room[places] >= (span(pattern) if pattern else 0)]

    def count_extensions(self, pattern: Pattern, columns: range) -> Integers:
        """The support that the pattern would have with each class at each column; shape (columns, classes)."""
        supports = np.zeros((len(columns), ANY), np.int64)
        places = self.find(pattern)
        kernels.count_extensions(self.sequences.codes, self.groups, places, columns.start, _LETTER_CLASSES, supports)
        return supports

    def count_words(self, columns: tuple[int, ...]) -> NDArray[np.int32]:
        """How often each word is read at these columns; shape (letters,) * columns."""
        counts = np.zeros(PROTEIN.size ** len(columns), np.int32)
        kernels.count_spaced_words(self.sequences.codes, self.room, np.array(columns), PROTEIN.size, counts)
        return counts.reshape([PROTEIN.size] * len(columns))


def _pack(flags: NDArray[np.bool_], words: int) -> NDArray[np.uint64]:
    packed = np.packbits(flags, bitorder="little")
    return np.pad(packed, (0, 8 * words - len(packed))).view("<u8")


def _tile_windows(windows: SequenceSet) -> tuple[Integers, Integers, NDArray[np.float32], NDArray[np.float32]]:
    """Each window is one tile, with one place."""
    ones = np.ones(len(windows), np.float32)
    return windows.offsets[:-1].copy(), windows.lengths, ones, ones


def _tile_runs(sequences: SequenceSet) -> tuple[Integers, Integers, NDArray[np.float32], NDArray[np.float32]]:
    """Each tile's start and length, the length of its run of known letters, and its share of that run."""
    run_starts, run_ends = known_runs(sequences)
    run_lengths = run_ends - run_starts
    spare = np.maximum(run_lengths - _TILE, 0)
    counts = np.where(run_lengths > 0, -(-spare // (_TILE // 2)) + 1, 0)
    runs = np.repeat(np.arange(len(counts)), counts)
    starts = run_starts[runs] + ranges(np.zeros_like(counts), counts) * spare[runs] // np.maximum(counts[runs] - 1, 1)
    lengths = np.minimum(run_lengths, _TILE)[runs]
    return starts, lengths, run_lengths[runs].astype(np.float32), (1 / counts[runs]).astype(np.float32)
