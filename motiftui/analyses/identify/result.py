"""Motifs with their matches in a database."""

from dataclasses import dataclass

from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.names.matches import Match, Naming


@dataclass(frozen=True, eq=False)
class QueryMatches:
    query: LabelledMotif
    matches: list[Match]  # best first
    naming: Naming | None = None


@dataclass(frozen=True, eq=False)
class Result:
    queries: list[QueryMatches]
