"""What tables and text share: a window on more rows than could ever be drawn."""

from rich.segment import Segment
from rich.text import Text
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from motiftui.units import blank_controls
from motiftui.views.parts.text import ACCENT, QUIET, fit_cell


class Viewport(Widget, can_focus=True):
    """Subclasses give `row`, which is asked only for what is on screen. Only lines that change are drawn again."""

    MARGIN = 0  # blank cells on each side of the rows

    def __init__(self, id: str | None = None, titled: bool = True) -> None:
        super().__init__(id=id)
        self.top = 0
        self.left = 0
        self.area = Size(0, 0)  # left for the rows, inside the margins and under the title
        self._title_height = 1 if titled else 0
        self._caption = ""
        self._width = 0
        self._shown: list[Text] = []
        self._strips: dict[int, tuple[Text, object, Strip]] = {}  # a screen that is returned to asks for all again

    def row(self, y: int) -> Text:
        raise NotImplementedError

    def position(self) -> str:
        """Where the window is, if there is more than it shows."""
        raise NotImplementedError

    def fit(self) -> None:
        """Lay the rows out for a new size, and redraw."""
        raise NotImplementedError

    def action_move(self, rows: int) -> None:
        raise NotImplementedError

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(self.area.height - 2, 1))

    def on_resize(self) -> None:
        self._width, height = self.size
        area = Size(max(self._width - 2 * self.MARGIN, 0), max(height - self._title_height, 0))
        if area != self.area:
            self.area = area
            self.fit()

    def on_focus(self) -> None:
        self.call_later(self.redraw)

    def on_blur(self) -> None:
        self.call_later(self.redraw)

    def set_caption(self, caption: str) -> None:
        if caption != self._caption:
            self._caption = caption
            self.redraw()

    def redraw(self) -> None:
        rows = [self.row(y) for y in range(self.area.height)]
        before, self._shown = self._shown, [self._render_title(), *rows] if self._title_height else rows
        changed = [y for y, line in enumerate(self._shown) if y >= len(before) or not _look_alike(line, before[y])]
        if changed:
            self.refresh(*(Region(0, y, self._width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        line = self._shown[y] if y < len(self._shown) else Text()
        left = 0 if y < self._title_height else self.left
        style = self.visual_style.rich_style
        drawn, frame, strip = self._strips.get(y, (None, None, None))
        if strip is None or drawn is not line or frame != (left, self._width, style):
            indented = Text.assemble("" if y < self._title_height else " " * self.MARGIN, line)
            segments = Segment.apply_style(indented.render(self.app.console), style)
            strip = Strip(segments).crop_extend(left, left + self._width, style)
            self._strips[y] = line, (left, self._width, style), strip
        return strip

    def _render_title(self) -> Text:
        """A heavier rule shows the focus where there is no colour."""
        width, position = self._width, self.position()
        rule, colour, weight = ("━", ACCENT, "bold") if self.has_focus else ("─", QUIET, QUIET)
        end = Text.assemble((f" {position} " if position else "", QUIET), (rule, colour))
        caption = fit_cell(
            self._caption, min(Text(blank_controls(self._caption)).cell_len, max(width - len(end) - 4, 1))
        )
        start = Text.assemble((rule, colour), (f" {caption.plain} " if self._caption else "", weight))
        return Text.assemble(start, (rule * (width - start.cell_len - len(end)), colour), end)


def _look_alike(a: Text, b: Text) -> bool:
    return a is b or (a == b and a.style == b.style)
