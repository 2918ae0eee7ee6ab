"""The search over consensus words.

A profile has three free numbers in each column of DNA, so in long sequences a chance alignment can have more
relative entropy than a subtle motif. A word with mismatches has far fewer, and stands out where its profile cannot.
"""

import math
from functools import cache, partial
from operator import itemgetter

import numpy as np

from motiftui.algorithms.anneal.kernels import BARRED, tabu_search
from motiftui.algorithms.anneal.spec import WORD_MIN_SEQUENCES, WORD_POSITIONS
from motiftui.algorithms.common.alignment.alignments import Alignment, PaddedSequences
from motiftui.algorithms.common.alignment.chain_kernels import Floats, Integers
from motiftui.algorithms.common.alignment.search import Candidate, SearchTask, Word
from motiftui.algorithms.common.words.neighbours import extend_words, shift_words, substitute_letters
from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.windows import Words, WordWindows, distinct_words
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.masks import valid_windows
from motiftui.stats.comparison.accuracy import match_sites

_MAX_WIDTH = 40
_MAX_MEAN_LENGTH = 50_000  # in longer sequences too few of the seeds that there is time for lie on a site
_STARTING_WIDTH = 15  # where to start, given a range
_MAX_SEQUENCES = 100  # so that products over sequences stay within a float
_MATCH_PROBABILITY = 0.8  # the share of a site's letters that the model expects to match the word
_WINDOWS_COMPARED = 300_000_000  # seeds times windows, at an effort of 1
_MAX_SEEDS = 15_000
_SEEDS_PER_ROUND, _CALLS_PER_ROUND, _EVALUATED_PER_ROUND = 1000, 16, 60

# As log10 E-values:
_SIGNIFICANT = -2  # a word must reach this
_CONCLUSIVE = -6  # a profile or word that reaches this ends the search
_MARGIN = 4  # by which a word must beat the profile
_MARGIN_IF_SAME = 9  # where both show one motif, as the profile's E-value is the more conservative

ScoredWord = tuple[float, Words]  # a word, after its log10 E-value


def find_significant_word(
    sequences: SequenceSet,
    both_strands: bool,
    background: Floats,
    widths: range,
    rng: np.random.Generator,
    context: Context,
) -> Candidate | None:
    """The word search on its own, at the default effort, over those of the widths that the sequences can hold."""
    padded = PaddedSequences(sequences, both_strands, background, rng)
    widths = range(widths.start, min(widths.stop, padded.max_width + 1))
    return _search_words(SearchTask(padded, widths, rng, context, "", 0, 1), effort=1)


def find_better_word(task: SearchTask, profile: Alignment, effort: float) -> Candidate | None:
    """A word that is clearly more significant than the best profile."""
    padded = task.padded
    profile_evalue = padded.log10_evalue(padded.prune(profile))  # as a word too may leave sequences out
    if profile_evalue < _CONCLUSIVE or not (found := _search_words(task, effort)):
        return None
    assert found.word is not None
    word_evalue = found.word.log10_evalue
    task.context.report.log(
        f"The best profile has a log10 E-value of {profile_evalue:.1f}; the best word, {word_evalue:.1f}."
    )
    same = match_sites(found.sites, padded.sites_of(profile))[0].mean() >= 0.5
    return found if word_evalue <= profile_evalue - (_MARGIN_IF_SAME if same else _MARGIN) else None


def _search_words(task: SearchTask, effort: float) -> Candidate | None:
    padded, widths = task.padded, range(task.widths.start, min(task.widths.stop, _MAX_WIDTH + 1))
    if not widths or padded.layout.spans.mean() > _MAX_MEAN_LENGTH:
        return None
    evalue, word = _best_word(task, WordEvaluator(padded, widths), effort)
    if evalue > _SIGNIFICANT:
        return None
    scorer = _scorer(padded.sequences, padded.both_strands, len(word))
    motif, distances = scorer.motifs(word[None])[0], scorer.windows.nearest(word[None])[0]
    greatest = int(distances[distances <= scorer.mismatches].max(initial=0))
    return Candidate(motif.sites, {"greatest distance": greatest}, Word(motif.consensus, evalue, greatest))


