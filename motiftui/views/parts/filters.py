"""Showing why a row passed a filter."""

from collections.abc import Sequence

from rich.text import Text

from motiftui.units import blank_controls
from motiftui.views.parts.text import Cell, Column

MATCHED = Column("Matched", max_width=44, min_width=22)

_HIGHLIGHT = "bold underline #ffd75f"
_LETTERS_BEFORE = 6


def explain_match(cells: Sequence[Cell], columns: Sequence[Column], widths: Sequence[int], words: Sequence[str]) -> str:
    """Where the words are that the row holds but does not show, such as "note: …for the paper"."""
    texts = [str(cell) for cell in cells]
    shown = " ".join(
        text if len(text) <= width else text[: width - 1] for text, width in zip(texts, widths, strict=False) if width
    )
    reasons = []
    for word in words:
        for column, text in zip(columns, texts, strict=False):
            if word not in shown.lower() and (place := text.lower().find(word)) >= 0:
                start = place - _LETTERS_BEFORE if place > _LETTERS_BEFORE + 1 else 0
                reasons.append(f"{column.title.lower()}: {'…' if start else ''}{blank_controls(text[start:][:40])}")
                shown += f" {reasons[-1]}"
    return "; ".join(reasons)


def highlight_words(line: Text, words: Sequence[str]) -> None:
    if words:
        line.highlight_words(words, _HIGHLIGHT, case_sensitive=False)
