"""What every motif parser yields, and the helpers that they share."""

import re
from dataclasses import dataclass, field

NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
ROW_START = re.compile(r"[-+]?\.?\d")


@dataclass
class MotifEntry:
    """A motif as its file has it."""

    id: str
    name: str = ""
    letters: str = ""  # of the columns; where none are given, their number tells
    rows: list[list[float]] = field(default_factory=list)  # counts or probabilities, one row for each position
    background: dict[str, float] = field(default_factory=dict)
    width: str | None = None
    sites: str | None = None
    evalue: str | None = None
    probabilities: bool = False


def content_lines(text: str) -> list[str]:
    """Stripped, and without blank lines and comments."""
    return [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]


def parse_numbers(text: str, line: str) -> list[float]:
    try:
        return [float(word) for word in text.split()]
    except ValueError:
        advice = ", with a point for decimals and spaces between" if "," in text else ""
        raise ValueError(f"the line {line[:50]!r} should hold numbers{advice}") from None