class WordEvaluator:
    """E-values of words, from how many sequences have a close match: slower than the tabu score, but sharper."""

    def __init__(self, padded: PaddedSequences, widths: range) -> None:
        self.padded, self.widths = padded, widths
        # Thousands of sequences would make a word significant for any small error in the background model.
        count = padded.sample_size(0, _MAX_SEQUENCES, widths.start)
        self._scorer = cache(partial(_scorer, padded.sequences.subset(padded.order[:count]), padded.both_strands))

    def best_of(self, words: Words) -> ScoredWord:
        words = distinct_words(words, self.padded.both_strands)
        evalues = self._scorer(words.shape[1]).log10_evalues(words)
        return float(evalues.min()), words[evalues.argmin()]

    def hill_climb(self, evalue: float, word: Words) -> ScoredWord:
        """Change, shift, trim or extend by one letter for as long as that helps."""
        while True:
            batches = (batch for batch in _neighbours(word, self.padded.letters) if batch.shape[1] in self.widths)
            best = min(map(self.best_of, batches), key=itemgetter(0))
            if best[0] >= evalue:
                return evalue, word
            evalue, word = best


def _scorer(sequences: SequenceSet, both_strands: bool, width: int) -> WordScorer:
    return WordScorer(WordWindows(sequences, width, both_strands), width // 2)


def _neighbours(word: Words, size: int) -> list[Words]:
    """Of the same width, shorter and longer."""
    words = word[None]
    return [
        np.hstack([substitute_letters(words, size), shift_words(words, size)])[0],
        np.stack([word[1:], word[:-1]]),
        np.hstack([extend_words(words, size, 1, 0), extend_words(words, size, 0, 1)])[0],
    ]


def _best_word(task: SearchTask, evaluator: WordEvaluator, effort: float) -> ScoredWord:
    """Climb from one window after another until a word is clearly significant."""
    padded, layout = task.padded, task.padded.layout
    width = min(max(_STARTING_WIDTH, evaluator.widths.start), evaluator.widths[-1])
    count = padded.sample_size(WORD_POSITIONS, WORD_MIN_SEQUENCES, width, _MAX_SEQUENCES)
    starts = layout.starts[: count + 1]
    valid = valid_windows(padded.as_sequence(layout.codes[: starts[-1] + width - 1]), width)[: starts[-1]]
    max_distances = np.where(valid, np.uint8(width), np.uint8(width + BARRED))
    odds = _MATCH_PROBABILITY / (1 - _MATCH_PROBABILITY) * (padded.letters - 1)
    normalisers = (1 + (odds - 1) * padded.background) ** int(padded.can_hold_site(width)[:count].sum())

    def climb(seeds: Integers) -> tuple[Words, Floats]:
        words, scores = layout.codes[seeds[:, None] + np.arange(width)], np.empty(len(seeds))
        buffers = words[0].copy(), max_distances.copy(), *np.empty((2, width, padded.letters))
        tabu_search(layout.codes, starts, max_distances, odds, normalisers, round(0.4 * width), words, scores, *buffers)
        task.report_progress()
        return words, scores

    budget = math.ceil(effort * min(_WINDOWS_COMPARED / starts[-1], _MAX_SEEDS))
    seeds = task.rng.permutation(padded.windows(width, count, budget, task.rng))
    best = math.inf, np.empty(0, np.uint8)
    for first in range(0, len(seeds), _SEEDS_PER_ROUND):
        batch = seeds[first : first + _SEEDS_PER_ROUND]
        parts = task.context.map(climb, np.array_split(batch, min(_CALLS_PER_ROUND, len(batch))))
        words, scores = (np.concatenate(column) for column in zip(*parts, strict=True))
        found = evaluator.hill_climb(
            *evaluator.best_of(words[np.argsort(-scores, kind="stable")[:_EVALUATED_PER_ROUND]])
        )
        best = min(best, found, key=itemgetter(0))
        task.done = (first + len(batch)) / len(seeds)
        if best[0] < _CONCLUSIVE:
            break
    return best
