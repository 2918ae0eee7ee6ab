"""The `motiftui` command, which finds the others and turns errors into messages."""

import difflib
import os
import sys
from importlib import import_module
from typing import Any

import click

from motiftui import __version__
from motiftui.cli.sections import MODULES, SECTIONS, TITLES, find_first_word
from motiftui.model.errors import InputError


class Root(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in MODULES:
            return None
        return import_module(f"motiftui.cli.{MODULES[name]}").commands.commands[name]

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for module, names in SECTIONS.items():
            commands = (self.get_command(context, name) for name in names)
            with formatter.section(TITLES[module]):
                formatter.write_dl([(f"{each.name:<10}", each.get_short_help_str(64)) for each in commands if each])

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Options may come before the command. With no command, the app opens."""
        place = find_first_word(args)
        if place is not None and args[place] in MODULES:
            args = [args[place], *args[:place], *args[place + 1 :]]
        elif place is not None and (meant := _closest_command(args[place])):
            raise click.UsageError(f"There is no command {args[place]!r}. Did you mean {meant}?", context)
        else:
            args = [word for word in args if word in ("--help", "-h", "--version")] or ["open", *args]
        return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        try:
            try:
                "".join(context.args).encode()
            except UnicodeEncodeError:
                raise InputError("An argument is not valid UTF-8.") from None
            try:
                return super().invoke(context)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            raise  # click ends quietly
        except (InputError, OSError, MemoryError) as error:
            from motiftui.cli.output import print_error

            print_error(str(error) or "There is not enough memory.")
            if isinstance(error, OSError):
                sys.stdout = None  # or Python would try to flush it again
            context.exit(2)


def _closest_command(word: str) -> str | None:
    """The command that a word most likely stands for, unless it names a project."""
    if os.path.exists(word) or "." in word or os.sep in word:
        return None
    return next(iter(difflib.get_close_matches(word, MODULES, 1, 0.7)), None)


@click.group(cls=Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, message="motiftui %(version)s")
def root() -> None:
    """Find sequence motifs in DNA, RNA and protein.

    `motiftui [PROJECT]` opens the app, and `motiftui demo` opens it on sample data. Every command takes --project
    and --json.
    """


def main() -> None:
    root(prog_name="motiftui")
