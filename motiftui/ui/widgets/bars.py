"""The top line, of screens, and the bottom line, of keys."""

from collections.abc import Sequence

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from motiftui.ui.bindings import list_active_keys
from motiftui.ui.context import app_of
from motiftui.units import blank_controls
from motiftui.views.parts.text import ACCENT, QUIET, fit_cell, flow_cells

TABS = ("Sets", "Runs", "Motifs", "Compare", "Jobs", "Results")


def render_tabs(labels: Sequence[str], current: int) -> Text:
    """Brackets mark the current one even where there is no colour."""
    return Text.assemble(
        *((f"[{label}]", f"bold {ACCENT}") if place == current else f" {label} " for place, label in enumerate(labels))
    )


class TabBar(Widget):
    def render(self) -> Text:
        app = app_of(self)
        counts = {"Compare": len(app.compared_runs), "Jobs": app.active_runs, "Results": app.active_analyses}
        labels = [
            f"{key} {tab}" + (f" ({counts[tab]:,})" if counts.get(tab) else "") for key, tab in enumerate(TABS, 1)
        ]
        left = Text.assemble((" motiftui ", "bold"), render_tabs(labels, TABS.index(app.current_mode)))
        name = Text(f" {blank_controls(app.project.path.name)} ", QUIET)
        return Text.assemble(left, fit_cell(name, max(self.size.width - left.cell_len, 1), right=True), no_wrap=True)


class KeyBar(Widget):
    """As many keys as fit, `first` before the rest; the help lists them all."""

    def __init__(self, first: Sequence[str]) -> None:
        super().__init__()
        self._first = first

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Text:
        def hint(key: str, meaning: str) -> Text:
            return Text.assemble((key, f"bold {ACCENT}"), f" {meaning}")

        if isinstance(self.screen.focused, Input):  # letters are being typed, and are no commands
            return Text.assemble(" ", hint("enter", "keep the filter"), "  ", hint("esc", "clear it"), no_wrap=True)
        always = Text.assemble(hint("?", "help"), "  ", hint("q", "quit"), " ")
        shown = {keys.split()[0]: binding for keys, _, binding in list_active_keys(self.screen) if binding.show}
        hints = [hint(key, shown[key].description) for key in dict.fromkeys([*self._first, *shown]) if key in shown]
        room = self.size.width - always.cell_len - 1
        line = next(iter(flow_cells(hints, room - 2, "  ")), Text())
        return Text.assemble(" ", fit_cell(line, room), always, no_wrap=True)
