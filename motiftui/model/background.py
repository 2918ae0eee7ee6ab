"""What sequence looks like where there is no motif."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Background:
    """A Markov chain. `transitions[k]` has shape (letters ** k, letters): P(letter | the k letters before it)."""

    transitions: tuple[NDArray[np.float64], ...]

    @property
    def order(self) -> int:
        return len(self.transitions) - 1

    @property
    def frequencies(self) -> NDArray[np.float64]:
        """Of single letters; shape (letters,)."""
        return self.transitions[0][0]

    def word_probabilities(self, length: int) -> NDArray[np.float64]:
        """Of every word of at most `order + 1` letters, by the chain rule; shape (letters ** length,)."""
        probabilities = np.ones(1)
        for transitions in self.transitions[:length]:
            probabilities = (probabilities[:, None] * transitions).ravel()
        return probabilities
