"""The form that starts a run or, given several values of anything, a sweep."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from textual import on
from textual.widget import Widget
from textual.widgets import Static

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.parameters import Parameter
from motiftui.project.results.runs import Run
from motiftui.project.results.sweeps import MOST_RUNS, Plan, Sweep, plan
from motiftui.project.sets.info import SetInfo
from motiftui.ui.context import app_of
from motiftui.ui.dialogs.backend import BackendFields, parse_backend
from motiftui.ui.dialogs.fields import Choice, Entry, Field
from motiftui.ui.dialogs.form import FormDialog, Values, text_parameter
from motiftui.units import format_count, format_duration, format_memory
from motiftui.views.parts.text import WARNING

_ALGORITHM = text_parameter("algorithm", "If in doubt, keep discover.")
_SET = text_parameter("set", "The sequences to search.")
_NAME = text_parameter("name", "What to call the run or the sweep.", "none")
_FORECAST_SAMPLE = 16  # runs checked at each key; all are, before the start
_NEWICK = (".nwk", ".newick", ".tree")


def _may_vary(parameter: Parameter) -> bool:
    """Free text, such as a path, letter classes or a row of columns, has commas and dots of its own."""
    return parameter.kind is not str or bool(parameter.choices) or parameter.name.endswith("quorum")


def _find_tree_file(info: SetInfo) -> str:
    """The one Newick file, if there is just one, in the folder that the set came from."""
    source = Path(info.source)
    with suppress(OSError):
        trees = [each for each in source.parent.iterdir() if each.suffix in _NEWICK] if source.is_absolute() else []
        return str(trees[0]) if len(trees) == 1 else ""
    return ""


class NewRun(FormDialog):
    DEFAULT_CLASSES = "-tall"

    def __init__(self, algorithm: str, set_id: int | None, like: Run | None = None) -> None:
        super().__init__(f"Run {like.id} again" if like else "New run", "start", (), self._start, self._forecast)
        project = app_of(self).project
        self._like, self._algorithm_names = like, [like.algorithm if like else algorithm]
        self._suggested_tree = ""
        self._sets = {info.name: info for info in project.sets.all()}
        set_id = like.set_id if like else set_id
        first = next((name for name, info in self._sets.items() if info.id == set_id), list(self._sets)[-1])
        about = {
            name: format_count(info.summary.sequences, f"{info.alphabet.name} sequence")
            for name, info in self._sets.items()
        }
        summaries = {name: spec_of(name).summary for name in NAMES}
        self._algorithms = Choice("Algorithm", summaries, self._algorithm_names, several=True)
        self._targets = Choice("Set", about, [first], several=True)
        self._algorithm_fields = self._build_parameter_fields(like.chosen_parameters() if like else {})
        self._backend = BackendFields(project, like.slurm if like else None)

    def rows(self) -> list[Widget]:
        chosen = Field(_ALGORITHM, self._algorithms), Field(_SET, self._targets)
        launch = Field.of(_NAME), *self._backend.fields, Static("  rarely needed:", classes="divider")
        return [*chosen, *self._select_fields(advanced=False), *launch, *self._select_fields(advanced=True)]

    def _select_fields(self, advanced: bool) -> list[Field]:
        return [field for field in self._algorithm_fields if field.parameter.option.advanced == advanced]

    def _build_parameter_fields(self, values: dict) -> list[Field]:
        """Of all the chosen algorithms. Where they differ in a default, each keeps its own."""
        merged: dict[str, Parameter] = {}
        for parameter in (each for name in self._algorithm_names for each in spec_of(name).parameters()):
            if merged.setdefault(parameter.name, parameter).default != parameter.default:
                option = replace(parameter.option, empty="each one's default")
                merged[parameter.name] = replace(parameter, default=None, option=option)
        return [Field.of(each, values.get(name), list(self._sets), several=True) for name, each in merged.items()]

    @on(Choice.Changed)
    async def _follow_choices(self) -> None:
        self._backend.follow_choice()
        if self._algorithm_names != self._algorithms.selected:
            values, old, self._algorithm_names = self.values(), self._algorithm_fields, self._algorithms.selected
            self._algorithm_fields = self._build_parameter_fields(values)
            fields = self.query_one("#fields")
            async with fields.batch():
                await fields.remove_children(old)
                await fields.mount_all(self._select_fields(advanced=False), after=1)
                await fields.mount_all(self._select_fields(advanced=True))
        self._suggest_tree()
        self.review()

    def on_mount(self) -> None:
        self._suggest_tree()

    def _suggest_tree(self) -> None:
        """Unless the user has named one."""
        for control in (field.control for field in self._algorithm_fields if field.parameter.name == "tree"):
            if isinstance(control, Entry) and control.value in ("", self._suggested_tree):
                control.value = self._suggested_tree = _find_tree_file(self._sets[self._targets.selected[0]])

    def _plan(self, values: Values, sample: int = MOST_RUNS) -> Plan:
        fixed, variations = {}, []
        for parameter in (field.parameter for field in self._algorithm_fields):
            if value := values.get(parameter.name):
                if _may_vary(parameter) and ("," in value or ".." in value):
                    variations.append(f"{parameter.name}={value}")
                else:
                    fixed[parameter.name] = value
        targets = [self._sets[name] for name in self._targets.selected]
        return plan(self._algorithm_names, targets, fixed, variations, self._like, sample)

    def _forecast(self, values: Values) -> list[tuple[str, str]]:
        parse_backend(values)
        planned = self._plan(values, _FORECAST_SAMPLE)
        cautions = dict.fromkeys(caution for request in planned.requests for caution in request.cautions())
        if len(planned.requests) > 1:
            cost = f"A sweep of {planned.cost()}."
        else:
            estimate = planned.requests[0].estimate()
            time = "Under 1 s" if estimate.seconds < 1 else f"About {format_duration(estimate.seconds)}"
            needs = f", in {format_memory(estimate.memory)}" if estimate.memory else ""
            cost = f"{time} on one core{needs}. For a sweep, type 8,10,12 or 8..12."
        first = planned.requests[0]
        if first.algorithm == "discover" and first.target.summary.scores and first.target.kind == "sequences":
            cautions["This set has scores. To learn from them, choose the algorithm affinity."] = None
        return [(cost, ""), *((caution, WARNING) for caution in list(cautions)[:2])]

    def _start(self, values: Values) -> Run | Sweep:
        project, planned, slurm = app_of(self).project, self._plan(values), parse_backend(values)
        if len(planned.requests) > 1:
            return project.sweeps.submit(planned, values.get("name"), slurm)
        return project.runs.submit(planned.requests[0], values.get("name"), slurm)
