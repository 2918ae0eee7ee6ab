"""The fields of a form that say where a job is to run."""

from dataclasses import replace

from motiftui.project.project import Project
from motiftui.ui.dialogs.fields import Field
from motiftui.ui.dialogs.form import Values, text_parameter
from motiftui.workers.slurm.options import SlurmOptions

_BACKEND = replace(
    text_parameter("on", "Where to run: on this machine, or through SLURM."),
    choices=("local", "slurm"),
    default="local",
)


class BackendFields:
    def __init__(self, project: Project, earlier: SlurmOptions | None) -> None:
        slurm = (earlier or project.runs.slurm_options()).values()
        self.fields = [Field.of(_BACKEND, "slurm" if earlier else None)]
        self.fields += [Field.of(parameter, slurm.get(parameter.name)) for parameter in SlurmOptions.parameters()]
        self.follow_choice()

    def follow_choice(self) -> None:
        """SLURM's options show only once it is chosen."""
        backend, *options = self.fields
        for field in options:
            field.display = bool(backend.value)


def parse_backend(values: Values) -> SlurmOptions | None:
    names = [parameter.name for parameter in SlurmOptions.parameters()]
    return SlurmOptions.parse({name: values[name] for name in names if name in values}) if "on" in values else None
