"""Libraries: add, look through and remove collections of known motifs, and choose one for a set."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from motiftui.formats.motifs.libraries import JASPAR, Library
from motiftui.model.errors import ParameterError
from motiftui.project.libraries import LibraryOptions, list_libraries, remove_library
from motiftui.project.sets.info import SetInfo
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.busy import Busy
from motiftui.ui.dialogs.confirm import Confirm
from motiftui.ui.dialogs.form import FormDialog, Values, text_parameter
from motiftui.ui.screens.shared.base import ListPage, matches_filter
from motiftui.ui.screens.shared.text import TextScreen
from motiftui.views.libraries import LIBRARY_COLUMNS, format_library_row, render_library
from motiftui.views.parts.text import Canvas, Cell, Column

_FILE = text_parameter("file", "A file of motifs, or a folder of them.", source="file")


class LibrariesScreen(ListPage):
    EMPTY = ""  # there is always JASPAR
    FIRST_KEYS = "esc u i enter d"
    ROWLESS_ACTIONS = ("add",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "view", tooltip="List the library's motifs on the whole screen"),
        Binding("u", "use(True)", "use for the set", tooltip="Name the motifs of the set's later runs from it"),
        Binding("U", "use(False)", "Undo the set's choice of library", show=False),
        Binding("i", "add", "add", tooltip="Add a collection, such as HOCOMOCO or ATtRACT, for all your projects"),
        Binding("d", "remove", "remove", tooltip="Remove the library"),
    ]

    _libraries: dict[str, Library]

    def __init__(self, info: SetInfo | None) -> None:
        super().__init__()
        self._set = info

    def caption(self) -> str:
        if not self._set:
            return "Libraries"
        return f"Libraries (for {self._set.name}: {self._set.library or 'automatic'})"

    def columns(self) -> Sequence[Column]:
        return LIBRARY_COLUMNS

    def keys(self, text: str, order: str) -> Sequence[Any]:
        jaspar, *own = list_libraries()
        groups = [jaspar.pick(group) for group in sorted({motif.taxon for motif in jaspar.motifs})]
        self._libraries = {library.name: library for library in (*own, jaspar, *groups)}
        return [name for name, library in self._libraries.items() if matches_filter(text, name, library.alphabet.name)]

    def cells(self, keys: Sequence[Any]) -> Mapping[Any, Sequence[Cell]]:
        return {name: format_library_row(self._libraries[name]) for name in keys}

    def preview_title(self, key: str) -> str:
        return key

    def preview(self, key: str, canvas: Canvas) -> Sequence[Text]:
        return render_library(self._libraries[key], canvas.width)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "use" and not self._set:
            return False
        if action == "remove" and (self.table.key or "").partition(":")[0] == JASPAR:
            return False
        return super().check_action(action, parameters)

    def on_table_moved(self) -> None:
        self.refresh_bindings()

    def action_open(self) -> None:
        self.app.push_screen(TextScreen(self.table.key, partial(self.preview, self.table.key)))

    def action_use(self, chosen: bool) -> None:
        assert self._set
        self.project.sets.set_library(self._set, self.table.key if chosen else None)
        self._set = self.project.sets.get(self._set.id)
        app_of(self).show_message(f"The library of {self._set.name} is now {self._set.library or 'automatic'}.")
        self.reload()

    def action_add(self) -> None:
        def submit(values: Values) -> Busy:
            if not (file := values.pop("file", "")):
                raise ParameterError("file", "needs a value")
            return Busy("Adding the library", ["library", "add", *LibraryOptions.parse(values).flags(), "--", file])

        form = FormDialog("Add a library", "add", [_FILE, *LibraryOptions.parameters()], submit)
        self.app.push_screen(form, lambda added: self.select(added["name"]) if added else None)

    def action_remove(self) -> None:
        name = self.table.key

        def remove() -> None:
            remove_library(name)
            self.reload()

        self.app.push_screen(Confirm(f"Remove the library {name}, for all your projects?", remove))
