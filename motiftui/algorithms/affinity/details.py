"""The figures that affinity reports, besides its `Account`."""

from dataclasses import dataclass
from typing import Annotated

from motiftui.algorithms.common.details import Details, Key


@dataclass(frozen=True)
class MotifDetails(Details):
    effect: Annotated[float, Key("effect")]  # by which a site changes the prediction


@dataclass(frozen=True)
class SearchDetails(Details):
    learned_from: Annotated[str, Key("learned from")]
