"""Sets: import, look at, derive and delete sequence sets."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from motiftui.analyses.spec import Subject
from motiftui.formats.writing.documents import Document
from motiftui.logos.terminal import colour_letters
from motiftui.model.sites import make_sites
from motiftui.project.sets.info import SetInfo
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.confirm import Confirm
from motiftui.ui.dialogs.form import ask
from motiftui.ui.dialogs.saving import Save
from motiftui.ui.dialogs.sets import Paste, build_derive_form, build_import_form, build_paste_form, build_plant_form
from motiftui.ui.screens.analyses import offer_analyses
from motiftui.ui.screens.libraries import LibrariesScreen
from motiftui.ui.screens.shared.base import ListPage, matches_filter
from motiftui.ui.screens.shared.sequences import SequencesScreen
from motiftui.units import format_count
from motiftui.views.parts.text import Canvas, Cell, Column, fit_cell
from motiftui.views.sets import SET_COLUMNS, format_score, format_set_row, render_set
from motiftui.views.sites import SitesInSet


class SetsScreen(ListPage):
    CAPTION = "Sets"
    FIRST_KEYS = "esc i a n enter space t"
    EMPTY = (
        "This project has no sequences yet.\n\n"
        "i   imports files of sequences, peaks or genes\n"
        "v   takes sequences that you paste\n"
        "p   plants a motif in random sequences, to try things out"
    )
    ROWLESS_ACTIONS = ("import", "paste", "plant", "libraries")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "view", tooltip="View the sequences"),
        Binding("i", "import", "import", tooltip="Import files of sequences, peaks or genes"),
        Binding("v", "paste", "paste", tooltip="Import pasted sequences"),
        Binding("p", "plant", "plant", tooltip="Make a set with a planted motif"),
        Binding("t", "derive", "transform", tooltip="Derive a set: top N, trim, mask, shuffle, controls"),
        Binding("space", "mark", "mark", tooltip="Mark the set, to analyse several together; or unmark it"),
        Binding("u", "unmark", "Unmark every set", show=False),
        Binding("a", "analyse", "study, analyse", tooltip="Study, scan or test the set, or the marked sets"),
        Binding("e", "export", "export", tooltip="Save the set as FASTA"),
        Binding("L", "libraries", "library", tooltip="Add motif libraries; choose one to name its motifs"),
        Binding("R", "rename", "rename", tooltip="Rename the set"),
        Binding("d", "delete", "delete", tooltip="Delete the set and its runs"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._sets: dict[int, SetInfo] = {}
        self._marked: set[int] = set()
        self.table.marked = self._marked

    @property
    def info(self) -> SetInfo:
        return self._sets[self.table.key]

    def set_in_view(self) -> int | None:
        return self.table.key

    def columns(self) -> Sequence[Column]:
        return SET_COLUMNS

    def keys(self, text: str, order: str) -> Sequence[Any]:
        self._sets = {info.id: info for info in self.project.sets.all()}
        return [id for id, info in self._sets.items() if matches_filter(text, info.name, info.alphabet.name)]

    def cells(self, keys: Sequence[Any]) -> Mapping[Any, Sequence[Cell]]:
        return {id: format_set_row(self._sets[id]) for id in keys}

    def preview_title(self, key: int) -> str:
        return self._sets[key].name

    def preview(self, key: int, canvas: Canvas) -> Sequence[Text]:
        info = self._sets[key]
        lines = [*render_set(info, canvas.width), Text()]
        indices = list(range(min(info.summary.sequences, canvas.height - len(lines))))
        names = self.project.sets.names(info, indices)
        indent = min(max(map(cell_len, names), default=0), canvas.width // 3)
        if (scores := self.project.sets.scores(info)) is not None:
            shown = [format_score(score) for score in scores[: len(names)].tolist()]
            room = max(map(len, shown), default=0)
            names = [
                f"{fit_cell(name, indent).plain} {score:>{room}}" for name, score in zip(names, shown, strict=True)
            ]
            indent += room + 1
        starts = self.project.sets.subsequences(info, [(index, 0, canvas.width) for index in indices])
        return lines + [
            fit_cell(Text.assemble(fit_cell(name, indent), " ", colour_letters(letters, info.alphabet)), canvas.width)
            for name, letters in zip(names, starts, strict=False)
        ]

    def action_open(self) -> None:
        truth = self.project.sets.truth(self.info)
        in_set = SitesInSet(self.project.sets, self.info, make_sites() if truth is None else truth)
        self.app.push_screen(SequencesScreen(self.info.name, in_set))

    def action_import(self) -> None:
        self.app.push_screen(build_import_form(self.project), self._select_new_set)

    def action_paste(self) -> None:
        self.app.push_screen(Paste(), self._import_pasted)

    def on_paste(self, event: events.Paste) -> None:
        self._import_pasted(event.text)

    def _import_pasted(self, text: str | None) -> None:
        if text:
            self.app.push_screen(build_paste_form(text), self._select_new_set)

    def action_plant(self) -> None:
        self.app.push_screen(build_plant_form(), self._select_new_set)

    def action_derive(self) -> None:
        self.app.push_screen(build_derive_form(self.info), self._select_new_set)

    def _select_new_set(self, added: Document | list[Document] | None) -> None:
        if added:
            ids = [each["id"] for each in (added if isinstance(added, list) else [added])]
            self._marked.clear()
            if len(ids) > 1:
                self._marked.update(ids)
                app_of(self).show_message(f"The {len(ids):,} new sets are marked. Press a to compare them.")
            self.select(ids[0])

    def action_mark(self) -> None:
        self._marked ^= {self.table.key}
        self.table.action_move(1)

    def action_unmark(self) -> None:
        self._marked.clear()
        self.table.redraw()

    def action_analyse(self) -> None:
        marked = [info.name for id, info in self._sets.items() if id in self._marked]
        offer_analyses(self, Subject(self.info.name), marked if len(marked) > 1 else ())

    def action_export(self) -> None:
        words = ["fasta", "--", self.info.name]
        self.app.push_screen(Save(f"Save {self.info.name} as FASTA", self.info.name, {"fa": "FASTA"}, words))

    def action_libraries(self) -> None:
        self.app.push_screen(LibrariesScreen(None if self.table.key is None else self.info))

    def action_rename(self) -> None:
        rename = partial(self.project.sets.rename, self.info)
        self.app.push_screen(ask("Rename the set", "name", "Its runs follow it.", self.info.name, rename))

    def action_delete(self) -> None:
        runs = self.project.sets.run_count(self.info)
        question = f"Delete the set {self.info.name}"
        if runs:
            question += f", and the {format_count(runs, 'run')} that used it"
        self.app.push_screen(Confirm(f"{question}?", partial(self.project.sets.delete, self.info, with_runs=True)))
