"""Sequences as they were imported, with what the engine does not need: case, descriptions and coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import Alphabet
from motiftui.model.sequences import SequenceSet, SetKind
from motiftui.model.sets.history import Step


class Origin(NamedTuple):
    """Where a record was cut from a genome. On strand -1 the record is the interval's reverse complement."""

    chromosome: str
    start: int  # of the interval, 0-based
    strand: int = 1


def genome_starts(origins: Sequence[Origin]) -> NDArray[np.int64]:
    """On one axis, with the chromosomes far apart and in order of name."""
    bases = {name: rank << 40 for rank, name in enumerate(sorted({origin.chromosome for origin in origins}))}
    return np.array([bases[origin.chromosome] + origin.start for origin in origins], np.int64)


@dataclass(frozen=True, eq=False)
class Records:
    alphabet: Alphabet
    names: list[str]  # distinct, with no white space
    descriptions: list[str]
    letters: list[bytes]  # ASCII, in the file's case, without gaps
    aligned: list[str] | None = None  # the rows with their "-" gaps, where the input had any
    origins: list[Origin] | None = None
    notes: list[str] = field(default_factory=list)  # what reading changed or left out
    scores: NDArray[np.float64] | None = None  # higher is better; NaN where the input had no value
    score_name: str = ""
    why_unscored: str = ""  # for a table, why none of its columns was kept
    kind: SetKind = "sequences"
    groups: NDArray[np.int32] | None = None  # as in SequenceSet
    default_control: "Records | None" = None
    history: tuple[Step, ...] = ()

    def __len__(self) -> int:
        return len(self.names)

    def encoded(self) -> SequenceSet:
        return replace(
            SequenceSet.from_letters(self.letters, self.alphabet, self.names, self.aligned),
            groups=self.groups,
            scores=self.scores,
            kind=self.kind,
            default_control=self.default_control.encoded() if self.default_control else None,
        )

    def subset(self, indices: Sequence[int]) -> "Records":
        chosen = list(indices)
        return replace(
            self,
            names=[self.names[index] for index in chosen],
            descriptions=[self.descriptions[index] for index in chosen],
            letters=[self.letters[index] for index in chosen],
            aligned=self.aligned and [self.aligned[index] for index in chosen],
            origins=self.origins and [self.origins[index] for index in chosen],
            scores=None if self.scores is None else self.scores[chosen],
            groups=None if self.groups is None else self.groups[chosen],
        )

    def with_scores(self, name: str, scores: NDArray[np.float64]) -> "Records":
        if np.isnan(scores).all():
            return self.without_scores(f"{name} has no value for any of these sequences")
        return replace(self, scores=scores, score_name=name)

    def without_scores(self, reason: str) -> "Records":
        return replace(self, scores=None, score_name="", why_unscored=reason)

    def after(self, step: Step, *notes: str) -> "Records":
        """With one more step in its history."""
        return replace(self, history=(*self.history, step), notes=[*self.notes, *notes])
