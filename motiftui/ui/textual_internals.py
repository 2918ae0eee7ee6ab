"""Every use of a private part of Textual.

pyproject.toml holds Textual to 8.2.x for these, and tests/ui/test_textual_internals.py fails when one moves.
"""

import re
import select
from collections.abc import Iterable
from dataclasses import dataclass

from textual import constants
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.drivers import linux_driver
from textual.message import Message

# An Escape that begins no sequence. With b, f or Backspace it is how terminals move and delete by words.
_LONE_ESCAPE = re.compile(r"\x1b(?=[^\[Obf\x7f])")
_UNAMBIGUOUS_ESCAPE = "\x1b[27u"  # in the kitty keyboard protocol
_STDIN = 0
_ANSWER = re.compile(
    r"\x1b\[6;(?P<cell>\d{1,9};\d{1,9})t|\x1b\[\?(?P<attributes>[\d;]+)c|\x1b_Gi=1;(?P<kitty>[ -~]+)\x1b\\"
)
_ANSWER_BEGUN = re.compile(r"\x1b(?:\[(?:6;|\?)[\d;]*|_Gi=[ -~]{0,200}\x1b?)\Z")  # the rest is still on its way


@dataclass
class TerminalAnswer(Message):
    kind: str  # the name of its group in _ANSWER
    fields: list[str]


class EscapeKeyParser(XTermParser):
    """Textual reads Escape and a key that arrives with it as one key with Alt: Escape, Enter would submit a form.

    It would also take the terminal's answers to ui/graphics.py for typing.
    """

    _held = ""

    def feed(self, data: str) -> Iterable[Message]:
        if not data:  # the end of input
            yield from super().feed(data)
            return
        data, self._held = self._held + data, ""
        if begun := _ANSWER_BEGUN.search(data):
            data, self._held = data[: begun.start()], begun[0]
        for answer in _ANSWER.finditer(data):
            kind = str(answer.lastgroup)
            yield TerminalAnswer(kind, answer[kind].split(";"))
        if keys := _ANSWER.sub("", data):
            yield from super().feed(_LONE_ESCAPE.sub(_UNAMBIGUOUS_ESCAPE, keys))
        if keys.endswith("\x1b"):
            # Unless more comes, the driver would sleep for 100 ms before it saw that the delay was over.
            select.select([_STDIN], [], [], constants.ESCAPE_DELAY)


def install_escape_key_parser() -> None:
    setattr(linux_driver, "XTermParser", EscapeKeyParser)  # noqa: B010


def is_batching_updates(app: App) -> bool:
    """Whether Textual is holding the layout back, as it does for a moment after a switch of screens."""
    return app._batch_count > 0


def find_driver(app: App) -> Driver | None:
    return app._driver
