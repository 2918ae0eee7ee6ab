"""Commands that make and list sets."""

from typing import Any

import click
from rich.text import Text

from motiftui.cli.options import command, flags, given, output_option
from motiftui.cli.output import Session, table_or_message
from motiftui.project.documents.sets import answer_document, set_document
from motiftui.project.exports import export_set
from motiftui.project.forms import DeriveOptions, ImportOptions, PlantOptions
from motiftui.project.sets.deriving import derive_set
from motiftui.project.sets.importing import find_or_import_set, import_file
from motiftui.project.sets.sets import SetInfo
from motiftui.views.sets import SET_COLUMNS, format_set_row, render_set
from motiftui.views.text import blank_controls, render_table

commands = click.Group()


@command(commands, "import")
@click.argument("file")
@flags(ImportOptions)
def import_(session: Session, file: str, **values: Any) -> None:
    """Store sequences, or peaks with their genome, as a set.

    FILE may be compressed; - reads standard input.
    """
    with session.progress("Importing") as progress:
        file = "/dev/stdin" if file == "-" else file
        info = import_file(session.project.sets, file, ImportOptions.parse(given(values)), progress)
    _summarise(session, info)


@command(commands, "sets")
def sets(session: Session) -> None:
    """List the sequence sets."""
    found = session.project.sets.all()
    absent = "There are no sets yet. Add one with: motiftui import FILE"
    session.answer(
        lambda: list(map(set_document, found)),
        lambda canvas: table_or_message(
            render_table(SET_COLUMNS, list(map(format_set_row, found)), canvas.width), found, absent
        ),
    )


@command(commands, "plant")
@flags(PlantOptions)
def plant(session: Session, **values: Any) -> None:
    """Make a set with a planted motif, and store its answer."""
    from motiftui.project.sets.truth import plant_set

    _summarise(session, plant_set(session.project, PlantOptions.parse(given(values))))


@command(commands, "derive")
@click.argument("parent", metavar="SET_OR_FILE")
@flags(DeriveOptions)
def derive(session: Session, parent: str, **values: Any) -> None:
    """Make a set from another.

    It may be the top N, trimmed, masked, free of duplicates, shuffled, or controls from a genome.
    """
    options, sets = DeriveOptions.parse(given(values)), session.project.sets
    _summarise(session, derive_set(sets, find_or_import_set(sets, parent), options))


@command(commands, "fasta")
@click.argument("name", metavar="SET")
@output_option
def fasta(session: Session, name: str, output: str | None) -> None:
    """Write a set's sequences as FASTA."""
    session.write_as("fasta", export_set(session.project, session.project.sets.get(name)), output)


def _summarise(session: Session, info: SetInfo) -> None:
    def document() -> dict[str, Any]:
        return set_document(info) | answer_document(session.project, info)

    session.answer(
        document, lambda canvas: [Text(blank_controls(f"Set {info.name}"), "bold"), *render_set(info, canvas.width)]
    )
