"""The `motiftui` command, which finds the others and turns errors into messages."""

import difflib
import os
import sys
from importlib import import_module
from typing import Any

import click

from motiftui import __version__
from motiftui.cli.sections import COMPLETION_VARIABLE, MODULES, SECTIONS, TITLES, find_first_word, move_to_front
from motiftui.model.errors import InputError

# Programs of the MEME Suite and HOMER, and the commands that take their place.
_PEERS = {
    "streme": "run discover",
    "dreme": "run discover",
    "meme-chip": "study",
    "xstreme": "study",
    "findmotifsgenome.pl": "study",
    "findmotifs.pl": "study",
    "fimo": "scan",
    "tomtom": "identify",
    "sea": "enrich",
    "ame": "enrich",
    "centrimo": "central",
    "spamo": "spacing",
}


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

    def shell_complete(self, context: click.Context, typed: str) -> list[Any]:
        """Click would import every command, for its help."""
        from click.shell_completion import CompletionItem

        if names := [name for name in self.list_commands(context) if name.startswith(typed)]:
            return [CompletionItem(name) for name in names]
        return click.Command.shell_complete(self, context, typed) or [CompletionItem(typed, type="file")]

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Options may come before the command. With no command, the app opens."""
        place = find_first_word(args)
        if place is not None and args[place] in MODULES:
            args = move_to_front(args, place)
        elif not context.resilient_parsing:  # as it is while a shell completes a word
            if place is not None:
                _refuse_mistyped(args[place:], context)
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


def _refuse_mistyped(words: list[str], context: click.Context) -> None:
    """A word in the command's place names a project, unless it is more likely a slip."""
    from motiftui.algorithms.registry import NAMES

    word = words[0]
    if os.path.isfile(word):
        return
    if ours := _PEERS.get(word.lower()):
        raise click.UsageError(f"There is no command {word!r}. Its work is done by: motiftui {ours}", context)
    if "." in word or os.sep in word:
        return
    meanings = {name: f"run {name}" for name in NAMES} | {"help": "--help", "version": "--version"}
    meanings |= {name: name for names in SECTIONS.values() for name in names}
    close = difflib.get_close_matches(word.lower(), meanings, 1, 0.7)
    alone = find_first_word(words[1:]) is None
    if close or not alone:
        suggestion = f" Did you mean {meanings[close[0]]}?" if close else ""
        as_project = f" To open a new project of that name, give ./{word}" if alone else ""
        raise click.UsageError(f"There is no command {word!r}.{suggestion}{as_project}", context)


@click.group(cls=Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, message="motiftui %(version)s")
def root() -> None:
    """Find sequence motifs in DNA, RNA and protein.

    `motiftui [PROJECT]` opens the app, and `motiftui demo` opens it on sample data. Every command takes --project
    and --json.
    """


def main() -> None:
    root(prog_name="motiftui", complete_var=COMPLETION_VARIABLE)
