"""A score for each sequence, and the letters that it rests on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import Alphabet


@dataclass(frozen=True, eq=False)
class Explanations:
    """Some sequences, end to end."""

    sequences: NDArray[np.int64]  # their indices in the set, in order
    offsets: NDArray[np.int64]
    codes: NDArray[np.uint8]
    changes: NDArray[np.float32]  # in the score, with each letter in each place; shape (places, letters)

    def take(self, sequence: int) -> tuple[NDArray[np.uint8], NDArray[np.float32]] | None:
        """The codes and changes of one sequence of the set, if it is here."""
        index = int(np.searchsorted(self.sequences, sequence))
        if index == len(self.sequences) or self.sequences[index] != sequence:
            return None
        places = slice(self.offsets[index], self.offsets[index + 1])
        return self.codes[places], self.changes[places]


@dataclass(frozen=True, eq=False)
class Result:
    model: str  # in words
    unit: str  # "bits", or empty for the scale of the scores that the model learned from
    alphabet: Alphabet
    names: list[str]
    scores: NDArray[np.float64]  # NaN for a sequence that cannot be scored
    measured: NDArray[np.float64] | None  # the set's own scores
    explanations: Explanations  # of every sequence if `explained`, else of the highest few
    explained: bool
    notes: list[str]

    @property
    def ranking(self) -> NDArray[np.int64]:
        return rank_scores(self.scores)

    @property
    def pearson(self) -> float | None:
        """Between the predicted and the measured scores, where there are both."""
        if self.measured is None:
            return None
        pairs = np.array([self.scores, self.measured])[:, np.isfinite(self.scores + self.measured)]
        return float(np.corrcoef(pairs)[0, 1]) if pairs.shape[1] > 2 and np.ptp(pairs, axis=1).all() else None


def rank_scores(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    """Indices, from the highest score to the unscored."""
    return np.argsort(-scores, kind="stable")


def measure_contributions(changes: NDArray[np.float32]) -> NDArray[np.float64]:
    """Of each letter: how far the score falls, on average, when another takes its place."""
    return 0.0 - changes.sum(axis=1, dtype=np.float64) / (changes.shape[1] - 1)
