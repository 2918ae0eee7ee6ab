"""What a form needs to know about a set, without its sequences."""

from dataclasses import dataclass

from motiftui.model.alphabet import Alphabet


@dataclass(frozen=True)
class Shape:
    alphabet: Alphabet
    count: int
    total_length: int
    shortest: int
    longest: int
    letter_counts: tuple[int, ...]  # of known letters, in the alphabet's order
    why_unscored: str = ""  # of a table, why none of its columns was kept as scores

    @property
    def mean_length(self) -> float:
        return self.total_length / self.count
