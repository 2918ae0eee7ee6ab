"""A command for each analysis."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from motiftui.analyses.exports import export_result, list_formats
from motiftui.analyses.inputs import Output
from motiftui.analyses.registry import NAMES, options_of, part_of
from motiftui.analyses.spec import MOTIFS_HELP
from motiftui.cli.options import command, file_suffix, flags, format_option, given, metavar_of, output_option
from motiftui.cli.output import Session
from motiftui.parameters import Parameter
from motiftui.project.results.analyses import analyse
from motiftui.views.analyses import render_result

commands = click.Group()


def _declare(kind: str) -> None:
    spec, formats = options_of(kind), list_formats(kind)
    known = {each.name: each for each in spec.parameters()}
    arguments = [known[name] for name in spec.arguments]

    def call(session: Session, words: Sequence[str], format: str | None, output: str | None, **values: Any) -> None:
        options = spec.parse(given(values) | _assign_words(arguments, words))
        session.project.jobs.ensure_supervisor()
        if not format and output:
            suffix = file_suffix(output.removesuffix(".gz"))
            format = suffix if suffix in formats else next(iter(formats))
        if format and format in spec.streamed:
            path = Path(output).expanduser().absolute() if output and output != "-" else None
            analyse(
                session.project, kind, options, Output(format, path, partial(session.write_as, format, output=output))
            )
            return
        result = analyse(session.project, kind, options)
        if format:
            session.write_as(format, export_result(kind, result, format), output)
        else:
            session.answer(partial(part_of(kind, "export").document, result), partial(render_result, kind, result))

    declared = flags(spec, but=spec.arguments)(format_option(formats, "a table to read")(output_option(call)))
    declared = click.argument("words", metavar=_usage(arguments), nargs=-1)(declared)
    takes_motifs = any(each.option.source == "motifs" for each in arguments)
    epilog = f"MOTIFS is a{MOTIFS_HELP[1:]}" if takes_motifs else None
    command(commands, kind, help=spec.summary, epilog=epilog)(declared)


def _usage(arguments: Sequence[Parameter]) -> str:
    words = [(each, metavar_of(each) + ("..." if each.many else "")) for each in arguments]
    return " ".join(f"[{word}]" if each.optional else word for each, word in words)


def _assign_words(arguments: Sequence[Parameter], words: Sequence[str]) -> dict[str, Any]:
    """An argument that is optional, or takes several words, gets those that the others leave."""
    if len(words) < len(arguments):
        arguments = [each for each in arguments if not each.optional]
    spare, left = len(words) - len(arguments), list(words)
    if spare < 0 or (spare and not any(each.many for each in arguments)):
        raise click.UsageError(f"Give {_usage(arguments)}.")
    values: dict[str, Any] = {}
    for each in arguments:
        values[each.name] = [left.pop(0) for _ in range(spare + 1)] if each.many else left.pop(0)
    return values


for _kind in NAMES:
    _declare(_kind)
