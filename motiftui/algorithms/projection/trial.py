"""One trial: project, refine the full buckets, and polish the best consensus."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.words.neighbours import shift_words, substitute_letters
from motiftui.algorithms.common.words.significance import Floats, WordScorer
from motiftui.algorithms.common.words.windows import Words, WordWindows, distinct_words
from motiftui.algorithms.projection.kernels import count_buckets, hash_windows, run_em, tabu_search
from motiftui.algorithms.projection.plan import MAX_BUCKETS, SAMPLE_SEQUENCES, SAMPLE_WINDOWS, Plan

_LARGEST_TABLE = 4096  # of one piece's odds, so that the tables stay in the fastest cache
_HASH_BITS = 24
_MAX_SHIFT = 3
_WINDOWS_PER_CALL = 10_000_000  # between two progress reports


class WindowColumns:
    """Windows as the kernels take them: one row of letters for each position, and no empty sequence."""

    def __init__(self, windows: WordWindows) -> None:
        self.columns = np.ascontiguousarray(windows.words.T)
        self.bounds = np.unique(windows.offsets)
        self.letters = windows.sequences.alphabet.size


class Refiner:
    def __init__(self, layout: WindowColumns, background: Floats, mismatches: int, iterations: int) -> None:
        self.layout, self.mismatches, self.iterations = layout, mismatches, iterations
        self._background = background.astype(np.float32)
        width, total = layout.columns.shape
        longest = math.floor(math.log(_LARGEST_TABLE, layout.letters) + 1e-9)
        parts = np.array_split(layout.columns, 3 * math.ceil(width / (3 * longest)))
        self._cuts = np.cumsum([0, *map(len, parts)])
        self._pieces = np.zeros((len(parts), total), np.uint16)
        for piece, part in zip(self._pieces, parts, strict=True):
            for column in part[::-1]:
                piece *= layout.letters
                piece += column
        self._planes = np.zeros((total, layout.letters), np.uint32)
        for position, column in enumerate(layout.columns):
            self._planes[np.arange(total), column] |= np.uint32(1 << position)

    def refine(self, profiles: NDArray[np.float32]) -> NDArray[np.float32]:
        """The expected letter counts after EM from each profile of counts."""
        layout, profiles = self.layout, profiles.copy()
        run_em(layout.columns, layout.bounds, self._pieces, self._cuts, self._background, self.iterations, profiles)
        return profiles

    def improve_words(self, words: Words) -> Words:
        words = words.astype(np.uint8)
        tabu_search(self.layout.columns, self._planes, self.layout.bounds, self.mismatches, words)
        return words


class Trials:
    """Safe to share among threads. Each trial depends only on the seed and its number."""

    def __init__(
        self, scorer: WordScorer, plan: Plan, iterations: int, seed: int, report_progress: Callable[[], None]
    ) -> None:
        self._scorer, self._plan, self._seed, self._report_progress = scorer, plan, seed, report_progress
        windows = scorer.windows
        self._layout = WindowColumns(windows)
        sample = _sample_sequences(windows, seed)
        layout = self._layout if sample is windows else WindowColumns(sample)
        background = windows.sequences.frequencies(windows.both_strands)
        self._refiner = Refiner(layout, background, plan.mismatches, iterations)
        self._step = max(1, _WINDOWS_PER_CALL // layout.columns.shape[1])

    def __call__(self, number: int) -> tuple[Words, Floats]:
        """The consensus words that the trial finds, with their log10 E-values, best first."""
        rng = np.random.default_rng([self._seed, number])
        positions = rng.choice(self._plan.width, self._plan.size, replace=False)
        profiles = bucket_profiles(self._layout, positions, self._plan.threshold, rng)
        words = np.empty(profiles.shape[:2], np.uint8)
        for start in range(0, len(words), self._step):
            part = slice(start, start + self._step)
            words[part] = self._refiner.improve_words(self._refiner.refine(profiles[part]).argmax(axis=2))
            self._report_progress()
        words, evalues = self._rank(words)
        if len(words):
            words[0], evalues[0] = self.polish(words[0], evalues[0], substitutions=False)
        return words, evalues

    def polish(self, word: Words, evalue: float, *, substitutions: bool) -> tuple[Words, float]:
        """Improve a word by shifts, which EM seldom makes, and optionally by single changes of letter."""
        while True:
            (shifted,) = shift_words(word[None], self._layout.letters, _MAX_SHIFT)
            neighbours = [self._refiner.improve_words(shifted)]
            if substitutions:
                neighbours += [shifted, substitute_letters(word[None], self._layout.letters)[0]]
            words, evalues = self._rank(np.concatenate(neighbours))
            self._report_progress()
            if evalues[0] >= evalue - 1e-9:
                return word, evalue
            word, evalue = words[0], evalues[0]

    def _rank(self, words: Words) -> tuple[Words, Floats]:
        words = distinct_words(words, self._scorer.windows.both_strands)
        evalues = self._scorer.log10_evalues(words)
        order = np.argsort(evalues, kind="stable")
        return words[order], evalues[order]


def bucket_profiles(
    layout: WindowColumns, positions: NDArray[np.int64], threshold: int, rng: np.random.Generator
) -> NDArray[np.float32]:
    """The letter counts of each bucket that holds windows of at least `threshold` sequences, fullest first."""
    bits = math.ceil(len(positions) * math.log2(layout.letters))
    if bits <= _HASH_BITS:
        factors = (layout.letters ** np.arange(len(positions))).astype(np.uint32)
    else:  # too many buckets to list: a few then share a place, which adds a little noise
        factors = rng.integers(2**32, size=len(positions), dtype=np.uint32)
    width, total = layout.columns.shape
    keys, counts = np.zeros(total, np.uint32), np.zeros(1 << min(bits, _HASH_BITS), np.int32)
    hash_windows(layout.columns, layout.bounds, positions, factors, keys, counts)
    full = rng.permutation(np.flatnonzero(counts >= threshold))
    full = full[np.argsort(-counts[full], kind="stable")[:MAX_BUCKETS]]
    slots = np.full(len(counts), -1, np.int16)
    slots[full] = np.arange(len(full))
    profiles = np.zeros((len(full), width, layout.letters), np.float32)
    count_buckets(layout.columns, keys, slots, profiles)
    return profiles


def _sample_sequences(windows: WordWindows, seed: int) -> WordWindows:
    order = np.random.default_rng(seed).permutation(np.flatnonzero(windows.counts))
    count = max(SAMPLE_SEQUENCES, int(np.searchsorted(np.cumsum(windows.counts[order]), SAMPLE_WINDOWS)))
    if count >= len(order):
        return windows
    return WordWindows(windows.sequences.subset(order[:count]), windows.width, windows.both_strands)
