"""Slow work, such as an import, runs as the command that does it. So the app stays quick, and never loads numba."""

import json
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from motiftui.model.errors import InputError, ParameterError
from motiftui.workers.processes import python_command


class Command:
    def __init__(self, project: Path, words: Sequence[str], text: str = "") -> None:
        """`text` is its standard input."""
        self.fraction: float | None = None
        self._answer = tempfile.TemporaryFile()  # noqa: SIM115  # `result` closes it
        command = python_command("motiftui", "--project", project, "--json", "--for-app", *words)
        with tempfile.TemporaryFile() as given:
            given.write(text.encode(errors="replace"))
            given.seek(0)
            self._process = subprocess.Popen(
                command, stdin=given, stdout=self._answer, stderr=subprocess.PIPE, start_new_session=True
            )

    def result(self) -> Any:
        """Waits for its JSON. Raises the InputError that it ended with."""
        last = ""
        with self._answer, self._process as process:
            for line in (each.decode(errors="replace").strip() for each in process.stderr or ()):
                if re.fullmatch(r"\d\.\d+", line):
                    self.fraction = float(line)
                elif line:
                    last = line.removeprefix("Error: ")
            if process.wait() == 0:
                self._answer.seek(0)
                return json.load(self._answer)
        if about_option := re.fullmatch(r"([a-z-]+): (.*)", last):
            raise ParameterError(about_option[1].replace("-", "_"), about_option[2])
        raise InputError(last or "The work was stopped, perhaps because memory ran out.")

    def cancel(self) -> None:
        self._process.terminate()
