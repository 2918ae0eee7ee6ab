"""Declaring commands: the options that all have, and flags made from declared parameters."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import click

from motiftui.cli.output import Session
from motiftui.formats.text import list_possible_files
from motiftui.model.errors import ParameterError
from motiftui.parameters import Form, Parameter
from motiftui.project.project import Project
from motiftui.views.parts.terminal import needs_ascii
from motiftui.workers.slurm.options import SlurmOptions

Decorator = Callable[[Callable[..., Any]], Any]

_METAVARS = {"set": "SET_OR_FILE", "file": "FILE", "path": "FILE", "run": "RUN", "motifs": "MOTIFS"}

output_option = click.option("--output", "-o", metavar="PATH", help="The file to write.  [default: standard output]")
detach_option = click.option("--detach", is_flag=True, help="Return at once; the work carries on in the background.")
job_argument = click.argument("key", metavar="RUN_OR_RESULT")
any_format_option = click.option(
    "--format", "-f", metavar="FORMAT", help="Any format of export.  [default: the suffix of --output]"
)


class _CompletedText(click.types.StringParamType):
    def shell_complete(self, context: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
        from motiftui.cli.completion import complete_word

        return complete_word(context, parameter, typed)


def format_option(formats: Iterable[str], default: str) -> Decorator:
    """`default` says, for the help, what happens without it."""
    choice = click.Choice(list(formats), case_sensitive=False)
    return click.option("--format", "-f", type=choice, help=f"[default: {default}]")


def command(group: click.Group, name: str, **settings: Any) -> Decorator:
    """The function's first argument is the Session."""

    def decorate(function: Callable[..., Any]) -> click.Command:
        @functools.wraps(function)
        def call(project: str | None, json: bool, ascii: bool, for_app: bool, **arguments: Any) -> None:
            session = Session(Project(project), json, ascii or needs_ascii(), _possible_inputs(arguments), for_app)
            function(session, **arguments)

        made = group.command(name, **settings)(call)
        made.params += [
            click.Option(
                ["--project"], metavar="PATH", help="The project.  [default: $MOTIFTUI_PROJECT, else motifs.db]"
            ),
            click.Option(["--json"], is_flag=True, help="Print one JSON document."),
            click.Option(["--ascii"], is_flag=True, help="Use only ASCII characters."),
            click.Option(["--for-app"], is_flag=True, hidden=True),
        ]
        for parameter in made.params:
            if parameter.type is click.STRING:
                parameter.type = _CompletedText()
        return made

    return decorate


def _possible_inputs(arguments: Mapping[str, Any]) -> tuple[str, ...]:
    values = [value for name, value in arguments.items() if name not in ("output", "format", "name")]
    return tuple(list_possible_files(values))


def flag(parameter: Parameter, hidden: bool = False) -> click.Option:
    """It takes any text, and is None unless given: the parameter checks the value."""
    option, default = parameter.option, parameter.default
    if parameter.kind is bool:
        shown = "yes" if default else "no"
    elif default is None:
        shown = option.empty
    else:
        shown = default
    help = option.help if shown == "" else f"{option.help}  [default: {shown}]"
    if parameter.kind is bool:
        return click.Option([f"--{parameter.flag}/--no-{parameter.flag}"], default=None, help=help, hidden=hidden)
    return click.Option(
        [f"--{parameter.flag}"], metavar=metavar_of(parameter), type=_CompletedText(), help=help, hidden=hidden
    )


def metavar_of(parameter: Parameter) -> str:
    plain = "TEXT" if parameter.kind is str else "N"
    return "|".join(parameter.choices) or _METAVARS.get(parameter.option.source or "", plain)


def flags(form: type[Form], but: Iterable[str] = ()) -> Decorator:
    def decorate(function: Any) -> Any:
        made = [flag(parameter) for parameter in form.parameters() if parameter.name not in but]
        function.__click_params__ = getattr(function, "__click_params__", []) + made[::-1]
        return function

    return decorate


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def launch_options(function: Any) -> Any:
    decorators: list[Decorator] = [
        flags(SlurmOptions),
        click.option("--on", type=click.Choice(["local", "slurm"], False), help="Where to run.  [default: local]"),
        detach_option,
        click.option("--name", help="A name, which commands accept in place of the id."),
    ]
    for decorate in decorators:
        function = decorate(function)
    return function


def take_slurm_options(
    session: Session, on: str | None, values: dict[str, Any], earlier: SlurmOptions | None = None
) -> SlurmOptions | None:
    """Takes SLURM's options out of `values`."""
    asked = given({parameter.name: values.pop(parameter.name) for parameter in SlurmOptions.parameters()})
    if on != "slurm" and asked:
        raise ParameterError(next(iter(asked)), "applies only with --on slurm")
    return session.project.runs.slurm_options((earlier.values() if earlier else {}) | asked) if on == "slurm" else None
