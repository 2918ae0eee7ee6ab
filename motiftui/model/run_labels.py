"""What to call runs that stand side by side."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol


class Compared(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def algorithm(self) -> str: ...  # empty for a file of motifs
    @property
    def set_name(self) -> str: ...


def label_runs(runs: Sequence[Compared]) -> dict[int, str]:
    """By its name, or else by what sets it apart: its algorithm, its set, and only then its number."""
    one_set = len({run.set_name for run in runs if run.algorithm}) == 1
    one_algorithm = len({run.algorithm for run in runs if run.algorithm}) == 1
    labels = {}
    for run in runs:
        if one_set:
            labels[run.id] = run.name or run.algorithm
        else:
            labels[run.id] = run.name or (run.set_name if one_algorithm else f"{run.algorithm} on {run.set_name}")
    counts = Counter(labels.values())
    return {id: f"{label} (run {id})" if counts[label] > 1 else label for id, label in labels.items()}
