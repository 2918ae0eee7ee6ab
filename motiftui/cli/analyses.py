"""Commands that scan for motifs and ask about them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from motiftui.cli.options import command, file_suffix, flags, format_option, given, output_option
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
@format_option(SCAN_FORMATS, "a table to read")
@output_option
def scan(session: Session, words: Sequence[str], format: str | None, output: str | None, **values: Any) -> None:
    """Find the sites of motifs or a pattern, in a set or a genome."""
    if len(words) != (1 if values["pattern"] else 2):
        raise click.UsageError("Give motifs or a --pattern, and then one set or file.")
    session.project.jobs.ensure_supervisor()
    options = ScanOptions.parse(given(values) | {"set": words[-1], "motifs": words[0] if len(words) == 2 else None})
    found = scan_sequences(session.project, options)
    if not format and output:
        format = file_suffix(output) if file_suffix(output) in SCAN_FORMATS else "tsv"
    elif not format and session.json:
        format = "json"
    if format:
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
