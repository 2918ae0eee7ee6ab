"""Saving to a file."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from textual.widget import Widget

from motiftui.analyses.exports import FOLDER
from motiftui.formats.writing.files import format_suffix
from motiftui.formats.writing.tables import write_table
from motiftui.model.results.table import Table
from motiftui.project.saving import save
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.busy import Busy
from motiftui.ui.dialogs.fields import Choice, Field
from motiftui.ui.dialogs.form import FormDialog, Values, text_parameter
from motiftui.units import format_count
from motiftui.views.parts.text import WARNING

_MAX_STEM_LENGTH = 60  # letters, which may take four of a file name's 255 bytes each
_FORMAT = text_parameter("format", "What to save.")
_FILE = text_parameter("file", "Where to save it.", "named as below", "file")


class Save(FormDialog):
    def __init__(self, title: str, stem: str, formats: Mapping[str, str], words: Sequence[str]) -> None:
        """`words` are the command that writes it, less --format and --output."""
        super().__init__(title, "save", (), self._save, self._describe_destination)
        self._stem, self._words = re.sub(r"[^\w-]+", "_", stem)[:_MAX_STEM_LENGTH].strip("_-") or "motiftui", words
        self._format = Choice("Format", formats, list(formats)[:1], several=False)
        self._formats = formats

    def rows(self) -> list[Widget]:
        if len(self._formats) == 1:
            return [Field.of(_FILE)]
        return [Field(_FORMAT, self._format), Field.of(_FILE)]

    def _resolve_path(self, values: Values) -> str:
        file, default = os.path.expanduser(values.get("file", "")), f"{self._stem}.{self._format.selected[0]}"
        if self._format.selected[0] == FOLDER:
            return os.path.abspath(file or self._stem)
        return os.path.abspath(os.path.join(file, default) if not file or os.path.isdir(file) else file)

    def _describe_destination(self, values: Values) -> list[tuple[str, str]]:
        file = self._resolve_path(values)
        what = f"{file}, as {self._format_of(file)}"
        return [(f"Replaces {what}", WARNING) if os.path.lexists(file) else (f"Saves {what}", "")]

    def _format_of(self, file: str) -> str:
        """A suffix that names a format decides, so that logo.png is never anything but a PNG."""
        suffix = format_suffix(file)
        return suffix if suffix in self._formats else self._format.selected[0]

    def _save(self, values: Values) -> Any:
        file = self._resolve_path(values)
        self.confirm_replacing("file", file)
        return self._write(file)

    def _write(self, file: str) -> Any:
        format = ["--format", self._format_of(file)] if len(self._formats) > 1 else []
        return Busy("Saving", [self._words[0], *format, "--output", file, *self._words[1:]])

    def finish(self, answer: Any) -> None:
        if isinstance(answer, dict):
            app_of(self).show_message(f"Saved {answer['path']}")
        super().finish(answer)


class SaveRows(Save):
    """A table as the screen lists it, filtered and sorted."""

    def __init__(self, title: str, table: Table, inputs: Sequence[str]) -> None:
        super().__init__(f"Save {format_count(len(table), 'row')}", title, {"tsv": "A table"}, ())
        self._table, self._inputs = table, inputs

    def _write(self, file: str) -> dict[str, str]:
        return {"path": str(save(app_of(self).project, map(str.encode, write_table(self._table)), file, self._inputs))}
