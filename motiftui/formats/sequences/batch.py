"""What every sequence parser yields, and the cleaning that its text then gets."""

import string
from typing import NamedTuple

from motiftui.model.errors import InputError

IGNORED = (string.whitespace + string.digits).encode()
_ALLOWED = (string.ascii_letters + "-*?").encode()
_GAPS = bytes.maketrans(b".~", b"--")
_MANY_TEXTS = 1000  # from here, one call for all of a batch is quicker than one for each text


class Batch(NamedTuple):
    """Some records as their file has them."""

    headers: list[str]
    texts: list[str]  # of their sequences, with any spaces, digits and gaps


def strip_layout(texts: list[str]) -> list[bytes]:
    """Each text without white space and digits."""
    if len(texts) < _MANY_TEXTS:
        return [text.encode().translate(None, IGNORED) for text in texts]
    return "\0".join(texts).encode().translate(None, IGNORED).split(b"\0")


def parse_row(text: str, where: str) -> bytes:
    """Letters, stops, and gaps as "-". Anything else is refused."""
    row = text.encode().translate(_GAPS, IGNORED)
    if not row.translate(None, _ALLOWED):
        return row
    # Old DOS programs end a file with Ctrl-Z, and GenBank ends a record with //.
    row = "".join(text.split()).rstrip("\x1a").removesuffix("//").encode().translate(_GAPS, IGNORED)
    if invalid := row.translate(None, _ALLOWED):
        raise InputError(f"{where} holds {invalid.decode()[0]!r}, which is not a sequence letter.")
    return row
