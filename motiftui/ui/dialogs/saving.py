"""Saving to a file."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from textual.widget import Widget

from motiftui.model.errors import ParameterError
from motiftui.project.exports import save_as
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.busy import Busy
from motiftui.ui.dialogs.fields import Choice, Field
from motiftui.ui.dialogs.form import FormDialog, Values, text_parameter
from motiftui.views.text import WARNING

Exporter = Callable[[str], Iterable[bytes]]  # from a format; it runs in another process

_MAX_STEM_LENGTH = 60  # letters, which may take four of a file name's 255 bytes each
_FORMAT = text_parameter("format", "What to save.")
_FILE = text_parameter("file", "Where to save it.", "named as below", "file")


class Save(FormDialog):
    def __init__(self, title: str, stem: str, formats: Mapping[str, str], export: Exporter) -> None:
        super().__init__(title, "save", (), self._save, self._describe_destination)
        self._stem, self._export = re.sub(r"[^\w-]+", "_", stem)[:_MAX_STEM_LENGTH].strip("_-") or "motiftui", export
        self._format = Choice("Format", formats, list(formats)[:1], several=False)
        self._formats, self._warned = formats, ""

    def rows(self) -> list[Widget]:
        if len(self._formats) == 1:
            return [Field.of(_FILE)]
        return [Field(_FORMAT, self._format), Field.of(_FILE)]

    def _resolve_path(self, values: Values) -> str:
        file, default = os.path.expanduser(values.get("file", "")), f"{self._stem}.{self._format.selected[0]}"
        return os.path.abspath(os.path.join(file, default) if not file or os.path.isdir(file) else file)

    def _describe_destination(self, values: Values) -> list[tuple[str, str]]:
        file = self._resolve_path(values)
        what = f"{file}, as {self._format_of(file)}"
        return [(f"Replaces {what}", WARNING) if os.path.lexists(file) else (f"Saves {what}", "")]

    def _format_of(self, file: str) -> str:
        """A suffix that names a format decides, so that logo.png is never anything but a PNG."""
        suffix = os.path.splitext(file)[1][1:].lower()
        return suffix if suffix in self._formats else self._format.selected[0]

    def _save(self, values: Values) -> Busy:
        file = self._resolve_path(values)
        if os.path.lexists(file) and file != self._warned:
            self._warned = file
            raise ParameterError("file", "exists already; press enter again to replace it")
        return Busy("Saving", partial(save_as, app_of(self).project, self._export, self._format_of(file), file))

    def finish(self, answer: Any) -> None:
        if isinstance(answer, Path):
            app_of(self).show_message(f"Saved {answer}")
        super().finish(answer)
