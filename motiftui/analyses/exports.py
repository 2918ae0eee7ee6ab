"""Any analysis's result, in each of the formats that it can be saved in."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from motiftui.analyses.registry import part_of
from motiftui.formats.writing.documents import dumps
from motiftui.formats.writing.tables import write_table
from motiftui.formats.writing.writer import Writer
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif

FOLDER = "folder"  # the format of several files

_MOST_LOGOS = 12
_FIGURES = {"svg": "A figure, as SVG", "png": "A figure, as PNG", "pdf": "A figure, as PDF"}


def list_formats(kind: str) -> dict[str, str]:
    """With a description of each. The default comes first."""
    folder = {FOLDER: "A report, with its tables and figures"} if hasattr(part_of(kind, "export"), "list_files") else {}
    return folder | {name: writer.description for name, writer in _text_writers(kind).items()} | _FIGURES


def list_files(kind: str, result: Any) -> dict[str, Iterable[str]]:
    """The texts of its folder, by name."""
    return dict(part_of(kind, "export").list_files(result))


def export_result(kind: str, result: Any, format: str) -> Iterator[bytes]:
    if format == FOLDER:
        raise InputError("A folder cannot be printed. Give --output FOLDER.")
    if format in _FIGURES:
        return iter([_draw(kind, result, format)])
    return map(str.encode, _text_writers(kind)[format].write(result))


def _text_writers(kind: str) -> dict[str, Writer[Any]]:
    export = part_of(kind, "export")
    return {
        "tsv": Writer("A table", lambda result: write_table(export.table(result))),
        **getattr(export, "WRITERS", {}),
        "json": Writer("Everything, for scripts", lambda result: iter([dumps(export.document(result))])),
    }


def _draw(kind: str, result: Any, format: str) -> bytes:
    """The analysis's own figure, or else the logos of its first rows."""
    from motiftui.logos.figure import draw_motifs  # matplotlib is slow to import

    if find_spec(f"motiftui.analyses.{kind}.figure"):
        return part_of(kind, "figure").draw(result, format)
    table = part_of(kind, "export").table(result)
    motifs: dict[str, Motif] = {}
    for each in filter(None, map(table.motif_of, range(len(table)))):
        if each.label not in motifs:
            if len(motifs) == _MOST_LOGOS:
                break
            motifs[each.label] = replace(each.motif, name=each.title)
    if not motifs:
        raise InputError("This result has no motif to draw.")
    return draw_motifs(list(motifs.values()), format)
