"""The figures that Meta-MEME reports."""

from dataclasses import dataclass
from typing import Annotated, Any

from motiftui.algorithms.common.details import Details, Key


@dataclass(frozen=True)
class RankedSequence(Details):
    """One sequence and its Viterbi path."""

    name: Annotated[str, Key("sequence")]
    bits: Annotated[float, Key("bits")]
    diagram: Annotated[str, Key("diagram")]  # gaps and motifs, such as 12-[1]-40-[-2]-8


def _write_ranking(ranking: list[RankedSequence]) -> list[dict[str, Any]]:
    return [row.to_json() for row in ranking]


def _read_ranking(stored: list[dict[str, Any]]) -> list[RankedSequence]:
    return [RankedSequence.from_json(row) for row in stored]


@dataclass(frozen=True)
class SearchDetails(Details):
    """Of the whole search."""

    model: Annotated[str, Key("model")]  # motifs and mean spacers, such as [1]-40-[-2]
    best_shuffle_bits: Annotated[float, Key("best shuffle's bits")]
    above_every_shuffle: Annotated[int, Key("sequences above every shuffle")]
    ranking: Annotated[list[RankedSequence], Key("ranking", _write_ranking, _read_ranking)]  # best first
