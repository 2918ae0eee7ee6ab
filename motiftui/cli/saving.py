"""What --format and --output ask for, checked before the work starts."""

from collections.abc import Iterable
from dataclasses import dataclass

import click

from motiftui.cli.output import Session
from motiftui.formats.writing.files import format_suffix
from motiftui.project.results.exporting import FORMATS
from motiftui.project.saving import check_destination, protected_files


@dataclass(frozen=True)
class Saving:
    format: str
    output: str | None  # None for standard output


def choose_format(format: str | None, output: str | None, formats: Iterable[str], default: str = "") -> str:
    known = list(formats)
    chosen = format.lower() if format else format_suffix(output)
    if not format and chosen not in known:
        chosen = default
    if chosen not in known:
        raise click.UsageError(f"Give --format: one of {', '.join(known)}.")
    return chosen


def plan_saving(session: Session, format: str | None, output: str | None, detach: bool = False) -> Saving | None:
    """For a run, which is written once it has ended."""
    if not (format or output):
        return None
    if detach:
        raise click.UsageError("A detached run cannot be written yet. Give --output to `motiftui wait` instead.")
    chosen = choose_format(format, output, FORMATS, "json" if session.json else "")
    if not output or output == "-":
        return Saving(chosen, None)
    check_destination(output, protected_files(session.project, session.inputs))
    return Saving(chosen, output)
