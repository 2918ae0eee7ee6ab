"""How a set came to be."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Step:
    """One thing that was done to make a set, such as reading peaks or trimming them."""

    action: str  # "file", "peaks", "genes", "top", "trim" and so on
    text: str  # a sentence for a paper's methods
    values: dict[str, Any] = field(default_factory=dict)  # the files and options that it took


def find_last_value(history: Sequence[Step], option: str) -> Any:
    """From the last step that took the option, such as "genome"."""
    return next((step.values[option] for step in reversed(history) if option in step.values), None)
