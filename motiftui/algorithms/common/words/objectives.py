"""Words judged by their distance to the nearest window of each sequence."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.words.neighbours import shift_words, substitute_letters
from motiftui.algorithms.common.words.ranking import BestWords, rank_words
from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.windows import Words, WordWindows, distinct_words
from motiftui.model.errors import ParameterError
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.units import format_count


class Objective:
    """The total or the greatest distance. Sequences without a window are left out. Safe to share among threads."""

    def __init__(
        self, sequences: SequenceSet, width: int, both_strands: bool, kind: Literal["total", "greatest"]
    ) -> None:
        self.windows, self.kind = WordWindows(sequences, width, both_strands), kind
        self.usable = np.flatnonzero(self.windows.counts)
        if not len(self.usable):
            raise ParameterError("width", f"no sequence has {width} known letters in a row")
        self._scorer = WordScorer(self.windows, width)

    @property
    def notes(self) -> list[str]:
        left_out, width = len(self.windows.sequences) - len(self.usable), self.windows.width
        if not left_out:
            return []
        return [f"Left out {format_count(left_out, 'sequence')} without {width} known letters in a row."]

    def costs(self, words: Words) -> NDArray[np.float64]:
        """The whole part is the objective; the fraction breaks ties by the other distance."""
        total, greatest = self._measure_distances(words)
        first, second = (total, greatest) if self.kind == "total" else (greatest, total)
        return first + second / (self.windows.width * len(self.usable) + 1)

    def select_best(self, found: Iterable[tuple[Words, float]], limit: int, context: Context, stage: str) -> BestWords:
        return rank_words(found, self._scorer, limit, context, stage, self.costs, np.floor)

    def improve(self, words: Words) -> Words:
        """The distinct local optima that these words reach by steepest descent over substitutions and shifts."""
        optima, both_strands, size = [words[:0]], self.windows.both_strands, self.windows.sequences.alphabet.size
        while len(words):
            options = np.hstack([substitute_letters(words, size), shift_words(words, size)])
            choices = self.costs(options.reshape(-1, words.shape[1])).reshape(len(words), -1).argmin(axis=1)
            optima.append(words[choices == 0])
            words = distinct_words(options[np.arange(len(words)), choices][choices > 0], both_strands)
        return distinct_words(np.concatenate(optima), both_strands)

    def motifs(self, words: Words, max_sites: float, context: Context) -> list[Motif]:
        """With a site in every sequence that has a window."""
        scorer = WordScorer(self.windows, int(self._measure_distances(words)[1].max()))
        return scorer.motifs(words, max_sites=max_sites, context=context)

    def _measure_distances(self, words: Words) -> NDArray[np.int64]:
        tables = (self.windows.nearest(batch)[:, self.usable] for batch in self._scorer.split_batches(words))
        parts = [np.stack([table.sum(axis=1, dtype=np.int64), table.max(axis=1)]) for table in tables]
        return np.concatenate([np.empty((2, 0), np.int64), *parts], axis=1)
