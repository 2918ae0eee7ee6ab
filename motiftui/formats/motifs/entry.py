"""What every motif parser yields, and the helpers that they share."""

import re
from dataclasses import dataclass, field

from motiftui.model.alphabet import Alphabet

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
    strands: int | None = None  # 1 or 2, where the file says how many it was found on
    alphabet: Alphabet | None = None  # where the file defines one; `letters` then has its case
    family: str = ""
    pattern: str = ""  # that its sites match, where the matrix is only a likeness


def content_lines(text: str) -> list[str]:
    """Without blank lines and comments, or the empty cells that a spreadsheet adds."""
    return [line for each in text.split("\n") if (line := each.strip().strip(",;").strip()) and line[0] != "#"]


def parse_numbers(text: str, line: str) -> list[float]:
    """Semicolons may part them; or commas, unless there are too few to tell from decimal commas."""
    cells = text.replace(";", " ").replace(", ", " ").split()
    if len(cells) == 1 and ";" not in text and text.count(",") >= 3:
        cells = text.strip(", ").split(",")
    try:
        return [float(cell) for cell in cells]
    except ValueError:
        advice = ", with a point for decimals and spaces between" if "," in text else ""
        raise ValueError(f"the line {line[:50]!r} should hold numbers{advice}") from None
