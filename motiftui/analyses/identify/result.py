"""Motifs with their matches in a database."""

from dataclasses import dataclass

from motiftui.model.labelled import LabelledMotif
from motiftui.model.matches import Match


@dataclass(frozen=True, eq=False)
class QueryMatches:
    query: LabelledMotif
    matches: list[Match]  # best first


@dataclass(frozen=True, eq=False)
class Result:
    queries: list[QueryMatches]
