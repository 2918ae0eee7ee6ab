"""Every use of a private part of Textual.

pyproject.toml holds Textual to 8.2.x for these, and tests/ui/test_textual_internals.py fails when one moves.
"""

import re
from collections.abc import Iterable

from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers import linux_driver
from textual.message import Message

# An Escape that begins no sequence. With b, f or Backspace it is how terminals move and delete by words.
_LONE_ESCAPE = re.compile(r"\x1b(?=[^\[Obf\x7f])")
_UNAMBIGUOUS_ESCAPE = "\x1b[27u"  # in the kitty keyboard protocol


class EscapeKeyParser(XTermParser):
    """Textual reads Escape and a key that arrives with it as one key with Alt: Escape, Enter would submit a form."""

    def feed(self, data: str) -> Iterable[Message]:
        return super().feed(_LONE_ESCAPE.sub(_UNAMBIGUOUS_ESCAPE, data))


def install_escape_key_parser() -> None:
    setattr(linux_driver, "XTermParser", EscapeKeyParser)  # noqa: B010


def is_batching_updates(app: App) -> bool:
    """Whether Textual is holding the layout back, as it does for a moment after a switch of screens."""
    return app._batch_count > 0
