"""From a set, a run or a motif: the menu of analyses, their forms and their answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from motiftui.parameters import Form
from motiftui.project.documents import dumps
from motiftui.project.forms import ScanOptions
from motiftui.project.results.analyses import ANALYSES
from motiftui.project.results.answers import Scan
from motiftui.project.results.runs import Run
from motiftui.project.results.scanning import SCAN_FORMATS, export_scan, scan_sequences
from motiftui.project.sets.sets import SetInfo
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.busy import Busy
from motiftui.ui.dialogs.form import FormDialog, Values
from motiftui.ui.dialogs.picker import Picker
from motiftui.ui.dialogs.saving import Save
from motiftui.ui.screens.base import Page
from motiftui.ui.screens.sequences import SequencesScreen
from motiftui.ui.screens.text import TextScreen
from motiftui.views.analyses import ANSWER_VIEWS, scan_lines
from motiftui.views.sites import SitesInSet
from motiftui.views.text import Canvas

_SCAN = "Find the sites of motifs, or of a pattern, in a set or a genome."
_ANSWER_FORMATS = {"txt": "As on the screen", "json": "For scripts"}


@dataclass(frozen=True)
class Subject:
    """What the user was looking at, which the forms start from."""

    info: SetInfo
    motifs: str | None = None
    run: Run | None = None

    def values(self, analysis: str) -> dict[str, Any]:
        motifs = "jaspar" if analysis == "enrich" or (analysis == "central" and not self.motifs) else self.motifs
        if analysis == "spacing" and self.run and "." in (self.motifs or "") and self.run.motif_count > 1:
            motifs = f"{self.motifs},{self.run.id}.{2 if self.motifs == f'{self.run.id}.1' else 1}"
        return {"motifs": motifs, "set": self.info.name, "run": self.run and self.run.id}


def offer_analyses(page: Page, subject: Subject) -> None:
    menu = {"scan": _SCAN} | {
        name: each.summary for name, each in ANALYSES.items() if subject.run or name != "evaluate"
    }

    def open_chosen(chosen: list[str] | None) -> None:
        if chosen:
            with app_of(page).report_errors():
                _open_form(page, subject, chosen[0])

    page.app.push_screen(Picker("Analyse", menu), open_chosen)


def _open_form(page: Page, subject: Subject, name: str) -> None:
    options: type[Form] = ScanOptions if name == "scan" else ANALYSES[name].options
    answer: Callable[..., Any] = scan_sequences if name == "scan" else ANALYSES[name].answer

    given: Values = {}

    def check(values: Values) -> None:
        options.parse(values)

    def submit(values: Values) -> Busy:
        given.update(values)
        return Busy(name.capitalize(), partial(answer, page.project, options.parse(values)))

    def show(answer: Any) -> None:
        if isinstance(answer, Scan):
            page.app.push_screen(ScanScreen(answer))
        elif answer is not None:
            export = partial(
                Save, f"Save the answer of {name}", name, _ANSWER_FORMATS, partial(_export_answer, name, answer)
            )
            asked = " in ".join(given[key] for key in ("motifs", "set") if key in given) or f"run {given['run']}"
            view = partial(ANSWER_VIEWS[name], answer)
            page.app.push_screen(TextScreen(f"{name.capitalize()}: {asked}", view, export))

    form = FormDialog(name.capitalize(), "go", options.parameters(), submit, check, subject.values(name))
    page.app.push_screen(form, show)


def _export_answer(name: str, answer: Any, format: str) -> Iterator[bytes]:
    if format == "json":
        return iter([dumps(ANALYSES[name].document(answer)).encode()])
    return (f"{line.plain.rstrip()}\n".encode() for line in ANSWER_VIEWS[name](answer, Canvas(120, 40, ascii=True)))


class ScanScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "sequences", "sequences", tooltip="View the sequences, with the sites in place")
    ]

    def __init__(self, scan: Scan) -> None:
        export = partial(Save, "Save the sites", "scan", SCAN_FORMATS, partial(export_scan, scan))
        super().__init__(f"Scan of {scan.info.name}" if scan.info else "Scan", partial(scan_lines, scan), export)
        self._scan = scan

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self._scan.info is not None if action == "sequences" else super().check_action(action, parameters)

    def action_sequences(self) -> None:
        assert self._scan.info
        in_set = SitesInSet(self.project.sets, self._scan.info, self._scan.all_sites())
        self.app.push_screen(SequencesScreen(self._scan.info.name, in_set))
