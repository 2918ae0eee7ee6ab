"""Commands for the user's motif libraries."""

from collections.abc import Sequence
from typing import Any

import click

from motiftui.cli.options import command, flags, given
from motiftui.cli.output import Session
from motiftui.cli.sections import find_first_word, move_to_front
from motiftui.formats.motifs.libraries import AUTOMATIC, load_library
from motiftui.project.documents.libraries import library_contents_document, library_document
from motiftui.project.documents.sets import set_document
from motiftui.project.libraries import LibraryOptions, add_library, list_libraries, remove_library
from motiftui.views.libraries import LIBRARY_COLUMNS, describe_library, format_library_row, render_library
from motiftui.views.parts.text import render_table

commands = click.Group()


class Subcommands(click.Group):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Options may come before the subcommand, as they may before a command."""
        place = find_first_word(args)
        return super().parse_args(context, args if place is None else move_to_front(args, place))


@commands.group("library", cls=Subcommands)
def library() -> None:
    """Keep collections of known motifs, for all your projects."""


@command(library, "add")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@flags(LibraryOptions)
def add(session: Session, files: Sequence[str], **values: Any) -> None:
    """Keep motif files, or a folder of them, as a library.

    You can then give its name wherever you would give jaspar.
    """
    added = add_library(files, LibraryOptions.parse(given(values)))
    session.answer(
        lambda: library_document(added),
        lambda canvas: [f"Added the library {added.name}.", *describe_library(added, canvas.width)],
    )


@command(library, "list")
def list_(session: Session) -> None:
    """List the libraries."""
    libraries = list_libraries()
    session.answer(
        lambda: list(map(library_document, libraries)),
        lambda canvas: render_table(LIBRARY_COLUMNS, list(map(format_library_row, libraries)), canvas.width),
    )


@command(library, "show")
@click.argument("name")
def show(session: Session, name: str) -> None:
    """List the motifs of a library, or of a part such as 'jaspar:SOX*'."""
    found = load_library(name)
    session.answer(lambda: library_contents_document(found), lambda canvas: render_library(found, canvas.width))


@command(library, "use")
@click.argument("name")
@click.argument("key", metavar="SET")
def use(session: Session, name: str, key: str) -> None:
    """Choose the library that names the motifs of a set's later runs.

    To go back to the default, give automatic as the NAME.
    """
    sets = session.project.sets
    info = sets.get(key)
    sets.set_library(info, None if name.lower() == AUTOMATIC else name)
    session.say(set_document(sets.get(info.id)), f"The library of the set {info.name} is now {name}.")


@command(library, "remove")
@click.argument("name")
def remove(session: Session, name: str) -> None:
    """Remove a library. Runs keep the names that it gave them."""
    remove_library(name)
    session.say({"deleted": "library", "which": name}, f"Removed the library {name}.")
