"""The menu of analyses, their forms, and the screen of one result."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from motiftui.analyses.exports import list_formats
from motiftui.analyses.references import SetReference
from motiftui.analyses.registry import NAMES, options_of
from motiftui.analyses.spec import Subject
from motiftui.model.mapped import Mapped
from motiftui.model.names.labelled import LabelledMotif
from motiftui.project.results.kept import KeptResult
from motiftui.project.results.runs import Run
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.new_analysis import AnalysisForm
from motiftui.ui.dialogs.picker import Picker
from motiftui.ui.dialogs.saving import Save
from motiftui.ui.screens.shared.base import Page
from motiftui.ui.screens.shared.sequences import SequencesScreen
from motiftui.ui.screens.shared.sheets import SheetScreen
from motiftui.ui.screens.shared.text import TextScreen
from motiftui.views.analyses import list_tabs
from motiftui.views.parts.text import Canvas
from motiftui.views.results import render_result_log, render_state
from motiftui.views.sheets.sheet import Panel, Sheet, SitesOf
from motiftui.views.sites import SitesInSet

_READ_BETWEEN_KEYS = 50  # items, which take about 2 ms
_PAUSE_SECONDS = 0.001  # or the threads that read keys and write to the terminal would get no turn


def subject_of(run: Run, motifs: str) -> Subject:
    return Subject(run.set_name, motifs, run.id, run.motif_count)


def offer_analyses(page: Page, subject: Subject, sets: Sequence[str] = ()) -> None:
    """With several `sets`, only the analyses that compare them."""
    if subject.set and (info := page.project.sets.find(subject.set)):
        subject = replace(subject, library=info.library)
    kinds = sorted(NAMES, key=lambda kind: bool(subject.motifs) and kind == "study")  # it takes no motif, so goes last
    offered = {kind: values for kind in kinds if (values := options_of(kind).suggest(subject)) is not None}
    if sets:
        offered = {kind: {**values, "set": tuple(sets)} for kind, values in offered.items() if _takes_sets(kind)}
    menu = {kind: options_of(kind).summary for kind in offered}

    def open_chosen(chosen: list[str] | None) -> None:
        if chosen:
            with app_of(page).report_errors():
                _open_form(page, chosen[0], offered[chosen[0]])

    what = f"the {len(sets):,} marked sets" if sets else " in ".join(filter(None, [subject.motifs, subject.set]))
    page.app.push_screen(Picker(f"Analyse {what}".strip(), menu), open_chosen)


def _takes_sets(kind: str) -> bool:
    return any(each.name == "set" and each.many for each in options_of(kind).parameters())


def _open_form(page: Page, kind: str, values: Mapping[str, Any], like: KeptResult | None = None) -> None:
    form = AnalysisForm(kind, values, like)
    page.app.push_screen(form, lambda kept: kept and page.app.push_screen(ResultScreen(kept)))


class ResultActions(Page):
    """What can be done to a result, from the history or from its own screen."""

    @property
    def kept(self) -> KeptResult:
        raise NotImplementedError

    def action_export(self) -> None:
        (kept := self.kept).check_done()
        stem = f"{kept.label}-{kept.name or kept.kind}"
        self.app.push_screen(
            Save(f"Export {kept.label}", stem, list_formats(kept.kind), ["export", f"result:{kept.id}"])
        )

    def action_rerun(self) -> None:
        kept = self.kept
        _open_form(self, kept.kind, kept.options.changed_values(), kept)

    def action_cancel(self) -> None:
        (kept := self.kept).check_active()
        self.project.jobs.cancel([kept.id], "result")

    def action_log(self) -> None:
        project, id = self.project, self.kept.id

        def view(canvas: Canvas) -> list[Text]:
            return render_result_log(project, project.results.get(id), canvas.width)

        self.app.push_screen(TextScreen(self.kept.title, view))


RESULT_BINDINGS: list[BindingType] = [
    Binding("e", "export", "export", tooltip="Save the result as a table, a figure or JSON"),
    Binding("r", "rerun", "rerun", tooltip="Run again, with changes"),
    Binding("x", "cancel", "cancel", tooltip="Cancel the analysis"),
    Binding("l", "log", "log", tooltip="Show its parameters, timings and log"),
]


class ResultScreen(ResultActions, SheetScreen):
    """Its progress, and then its result. Leaving does not stop it."""

    FIRST_KEYS = "esc enter right / e s x a r"
    BINDINGS: ClassVar[list[BindingType]] = [
        *RESULT_BINDINGS,
        Binding("E", "save_rows", "Save the listed rows as a table", show=False),
        Binding("a", "analyse", "analyse", tooltip="Start an analysis of the row's motif"),
        Binding("v", "sequences", "sequences", tooltip="View the sequences, with the sites in place"),
    ]

    def __init__(self, kept: KeptResult) -> None:
        super().__init__([Panel("Progress", lambda canvas: render_state(self.project, self._kept, canvas.width))], kept)
        self._kept, self._result = kept, None

    @property
    def kept(self) -> KeptResult:
        return self._kept

    def caption(self) -> str:
        return self._kept.title

    def summary(self) -> str:
        return self._kept.headline

    def load(self) -> None:
        if self._result is None:
            self._kept = self.project.results.get(self._kept.id)
            if self._kept.status == "done":
                result = self.project.results.load(self._kept)
                self.set_tabs(list_tabs(self._kept.kind, result, self.project))
                self._result = result
                self.set_focus(None)
                self.call_after_refresh(self.run_worker, self._read_ahead)
        super().load()

    async def _read_ahead(self) -> None:
        """A long result's rows are read on demand. Read the rest between keys, before a sort or a filter needs them."""
        unread = chain.from_iterable([each for each in vars(self._result).values() if isinstance(each, Mapped)])
        while list(islice(unread, _READ_BETWEEN_KEYS)):
            await asyncio.sleep(_PAUSE_SECONDS)
            await app_of(self).keyboard.wait_until_idle()

    def tick(self) -> None:
        if self._kept.active:
            self.show_preview()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "sequences":
            return getattr(self._result, "set_id", None) is not None and hasattr(self._result, "all_sites")
        if action in ("export", "cancel"):
            return self._kept.active if action == "cancel" else self._result is not None
        return action in ("rerun", "log") or super().check_action(action, parameters)

    def action_analyse(self) -> None:
        references, motif = self.project.results.references(self._kept), self.rows.sheet.table.motif_of(self.table.key)
        motifs = _refer_to(motif, self._kept, references.libraries()) if motif else None
        offer_analyses(self, Subject(self._find_row_set(list(references.all_sets())), motifs))

    def _find_row_set(self, sets: Sequence[SetReference]) -> str | None:
        """The one that the row's sites lie in, or else the first."""
        deeper = self.rows.sheet.deeper(self.table.key)
        if isinstance(deeper, Sheet) and (rows := range(len(deeper.table)) if deeper.rows is None else deeper.rows):
            deeper = deeper.deeper(rows[0])
        place = deeper.set if isinstance(deeper, SitesOf) else 0
        return (sets[place].path or sets[place].name) if sets else None

    def action_sequences(self) -> None:
        result: Any = self._result
        info = self.project.sets.get(result.set_id)
        self.app.push_screen(SequencesScreen(info.name, SitesInSet(self.project.sets, info, result.all_sites())))


def _refer_to(motif: LabelledMotif, kept: KeptResult, libraries: set[str]) -> str | None:
    """As a form takes it, if it is a run's, a study's or a library's."""
    if motif.run_id or re.fullmatch(r"a\d+\.\d+", motif.label):
        return motif.label
    if kept.kind == "study" and motif.label.isdecimal():
        return f"{kept.label}.{motif.label}"
    names = {library.partition(":")[0] for library in libraries}
    return f"{names.pop()}:{motif.label}" if motif.motif.collection and len(names) == 1 else None
