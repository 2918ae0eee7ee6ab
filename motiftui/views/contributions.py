"""A sequence as a logo of its letters' contributions, over a map of the effect of every change."""

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from motiftui.analyses.predict.result import measure_contributions
from motiftui.logos.terminal import colour_letters
from motiftui.model.alphabet import Alphabet
from motiftui.units import format_tick
from motiftui.views.parts.text import BAD, GOOD, QUIET, Canvas, wrap_text

_ROWS = 6
_MOST_LETTERS = 1000
_TICK = 10
_FALLS, _RISES = " .-=", " .+#"


def render_contributions(
    codes: NDArray[np.uint8],
    changes: NDArray[np.float32],
    alphabet: Alphabet,
    canvas: Canvas,
    with_changes: bool,
    whole: bool = True,
) -> list[Text]:
    """Letters are piled above the sequence where they raise its score, and below it where they lower it.

    Of a long sequence, the stretch around its most important letter is drawn; unless `whole`, only as much as fits.
    """
    values = measure_contributions(changes)
    if not values.any():
        return [Text("No single change alters its score.", QUIET)]
    step = np.abs(values).max() / _ROWS
    heights = np.round(values / step).astype(int)
    levels = np.clip(np.abs(changes) / np.abs(changes).max() * 4.5, 0, 3).astype(int)
    gutter = max(len(format_tick(step * height)) for height in range(heights.min(), heights.max() + 1))
    per_band = max((canvas.width - gutter - 2) // _TICK, 1) * _TICK
    letters = codes.tobytes().translate(alphabet.decoding()).decode()
    most = _MOST_LETTERS if whole else per_band * max(canvas.height // (_ROWS + 3), 1)
    last_start = -(-max(len(codes) - most, 0) // _TICK) * _TICK
    start = min(max(int(np.abs(values).argmax()) - most // 2, 0) // _TICK * _TICK, last_start)
    lines = []

    def add_line(label: str, *cells: Text | tuple[str, str]) -> None:
        lines.append(Text.assemble((f"{label:>{gutter}} {'┤' if label else '│'}", QUIET), *cells))

    for first in range(start, min(len(codes), start + most), per_band):
        band = slice(first, first + per_band)
        top, bottom = max(heights[band].max(), 0), min(heights[band].min(), 0)
        for row in range(top, bottom - 1, -1):
            if row:
                reaches = heights[band] * np.sign(row) >= abs(row)
                piled = "".join(np.where(reaches, list(letters[band]), " "))
                add_line(format_tick(step * row) if row in (top, bottom) else "", colour_letters(piled, alphabet))
            else:
                add_line("0", (letters[band].lower(), QUIET))
        for code, letter in enumerate(alphabet.letters if with_changes else ""):
            cells = zip(levels[band, code], changes[band, code], strict=True)
            add_line(letter, *((_RISES[level], GOOD) if each > 0 else (_FALLS[level], BAD) for level, each in cells))
        ticks = "".join(f"{end:>{_TICK}}" for end in range(first + _TICK, first + len(letters[band]) + 1, _TICK))
        lines.append(Text(" " * (gutter + 2) + ticks, QUIET))
    if with_changes:
        key = "Mutating to the row's letter lowers the score (-, or = if strongly) or raises it (+, or # if strongly)."
        lines += wrap_text(key, canvas.width, QUIET)
    return lines
