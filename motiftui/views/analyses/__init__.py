"""The view of each analysis: a module under its name, with `render(result, canvas)` for the command line.

For the app it may have `list_tabs(result, project)`; without that, the app shows its table and then that text.
"""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any

from rich.text import Text

from motiftui.analyses.registry import part_of
from motiftui.analyses.running import prepare_result_type
from motiftui.project.project import Project
from motiftui.views.parts.text import Canvas
from motiftui.views.sheets.sheet import Panel, Sheet, Tab


def render_result(kind: str, result: Any, canvas: Canvas) -> Sequence[Text]:
    return import_module(f"{__name__}.{kind}").render(result, canvas)


def list_tabs(kind: str, result: Any, project: Project) -> list[Tab]:
    view = import_module(f"{__name__}.{kind}")
    if hasattr(view, "list_tabs"):
        return view.list_tabs(result, project)
    return [Sheet("Table", part_of(kind, "export").table(result)), Panel("Summary", partial(view.render, result))]


def prepare_view(kind: str) -> None:
    """Do now what would slow the first result of this kind to open."""
    import_module(f"{__name__}.{kind}")
    prepare_result_type(kind)
