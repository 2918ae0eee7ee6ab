"""Commands that make and list sets."""

import os
import signal
import sys
from typing import Any

import click
from rich.text import Text

from motiftui.cli.options import command, flags, given, output_option
from motiftui.cli.output import Session
from motiftui.project.documents.sets import answer_document, set_document
from motiftui.project.forms import DeriveOptions, ImportOptions, PlantOptions
from motiftui.project.sets.deriving import derive_set
from motiftui.project.sets.exporting import export_set
from motiftui.project.sets.importing import expand_patterns, find_or_import_set, import_files, import_text
from motiftui.project.sets.info import SetInfo
from motiftui.units import blank_controls
from motiftui.views.sets import SET_COLUMNS, format_set_row, render_set

commands = click.Group()


@command(commands, "import")
@click.argument("words", metavar="FILE...", nargs=-1, required=True)
@flags(ImportOptions)
def import_(session: Session, words: tuple[str, ...], **values: Any) -> None:
    """Store sequences, peaks or genes' promoters as a set.

    Each FILE makes one set. It may be compressed, or a pattern such as "peaks/*.bed"; - reads standard input.
    """
    files = expand_patterns(["/dev/stdin" if word == "-" else word for word in words])
    options = ImportOptions.parse(given(values))
    if session.for_app and words == ("-",):
        _summarise(session, import_text(session.project.sets, sys.stdin.buffer.read().decode(), options))
        return
    with session.progress("Importing") as progress:
        added = import_files(session.project.sets, files, options, progress, _ignore_interrupts)
    if len(words) == 1 and (words[0] == "-" or files[0] == os.path.expanduser(words[0])):
        _summarise(session, added[0])
    else:
        session.answer(
            lambda: list(map(set_document, added)),
            lambda canvas: [line for info in added for line in [*_render_summary(info, canvas.width), Text()]][:-1],
        )


def _ignore_interrupts() -> None:
    """Once the sets are being committed it is too late to stop, and the command must not say that it was stopped."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@command(commands, "sets")
def sets(session: Session) -> None:
    """List the sequence sets."""
    found = session.project.sets.all()
    absent = "There are no sets yet. Add one with: motiftui import FILE"
    session.answer_with_table(found, set_document, SET_COLUMNS, format_set_row, absent)


@command(commands, "plant")
@flags(PlantOptions)
def plant(session: Session, **values: Any) -> None:
    """Make a set with a planted motif, and store its true sites."""
    from motiftui.project.sets.truth import plant_set

    _summarise(session, plant_set(session.project, PlantOptions.parse(given(values))))


@command(commands, "derive")
@click.argument("parent", metavar="SET_OR_FILE")
@flags(DeriveOptions)
def derive(session: Session, parent: str, **values: Any) -> None:
    """Make a set from another.

    Keep the sequences with or without a motif, or the top N; trim, mask, deduplicate or shuffle them; or draw
    GC-matched controls from a genome.
    """
    options, sets = DeriveOptions.parse(given(values)), session.project.sets
    _summarise(session, derive_set(session.project, find_or_import_set(sets, parent), options))


@command(commands, "fasta")
@click.argument("name", metavar="SET")
@output_option
def fasta(session: Session, name: str, output: str | None) -> None:
    """Write a set's sequences as FASTA."""
    session.write_as("fasta", export_set(session.project, session.project.sets.get(name)), output)


def _summarise(session: Session, info: SetInfo) -> None:
    def document() -> dict[str, Any]:
        return set_document(info) | answer_document(session.project, info)

    session.answer(document, lambda canvas: _render_summary(info, canvas.width))


def _render_summary(info: SetInfo, width: int) -> list[Text]:
    return [Text(blank_controls(f"Set {info.name}"), "bold"), *render_set(info, width)]
