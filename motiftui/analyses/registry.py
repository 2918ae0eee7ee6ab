"""The list of analyses. Each is a package here, from which come its command, its form, its job and its history.

spec.py     `Options`, an `AnalysisSpec`
run.py      `run(options, inputs, context) -> Result`; only this module may import the engine
result.py   `Result`, a dataclass of plain values, arrays, motifs and other dataclasses. Projects store it under the
            names of its fields, so none may be renamed, and a new one needs a default.
export.py   `document(result)`, its public JSON; `table(result)`; `headline(result)`, a line for the history;
            optionally `WRITERS`, further formats by name; `list_files(result)`, the names and texts of a folder;
            and `list_motifs(result)` with `choose_motifs(result)`, so that a2.1 and a2 serve as MOTIFS
figure.py   optional: `draw(result, format) -> bytes`; without it, the figure is the logos of the table's first rows

Its view is `render(result, canvas)` in views/analyses/, under the same name.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from motiftui.model.errors import InputError

if TYPE_CHECKING:  # every command reads NAMES before it is handed to the warm engine
    from motiftui.analyses.spec import AnalysisSpec

NAMES = (
    "study",
    "scan",
    "presence",
    "identify",
    "enrich",
    "central",
    "spacing",
    "cluster",
    "variants",
    "predict",
    "similar",
    "evaluate",
)


def options_of(name: str) -> "type[AnalysisSpec]":
    return part_of(name, "spec").Options


def part_of(name: str, part: str) -> ModuleType:
    if name not in NAMES:
        raise InputError(f"There is no analysis {name!r}. Choose from: {', '.join(NAMES)}.")
    return import_module(f"motiftui.analyses.{name}.{part}")
