"""The keys in force on a screen, for the key bar, the help and the list of commands."""

from typing import Any

from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

_KEY_NAMES = {
    "question_mark": "?", "slash": "/", "escape": "esc", "less_than_sign": "<", "greater_than_sign": ">",
    "left_square_bracket": "[", "right_square_bracket": "]", "pagedown": "pgdn", "pageup": "pgup",
}  # fmt: skip


def format_keys(keys: list[str]) -> str:
    return " ".join(_KEY_NAMES.get(key, key) for key in keys)


def list_active_keys(screen: Screen[Any]) -> list[tuple[str, DOMNode, Binding]]:
    """Each action that is open now: its keys, who takes it, and its binding."""
    actions: dict[tuple[DOMNode, str], tuple[list[str], Binding]] = {}
    for key, active in screen.active_bindings.items():
        if active.enabled and active.binding.description and "copy" not in active.binding.action:
            keys, _ = actions.setdefault((active.node, active.binding.action), ([], active.binding))
            keys.append(key)
    return [(format_keys(keys), node, binding) for (node, _), (keys, binding) in actions.items()]
