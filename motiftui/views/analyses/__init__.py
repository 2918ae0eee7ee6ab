"""The view of each analysis: a module under its name, with `render(result, canvas)`."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from rich.text import Text

from motiftui.views.text import Canvas


def render_result(kind: str, result: Any, canvas: Canvas) -> Sequence[Text]:
    return import_module(f"{__name__}.{kind}").render(result, canvas)
