"""The form that starts an analysis."""

from collections.abc import Mapping
from typing import Any

from textual import on
from textual.widget import Widget

from motiftui.analyses.exports import FOLDER, list_formats
from motiftui.analyses.registry import options_of
from motiftui.formats.writing.files import format_suffix
from motiftui.model.errors import InputError
from motiftui.project.results.analyses import is_pipe, request_analysis
from motiftui.project.results.kept import AnalysisRequest, KeptResult
from motiftui.project.saving import check_destination, protected_files
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.backend import BackendFields, parse_backend
from motiftui.ui.dialogs.fields import Choice
from motiftui.ui.dialogs.form import FormDialog, Values, text_parameter
from motiftui.workers.analysis import Destination

_NAME = text_parameter("name", "What to call the result.", "none")
_OUTPUT = text_parameter("output", "A file to write as it goes, in the format of its suffix.", "none", "file")
_FOLDER = text_parameter("output", "A folder for the report, with its tables and figures.", "none", "file")


class AnalysisForm(FormDialog):
    def __init__(self, kind: str, values: Mapping[str, Any], like: KeptResult | None) -> None:
        self._kind, self._spec, self._like = kind, options_of(kind), like
        outputs = [_FOLDER] if FOLDER in list_formats(kind) else [_OUTPUT] if self._spec.streamed else []
        parameters = [*self._spec.parameters(), *outputs, _NAME]
        title = f"{kind.capitalize()} again" if like else kind.capitalize()
        super().__init__(title, "start", parameters, self._start, self._check_values, values)
        self._backend = BackendFields(app_of(self).project, like.slurm if like else None)

    def rows(self) -> list[Widget]:
        return [*super().rows(), *self._backend.fields]

    @on(Choice.Changed)
    def _follow_choices(self) -> None:
        self._backend.follow_choice()

    def _own_values(self, values: Values) -> Values:
        return {each.name: values[each.name] for each in self._spec.parameters() if each.name in values}

    def _check_values(self, values: Values) -> None:
        self._spec.parse(self._own_values(values))
        parse_backend(values)

    def _start(self, values: Values) -> KeptResult:
        project = app_of(self).project
        request = request_analysis(project, self._kind, self._own_values(values), self._like)
        if any(map(is_pipe, [*request.references.files(), values.get("output", "")])):
            raise InputError("A job in the background cannot read or write a pipe.")
        destination = self._plan_destination(request, values["output"]) if "output" in values else None
        return project.results.submit(request, values.get("name"), parse_backend(values), destination)

    def _plan_destination(self, request: AnalysisRequest, file: str) -> Destination:
        protected = protected_files(app_of(self).project, request.files())
        formats, suffix = list_formats(self._kind), format_suffix(file)
        format = suffix if suffix in formats else next(iter(formats))
        path = str(check_destination(file, protected, format == FOLDER))
        self.confirm_replacing("output", path)
        return Destination(format, path, protected)
