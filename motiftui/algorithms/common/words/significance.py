"""From words to motifs: their significance and their sites."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.common.words.chance_kernels import (
    count_clumps,
    count_distances,
    fill_ball_probabilities,
    fill_least_pvalues,
)
from motiftui.algorithms.common.words.distance_kernels import INVALID
from motiftui.algorithms.common.words.windows import Words, WordWindows, can_overlap, prefix_lengths, reverse_words
from motiftui.model.matrices import to_probabilities
from motiftui.model.motif import Motif, Rule
from motiftui.model.sites import SITE, site_codes
from motiftui.runtime.context import Context
from motiftui.stats.chance import log10_words

Floats = NDArray[np.float64]

_BATCH_WORDS = 4096
_BATCH_CELLS = 1 << 27  # words x letters of the set measured at once: a few hundredths of a second


class WordScorer:
    """Measures words of one width against a set. Safe to share among threads.

    A word's p-value is the least, over e up to `mismatches`, of the chance that so many sequences (or, with
    `occurrences`, windows) lie within e of it, under a Markov background fitted to the set, with its biased tracts.
    Its E-value multiplies that by the number of words and of values of e. Related sequences count once, and so does a
    run of overlapping occurrences of a word that `can_overlap` itself.
    """

    def __init__(self, windows: WordWindows, mismatches: int, *, occurrences: bool = False) -> None:
        self.windows, self.mismatches, self.occurrences = windows, mismatches, occurrences
        counted = windows.counted
        background = counted.background
        self.contexts = background.word_probabilities(background.order)  # shape (contexts,)
        self.transitions = background.transitions[-1]  # shape (contexts, letters)
        positions = int(counted.counts.sum()) // windows.strand_count
        self.trials = max(positions if occurrences else int(np.count_nonzero(counted.counts)), 1)
        self.windows_per_trial = positions / self.trials
        words = log10_words(windows.width, windows.sequences.alphabet.size, windows.both_strands)
        self.log10_tests = words + math.log10(mismatches + 1)

    def log10_evalues(self, words: Words) -> Floats:
        """Shape (words,), for words of shape (words, width). Sorted words are several times quicker."""
        parts = [
            self.evalues_from_tallies(batch, self._tally(batch), self.ball_probabilities(batch))
            for batch in self.split_batches(words)
        ]
        return np.concatenate([np.empty(0), *parts])

    def split_batches(self, words: Words) -> Iterator[Words]:
        step = max(1, min(_BATCH_WORDS, _BATCH_CELLS // len(self.windows.codes)))
        return (np.ascontiguousarray(words[start : start + step]) for start in range(0, len(words), step))

    def motifs(
        self,
        words: Words,
        keep: Literal["best", "all"] = "best",
        max_sites: float = math.inf,
        context: Context | None = None,
    ) -> list[Motif]:
        """In the order given, ending early once they hold `max_sites` sites. A context gets progress reports."""
        motifs: list[Motif] = []
        background = self.windows.sequences.frequencies(self.windows.both_strands)
        for batch in self.split_batches(words):
            nearest, within = self.windows.nearest(batch), self.ball_probabilities(batch)
            evalues = self.evalues_from_tallies(batch, self._tally(batch, nearest), within)
            limits = np.where(nearest > self.mismatches, INVALID, nearest if keep == "best" else self.mismatches)
            for word, limit, pvalues, evalue in zip(batch, limits, np.log10(within), evalues.tolist(), strict=True):
                motif = self._build_motif(word, limit.astype(np.uint8), keep, pvalues, evalue, background)
                max_sites -= len(motif.sites)
                if max_sites < 0 and motifs:
                    return motifs
                motifs.append(motif)
                if context:
                    context.report.progress(1.0, "listing sites")
        return motifs

    def _build_motif(
        self, word: Words, limits: Words, keep: Literal["best", "all"], pvalues: Floats, evalue: float,
        background: Floats,
    ) -> Motif:  # fmt: skip
        sequences, width = self.windows.sequences, self.windows.width
        alphabet = sequences.alphabet
        sequence_of, starts, strands, distances = self.windows.find_within(word, limits, keep == "best").T
        if strands.sum() < 0:  # of a word and its reverse complement, name the one that the given strand holds more
            word = 3 - word[::-1]
            sequence_of, starts, strands, distances = self.windows.find_within(word, limits, keep == "best").T
        sites = np.empty(len(sequence_of), SITE)
        sites["sequence"], sites["start"], sites["end"], sites["strand"] = sequence_of, starts, starts + width, strands
        sites["log10_pvalue"] = pvalues[distances]
        rows = site_codes(sequences, sites, width) if len(sites) else word[None]
        return Motif(
            word.tobytes().translate(alphabet.decoding()).decode(),
            alphabet,
            to_probabilities(count_letters(rows, alphabet.size)),
            background,
            sites,
            evalue,
            Rule("word", self.mismatches, keep, self.windows.both_strands),
            details={
                "sequences with a site": int(np.count_nonzero(limits < INVALID)),
                "total distance": int(distances.sum()),
                "greatest distance": int(distances.max(initial=0)),
            },
        )

    def _tally(self, words: Words, nearest: NDArray[np.uint8] | None = None) -> NDArray[np.int64]:
        """`nearest`, if given, is that of the words in all the sequences."""
        counted, tallies = self.windows.counted, np.zeros((len(words), self.mismatches + 1), np.int64)
        if not self.occurrences:
            count_distances(
                nearest if nearest is not None and counted is self.windows else counted.nearest(words), tallies
            )
            return tallies
        limits = np.full(len(counted.sequences), self.mismatches, np.uint8)
        for word, tally, overlaps in zip(
            words, tallies, can_overlap(words, self.mismatches, counted.both_strands).tolist(), strict=True
        ):
            count_clumps(counted.find_within(word, limits, False), counted.width if overlaps else 0, tally)
        return tallies

    def ball_probabilities(self, words: Words) -> Floats:
        """The chance that a background window lies within e errors of each word; shape (words, mismatches + 1)."""
        within = np.empty((len(words), self.mismatches + 1))
        states = np.zeros((self.windows.width + 1, self.mismatches + 2, len(self.contexts)))
        states[0, 0] = self.contexts
        fill_ball_probabilities(words, prefix_lengths(words), self.transitions, states, within)
        return within

    def evalues_from_tallies(self, words: Words, tallies: NDArray[np.int64], within: Floats) -> Floats:
        """Log10 E-values, shape (words,), from `tallies[word, e]`, the trials at distance exactly e."""
        windows = np.full(len(words), self.windows_per_trial)
        if self.windows.both_strands:
            windows[(words != reverse_words(words)).any(axis=1)] *= 2  # a palindrome gains nothing from a second strand
        if tracts := self.windows.counted.tracts:
            width = words.shape[1]
            ratios = (
                tracts.log_ratios(words.ravel(), np.arange(len(words) + 1) * width).reshape(words.shape).sum(axis=1)
            )
            matching = 1 - np.arange(self.mismatches + 1) / width  # the share of the word that a window must repeat
            within = np.minimum(within * np.exp(np.maximum(ratios, 0)[:, None] * matching), 1.0)
        pvalues = np.empty(len(words))
        fill_least_pvalues(tallies, within, windows, self.trials, pvalues)
        return pvalues + self.log10_tests
