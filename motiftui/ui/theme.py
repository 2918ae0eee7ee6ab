"""The app's colours, and what it may send to the terminal."""

import re
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from motiftui.views.parts.terminal import to_ascii
from motiftui.views.parts.text import ACCENT, BAD, GOOD, QUIET, WARNING

# Both are among the 256 colours, which is all that most terminals at the end of an SSH line are known to have.
_SELECTION, _PANEL = "#005f87", "#262626"
SELECTED = f"#ffffff on {_SELECTION}"  # the letters' own colours do not read on it

THEME = Theme(
    "motiftui",
    primary=ACCENT,
    accent=ACCENT,
    foreground="#e2e6ea",
    background="#0e1116",
    surface="#0e1116",
    panel=_PANEL,
    success=GOOD,
    warning=WARNING,
    error=BAD,
    variables={"quiet": QUIET, "selected": _SELECTION},
)

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


class TerminalFilter(LineFilter):
    """The last step before the screen, for all widgets: no control codes and, if asked, ASCII alone or no colour."""

    def __init__(self, ascii: bool, colour: bool) -> None:
        super().__init__()
        self._ascii, self._colour = ascii, colour

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        if not self._colour:
            segments = [Segment(text, style and _remove_colour(style)) for text, style, _ in segments]
        return [self._clean(segment) for segment in segments]

    def _clean(self, segment: Segment) -> Segment:
        if segment.text.isprintable() and (segment.text.isascii() or not self._ascii):
            return segment
        text = _CONTROL.sub("", segment.text)
        return Segment(to_ascii(text) if self._ascii else text, segment.style)


@lru_cache(maxsize=1024)
def _remove_colour(style: Style) -> Style:
    """The selection shows reversed, and secondary text dim."""
    selected = style.bgcolor is not None and style.bgcolor.get_truecolor().hex == _SELECTION
    quiet = style.color is not None and style.color.get_truecolor().hex == QUIET
    return style.without_color + Style(reverse=selected or None, dim=quiet or None)
