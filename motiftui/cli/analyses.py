"""Commands that scan for motifs and ask about them."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from motiftui.cli.options import command, flags, given
from motiftui.cli.output import Session
from motiftui.project.forms import ScanOptions
from motiftui.project.results.analyses import ANALYSES, Analysis
from motiftui.project.results.scanning import SCAN_FORMATS, export_scan, scan_sequences
from motiftui.views.analyses import ANSWER_VIEWS, scan_lines

commands = click.Group()

_POSITIONAL = {"motifs": "MOTIFS", "set": "SET_OR_FILE", "run": "RUN"}
_MOTIFS = "MOTIFS is a run, one motif such as 3.1, a motif file, jaspar, or a group such as jaspar:plants."


@command(commands, "scan", epilog=_MOTIFS)
@click.argument("words", metavar="[MOTIFS] SET_OR_FILE", nargs=-1)
@flags(ScanOptions, but=_POSITIONAL)
@click.option("--format", "-f", type=click.Choice(list(SCAN_FORMATS), False), help="[default: a table to read]")
@click.option("--output", "-o", metavar="PATH", help="The file to write.  [default: standard output]")
def scan(session: Session, words: Sequence[str], format: str | None, output: str | None, **values: Any) -> None:
    """Find the sites of motifs or a pattern, in a set or a genome."""
    if len(words) != (1 if values["pattern"] else 2):
        raise click.UsageError("Give motifs or a --pattern, and then one set or file.")
    session.project.jobs.ensure_supervisor()
    options = ScanOptions.parse(given(values) | {"set": words[-1], "motifs": words[0] if len(words) == 2 else None})
    found = scan_sequences(session.project, options)
    suffix = os.path.splitext(output or "")[1][1:].lower()
    if format := format or (
        suffix if suffix in SCAN_FORMATS else "tsv" if output else "json" if session.json else None
    ):
        session.write_as(format, export_scan(found, format), output)
    else:
        session.print(partial(scan_lines, found))


def _declare(name: str, analysis: Analysis) -> None:
    def call(session: Session, **values: Any) -> None:
        session.project.jobs.ensure_supervisor()
        answer = analysis.answer(session.project, analysis.options.parse(given(values)))
        session.answer(partial(analysis.document, answer), partial(ANSWER_VIEWS[name], answer))

    positional = [each.name for each in analysis.options.parameters() if each.name in _POSITIONAL]
    call = flags(analysis.options, but=positional)(call)
    for each in reversed(positional):
        call = click.argument(each, metavar=_POSITIONAL[each])(call)
    command(commands, name, help=analysis.summary, epilog=_MOTIFS if "motifs" in positional else None)(call)


for _name, _analysis in ANALYSES.items():
    _declare(_name, _analysis)
