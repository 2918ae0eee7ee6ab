"""A command for each analysis."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from motiftui.analyses.exports import list_formats
from motiftui.analyses.registry import NAMES, options_of
from motiftui.analyses.running import pack_result
from motiftui.analyses.spec import MOTIFS_HELP
from motiftui.cli.options import (
    command,
    flags,
    format_option,
    given,
    launch_options,
    metavar_of,
    output_option,
    take_slurm_options,
)
from motiftui.cli.output import Session
from motiftui.cli.results import Launch, start_analysis
from motiftui.formats.storage.values import Value, pack_values, unpack_values
from motiftui.model.errors import InputError
from motiftui.parameters import Parameter
from motiftui.project.results.analyses import request_analysis
from motiftui.project.results.marking import SiteRequest, find_requested_sites
from motiftui.project.results.viewing import SequenceRequest, read_requested_sequence
from motiftui.runtime.context import Context
from motiftui.runtime.cores import allowed_cores

commands = click.Group()


_REQUEST_FILE = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))


@command(commands, "sites-for-app", hidden=True)
@_REQUEST_FILE
def find_sites_for_app(session: Session, file: Path) -> None:
    """The sites replace the request in the file."""
    request = _read_request(file, SiteRequest)
    file.write_bytes(pack_result("scan", find_requested_sites(session.project, request, Context(allowed_cores()))))
    session.say({})


@command(commands, "sequence-for-app", hidden=True)
@_REQUEST_FILE
def read_sequence_for_app(session: Session, file: Path) -> None:
    """The sequence replaces the request in the file."""
    file.write_bytes(pack_values(read_requested_sequence(_read_request(file, SequenceRequest))))
    session.say({})


def _read_request(file: Path, kind: type[Value]) -> Value:
    try:
        return unpack_values(file.read_bytes(), kind)
    except ValueError as error:
        raise InputError(f"{file} is not a request from the app.") from error


def _declare(kind: str) -> None:
    spec, formats = options_of(kind), list_formats(kind)
    known = {each.name: each for each in spec.parameters()}
    arguments = [known[name] for name in spec.arguments]

    def call(session: Session, words: Sequence[str], name: str | None, detach: bool, **values: Any) -> None:
        try:
            assigned = spec.assign_arguments(words)
        except InputError:
            raise click.UsageError(f"Give {_usage(arguments)}.") from None
        slurm = take_slurm_options(session, values.pop("on"), values)
        launch = Launch(name, detach, slurm, values.pop("format"), values.pop("output"))
        session.project.jobs.ensure_supervisor()
        request = request_analysis(session.project, kind, given(values) | assigned)
        start_analysis(session, request, launch)

    declared = format_option(formats, "the suffix of --output, or else a table on the screen")(
        output_option(launch_options(call))
    )
    declared = flags(spec, but=spec.arguments)(declared)
    declared = click.argument("words", metavar=_usage(arguments), nargs=-1)(declared)
    takes_motifs = any(each.option.source == "motifs" for each in arguments)
    epilog = f"MOTIFS is a{MOTIFS_HELP[1:]}" if takes_motifs else None
    command(commands, kind, help=spec.summary, epilog=epilog)(declared)


def _usage(arguments: Sequence[Parameter]) -> str:
    words = [(each, metavar_of(each) + ("..." if each.many else "")) for each in arguments]
    return " ".join(f"[{word}]" if each.optional else word for each, word in words)


for _kind in NAMES:
    _declare(_kind)
