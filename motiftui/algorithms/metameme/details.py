"""The figures that Meta-MEME reports. Projects hold them under these keys, so the keys must not change."""

from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class RankedSequence:
    """One sequence and its Viterbi path."""

    name: str
    bits: float
    diagram: str  # gaps and motifs, such as 12-[1]-40-[-2]-8

    def to_json(self) -> dict[str, Any]:
        return {
            "sequence": self.name,
            "bits": self.bits,
            "diagram": self.diagram,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            name=stored["sequence"],
            bits=stored["bits"],
            diagram=stored["diagram"],
        )


@dataclass(frozen=True)
class SearchDetails:
    """Of the whole search."""

    model: str  # motifs and mean spacers, such as [1]-40-[-2]
    best_shuffle_bits: float
    above_every_shuffle: int
    ranking: list[RankedSequence]  # best first

    def to_json(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "best shuffle's bits": self.best_shuffle_bits,
            "sequences above every shuffle": self.above_every_shuffle,
            "ranking": [row.to_json() for row in self.ranking],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            model=stored["model"],
            best_shuffle_bits=stored["best shuffle's bits"],
            above_every_shuffle=stored["sequences above every shuffle"],
            ranking=[RankedSequence.from_json(row) for row in stored["ranking"]],
        )
