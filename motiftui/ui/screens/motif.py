"""One motif in detail."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from motiftui.algorithms.affinity.account import Account
from motiftui.algorithms.registry import spec_of
from motiftui.formats.motifs.libraries import credit_library
from motiftui.project.results.marking import gather_run_sites
from motiftui.project.results.motifs import Key
from motiftui.ui.screens.analyses import offer_analyses, subject_of
from motiftui.ui.screens.run_actions import build_export_form
from motiftui.ui.screens.shared.base import Page
from motiftui.ui.screens.shared.sequences import SequencesScreen
from motiftui.ui.screens.shared.sheets import SheetScreen
from motiftui.ui.widgets.bars import render_tabs
from motiftui.ui.widgets.lines import Lines, View
from motiftui.views.matches import matches_page
from motiftui.views.methods.affinity import render_account, render_predictions
from motiftui.views.methods.lookup import method_lines
from motiftui.views.motifs import render_logo_page, render_matrix_page, render_naming
from motiftui.views.parts.text import QUIET, wrap_text
from motiftui.views.sheets.sites import build_scan_sheet
from motiftui.views.site_map import render_site_map
from motiftui.views.sites import SitesInSet, render_sites


class MotifScreen(Page):
    FIRST_KEYS = "esc tab enter f ] a e v"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,tab", "turn(1)", "views", tooltip="Next view"),
        Binding("left,shift+tab", "turn(-1)", "Previous view", show=False),
        Binding("enter", "sites", "sites", tooltip="List the sites to filter, sort and open"),
        Binding("f", "flip", "flip", tooltip="Show the reverse complement"),
        Binding("right_square_bracket", "step(1)", "next motif", tooltip="Next motif in the list"),
        Binding("left_square_bracket", "step(-1)", "Previous motif in the list", show=False),
        Binding("a", "analyse", "analyse", tooltip="Scan, identify, test enrichment and position, evaluate"),
        Binding("e", "export", "export", tooltip="Save this motif, its sites or its logo"),
        Binding("v", "sequences", "sequences", tooltip="View the sequences, with the sites in place"),
    ]

    def __init__(self, keys: Sequence[Key], key: Key) -> None:
        super().__init__()
        self._keys, self._index = keys, keys.index(key)
        self._tabs, self._lines = Static(id="tabs"), Lines()
        self._tab, self._reverse = "Logo", False
        self._fetch(key)

    def _fetch(self, key: Key) -> None:
        run, stored = self.project.runs.get(key[0]), self.project.motifs.one(key)
        info, report = self.project.sets.get(run.set_id), self.project.runs.report(run)
        self._run, self._info, self._stored, self._account = run, info, stored, Account.from_details(report.details)
        self._sites: SitesInSet | None = None
        self._reverse &= self._stored.motif.alphabet.has_complement

    @property
    def _sites_in_set(self) -> SitesInSet:
        """Read when first needed, as there may be a million sites."""
        if self._sites is None:
            sites = self.project.motifs.one(self._stored.key, with_sites=True).motif.sites
            self._sites = SitesInSet(self.project.sets, self._info, sites)
        return self._sites

    def body(self) -> ComposeResult:
        yield self._tabs
        yield self._lines

    def on_mount(self) -> None:
        self._show()

    def set_in_view(self) -> int | None:
        return self._run.set_id

    def _views(self) -> dict[str, View]:
        stored = self._stored
        views: dict[str, View] = {
            "Logo": partial(render_logo_page, stored, reverse=self._reverse),
            "Matrix": partial(render_matrix_page, stored.motif, reverse=self._reverse),
            "Sites": lambda canvas: render_sites(self._sites_in_set, canvas.width, self._reverse),
            "Map": lambda canvas: render_site_map(self._sites_in_set, canvas.width),
        }
        if stored.matches:
            motif, title = stored.motif, f"{stored.label} {stored.motif.consensus}"
            credit = credit_library(self._run.library)
            views["Known"] = lambda canvas: [
                *matches_page(
                    title,
                    motif.matrix,
                    motif.alphabet,
                    stored.matches,
                    canvas,
                    render_naming(motif.naming, motif.seeded),
                    bool(motif.naming),
                ),
                *wrap_text(credit, canvas.width, QUIET),
            ]
        if account := self._account:
            views["Accuracy"] = lambda canvas: render_account(account, canvas) + render_predictions(account, canvas)
        if method_tab := spec_of(self._run.algorithm).view:
            views[method_tab] = lambda canvas: method_lines(self.project, self._run, stored.rank)
        return views

    def _show(self) -> None:
        views = self._views()
        self._tab = self._tab if self._tab in views else "Logo"
        self._tabs.update(render_tabs(list(views), list(views).index(self._tab)))
        self._lines.show(views[self._tab])
        flipped = ", reverse complement" if self._reverse and self._tab in ("Logo", "Matrix", "Sites") else ""
        self._lines.set_caption(f"Motif {self._stored.label}, from {self._run.description}{flipped}")
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (
            self._stored.motif.alphabet.has_complement if action == "flip" else super().check_action(action, parameters)
        )

    def action_back(self) -> None:
        self.dismiss(self._stored.key)

    def action_turn(self, step: int) -> None:
        tabs = list(self._views())
        self._tab = tabs[(tabs.index(self._tab) + step) % len(tabs)]
        self._show()

    def action_flip(self) -> None:
        self._reverse = not self._reverse
        self._show()

    def action_step(self, step: int) -> None:
        self._index = (self._index + step) % len(self._keys)
        self._fetch(self._keys[self._index])
        self._show()

    def action_sites(self) -> None:
        scan = gather_run_sites(self.project, self._run, self._stored.rank)
        title = f"Sites of motif {self._stored.label} in {self._info.name}"
        self.app.push_screen(SheetScreen([build_scan_sheet(self.project, title, scan, 0)]))

    def action_analyse(self) -> None:
        offer_analyses(self, subject_of(self._run, self._stored.label))

    def action_export(self) -> None:
        self.app.push_screen(build_export_form(self._run, self._stored.rank))

    def action_sequences(self) -> None:
        self.app.push_screen(SequencesScreen(f"Motif {self._stored.label}", self._sites_in_set))
