"""The forms that make a set."""

import glob
import os
import shlex
from dataclasses import replace
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from motiftui.model.errors import ParameterError
from motiftui.project.forms import DeriveOptions, ImportOptions, PlantOptions
from motiftui.project.project import Project
from motiftui.project.sets.info import SetInfo
from motiftui.project.sets.truth import log10_chance
from motiftui.ui.dialogs.base import Dialog
from motiftui.ui.dialogs.busy import Busy
from motiftui.ui.dialogs.form import FormDialog, Values, text_parameter
from motiftui.units import blank_controls
from motiftui.views.parts.text import WARNING
from motiftui.views.sets import describe_chance_motifs

_FILE = text_parameter(
    "file", "Sequences, peaks or a gene list. For several files, use spaces or a pattern: *.bed", source="file"
)
_FIRST_FIELDS = ("genome", "annotation", "alphabet", "flank", "top", "name")  # the most used


def build_import_form(project: Project) -> FormDialog:
    def options(values: Values) -> ImportOptions:
        return ImportOptions.parse({name: value for name, value in values.items() if name != "file"})

    def check(values: Values) -> None:
        options(values)

    def submit(values: Values) -> Busy:
        if "file" not in values:
            raise ParameterError("file", "needs a value")
        files = _split_files(values["file"])
        return Busy("Importing", ["import", *options(values).flags(), "--", *files])

    known, genome = {each.name: each for each in ImportOptions.parameters()}, project.sets.remembered_genome()
    empty = f"{os.path.basename(genome)}, the project's last" if genome else "needed for peaks and genes"
    known["genome"] = replace(known["genome"], option=replace(known["genome"].option, empty=blank_controls(empty)))
    parameters = [known[name] for name in dict.fromkeys([*_FIRST_FIELDS, *known])]
    return FormDialog("Import", "import", [_FILE, *parameters], submit, check)


def _split_files(text: str) -> list[str]:
    """As a shell would, unless the text is one name or pattern with spaces in it."""
    path = os.path.expanduser(text)
    if os.path.exists(path) or next(glob.iglob(path), None):
        return [text]
    try:
        return shlex.split(text)
    except ValueError:  # a lone quote
        return [text]


def build_paste_form(text: str) -> FormDialog:
    def submit(values: Values) -> Busy:
        return Busy("Importing", ["import", *ImportOptions.parse(values).flags(), "-"], text)

    known = {each.name: each for each in ImportOptions.parameters()}
    parameters = [known[name] for name in ("name", "alphabet", "scores", "library", "format")]
    return FormDialog(f"Import {len(text):,} pasted characters", "import", parameters, submit)


def build_plant_form() -> FormDialog:
    def check(values: Values) -> list[tuple[str, str]]:
        options = PlantOptions.parse(values)
        if options.matrix or options.background:
            return []
        chance = log10_chance(options)
        return [(describe_chance_motifs(chance), WARNING if chance > -1 else "")]

    def submit(values: Values) -> Busy:
        return Busy("Planting", ["plant", *PlantOptions.parse(values).flags()])

    return FormDialog("Plant a motif", "plant", PlantOptions.parameters(), submit, check)


def build_derive_form(parent: SetInfo) -> FormDialog:
    def submit(values: Values) -> Busy:
        return Busy("Deriving", ["derive", *DeriveOptions.parse(values).flags(), "--", parent.name])

    return FormDialog(f"A new set from {parent.name}", "derive", DeriveOptions.parameters(), submit)


class Paste(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+d", "done", "Import", priority=True)]

    def compose(self) -> ComposeResult:
        area: Any = TextArea(placeholder="Paste or type sequences here.", soft_wrap=False)
        area.cursor_blink = False
        yield self.box("Paste sequences", "ctrl+d done · esc back", area)

    def action_done(self) -> None:
        self.dismiss(self.query_one(TextArea).text)
