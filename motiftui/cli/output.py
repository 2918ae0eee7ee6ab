"""Printing: JSON or text on stdout, and progress on stderr if that is a terminal."""

import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from rich.console import COLOR_SYSTEMS, Console
from rich.segment import Segment
from rich.text import Span, Text

from motiftui.formats.writing.documents import dumps
from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.project.saving import save
from motiftui.units import blank_controls
from motiftui.views.parts.charts import render_bar
from motiftui.views.parts.terminal import needs_ascii, to_ascii
from motiftui.views.parts.text import Canvas, Cell, Column, as_text, fit_cell, render_table

_PIPED_WIDTH = 160
_WIDEST_PAGE = 120


@dataclass(frozen=True)
class Session:
    """What every command is given."""

    project: Project
    json: bool
    ascii: bool
    inputs: tuple[str, ...] = ()  # every word of the command that may name a file to read
    for_app: bool = False  # the app runs the command, and reads its progress as a number on each line

    def answer(self, document: Callable[[], Any], view: Callable[[Canvas], Iterable[Text | str]]) -> None:
        if self.json:
            sys.stdout.write(dumps(document()))
        else:
            self.print(view)

    def print(self, view: Callable[[Canvas], Iterable[Text | str]]) -> None:
        """Nothing, under --json."""
        if self.json:
            return
        console, terminal = Console(), sys.stdout.isatty()
        width = min(shutil.get_terminal_size().columns, 200) if terminal else _PIPED_WIDTH
        for line in view(Canvas(width, 24, self.ascii)):
            text = as_text(line)
            plain = (to_ascii(text.plain) if self.ascii else text.plain).rstrip()
            sys.stdout.write((_with_ansi_styles(console, plain, text) if terminal else plain) + "\n")

    def answer_with_table(
        self,
        items: Sequence[Any],
        document: Callable[[Any], Any],
        columns: Sequence[Column],
        format_row: Callable[[Any], list[Cell]],
        absent: str,
    ) -> None:
        """A document or a row for each item. `absent` stands in for an empty table."""
        self.answer(
            lambda: list(map(document, items)),
            lambda canvas: render_table(columns, list(map(format_row, items)), canvas.width) if items else [absent],
        )

    def say(self, document: Any, *lines: str) -> None:
        self.answer(lambda: document, lambda canvas: lines)

    def warn(self, notes: Iterable[str]) -> None:
        """For notes that would otherwise be lost, or spoil what is being written."""
        for note in notes:
            print(to_ascii(blank_controls(note)) if self.ascii else blank_controls(note), file=sys.stderr)

    def say_saved(self, format: str, path: object) -> None:
        self.say({"format": format, "path": str(path)}, f"Saved {path}")

    def write_as(self, format: str, pieces: Iterable[bytes], output: str | None) -> None:
        """To a file, or else to stdout."""
        binary = format in ("png", "pdf", "db")
        if output and output != "-":
            path = save(self.project, pieces, output, self.inputs)
            self.say_saved(format, path)
        elif binary and (self.json or sys.stdout.isatty()):
            raise InputError(f"A {format.upper()} file cannot be printed. Give --output PATH.")
        elif self.json and format != "json":
            self.say({"format": format, "text": b"".join(pieces).decode()})
        else:
            sys.stdout.buffer.writelines(pieces)

    @contextmanager
    def status(self) -> Iterator[Callable[[Callable[[int], Text]], None]]:
        """Gives a function that shows a line, made for a width, in place of the last."""
        shown, due = False, time.monotonic() + 0.3

        def show(line: Callable[[int], Text]) -> None:
            nonlocal shown, due
            if sys.stderr.isatty() and time.monotonic() > due:
                width = shutil.get_terminal_size().columns - 1
                text = fit_cell(line(width), width).plain
                print(f"\r{to_ascii(text) if self.ascii else text}", end="", file=sys.stderr, flush=True)
                shown, due = True, time.monotonic() + 0.15

        try:
            yield show
        finally:
            if shown:
                print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    @contextmanager
    def progress(self, label: str) -> Iterator[Callable[[float], None]]:
        if self.for_app:
            yield lambda fraction: print(f"{fraction:.3f}", file=sys.stderr)
            return
        with self.status() as show:
            yield lambda fraction: show(
                lambda width: Text.assemble(f"{label} ", render_bar(fraction, 30), f" {fraction:.0%}")
            )


def page_width(canvas: Canvas) -> int:
    """For prose and logos, which unlike tables read worse across a wide terminal."""
    return min(canvas.width, _WIDEST_PAGE)


def _with_ansi_styles(console: Console, plain: str, like: Text) -> str:
    """With the escape codes for another's styles. `Console.print` would lay each line out afresh, which is slow."""
    system = COLOR_SYSTEMS.get(console.color_system or "")
    segments = Text(plain, spans=[Span(0, len(plain), like.style), *like.spans]).render(console)
    return "".join(
        style.render(part, color_system=system) if style else part
        for part, style, _ in (Segment.remove_color(segments) if console.no_color else segments)
    )


def print_error(message: str) -> None:
    text = " ".join(map(blank_controls, message.splitlines()))
    print(f"Error: {to_ascii(text) if needs_ascii() else text}", file=sys.stderr)
