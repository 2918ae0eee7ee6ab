"""From a set, a run or a motif: the menu of analyses, their forms and their results."""

from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from motiftui.analyses.exports import export_result, list_formats
from motiftui.analyses.registry import NAMES, options_of
from motiftui.analyses.spec import Subject
from motiftui.project.results.analyses import analyse
from motiftui.project.results.runs import Run
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.busy import Busy
from motiftui.ui.dialogs.form import FormDialog, Values
from motiftui.ui.dialogs.picker import Picker
from motiftui.ui.dialogs.saving import Save
from motiftui.ui.screens.base import Page
from motiftui.ui.screens.sequences import SequencesScreen
from motiftui.ui.screens.text import TextScreen
from motiftui.views.analyses import render_result
from motiftui.views.sites import SitesInSet


def subject_of(run: Run, motifs: str) -> Subject:
    return Subject(run.set_name, motifs, run.id, run.motif_count)


def offer_analyses(page: Page, subject: Subject) -> None:
    menu = {kind: options_of(kind).summary for kind in NAMES if options_of(kind).suggest(subject) is not None}

    def open_chosen(chosen: list[str] | None) -> None:
        if chosen:
            with app_of(page).report_errors():
                _open_form(page, subject, chosen[0])

    page.app.push_screen(Picker("Analyse", menu), open_chosen)


def _open_form(page: Page, subject: Subject, kind: str) -> None:
    spec = options_of(kind)
    given: Values = {}

    def check(values: Values) -> None:
        spec.parse(values)

    def submit(values: Values) -> Busy:
        given.update(values)
        return Busy(kind.capitalize(), partial(analyse, page.project, kind, spec.parse(values)))

    def show(result: Any) -> None:
        if result is not None:
            asked = " in ".join(given[key] for key in spec.arguments if key in given)
            page.app.push_screen(ResultScreen(f"{kind.capitalize()}: {asked}", kind, result))

    form = FormDialog(kind.capitalize(), "go", spec.parameters(), submit, check, spec.suggest(subject))
    page.app.push_screen(form, show)


class ResultScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "sequences", "sequences", tooltip="View the sequences, with the sites in place")
    ]

    def __init__(self, title: str, kind: str, result: Any) -> None:
        export = partial(Save, "Save the result", kind, list_formats(kind), partial(export_result, kind, result))
        super().__init__(title, partial(render_result, kind, result), export)
        self._result = result

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "sequences":
            return getattr(self._result, "set_id", None) is not None
        return super().check_action(action, parameters)

    def action_sequences(self) -> None:
        info = self.project.sets.get(self._result.set_id)
        self.app.push_screen(SequencesScreen(info.name, SitesInSet(self.project.sets, info, self._result.all_sites())))
