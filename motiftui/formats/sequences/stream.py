"""Reading FASTA of any size, a piece at a time."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from motiftui.formats.sequences.records import detect_alphabet
from motiftui.formats.text import open_text, refuse_binary
from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet

_IGNORED = (string.whitespace + string.digits + "-.~").encode()
_ALLOWED = (string.ascii_letters + "*?").encode()
_LINE_STARTS = ">;#"  # of headers and comments
_LONGEST_HEADER = 10_000_000


class Chunk(NamedTuple):
    """A piece of a record, as a set of one sequence. Its pieces come in order and do not overlap."""

    name: str
    offset: int
    sequences: SequenceSet


@dataclass(frozen=True)
class FastaChunks:
    """A plain or compressed FASTA file, which is read afresh each time that it is iterated."""

    path: Path | str
    alphabet: Alphabet | None = None  # recognised from the file's head if None
    size: int = 1 << 20  # characters read at once

    def __iter__(self) -> Iterator[Chunk]:
        alphabet = self.alphabet or self._recognised()
        for name, offset, letters in self.pieces():
            yield Chunk(name, offset, SequenceSet.from_letters([letters], alphabet, [name]))

    def _recognised(self) -> Alphabet:
        sample, known = [], 0
        for _, _, letters in islice(self.pieces(), 100_000):
            sample.append(letters.translate(None, b"Nn")[:10_000])  # a chromosome may open with megabases of N
            known += len(sample[-1])
            if known >= 10_000:
                break
        return detect_alphabet(sample)

    def pieces(self) -> Iterator[tuple[str, int, bytes]]:
        """Name, offset and letters, with their case. Records are named as by `read_records`, less the empty ones."""
        header, name, offset, stops = None, "", 0, b""
        last_number: dict[str, int] = {}
        for is_header, text in self._parts():
            if is_header:
                header, offset, stops = text, 0, b""
                continue
            if header is None and re.fullmatch(r"[ACGTUN]{10,}", "".join(text.upper().split())):
                header = ""  # a first record that lacks its header, not a title
            if header is None:
                continue
            residues = stops + self._letters(text, header)
            letters = residues.rstrip(b"*")  # a protein's closing stop is not a residue
            stops = residues[len(letters) :]
            if letters:
                if offset == 0:
                    name = stem = (header.split(None, 1) or [f"seq_{len(last_number) + 1}"])[0]
                    while name in last_number:
                        last_number[stem] += 1
                        name = f"{stem}_{last_number[stem]}"
                    last_number[name] = 1
                yield name, offset, letters
                offset += len(letters)
        if not last_number:
            raise InputError(f"{self.path} holds no FASTA sequences.")

    def _parts(self) -> Iterator[tuple[bool, str]]:
        """Headers, and the text between them without comments."""
        with open_text(self.path) as handle:
            while text := handle.read(self.size):
                refuse_binary(text, str(self.path))
                position = 0
                marks = _LINE_STARTS if ";" in text or "#" in text else ">"
                while (mark := _find(text, marks, position)) >= 0:
                    yield False, text[position:mark]
                    position = text.find("\n", mark) + 1
                    line = text[mark:position] if position else text[mark:] + handle.readline(_LONGEST_HEADER)
                    position = position or len(text)
                    if line[0] == ">":
                        yield True, line[1:]
                yield False, text[position:]

    def _letters(self, text: str, header: str) -> bytes:
        if not text.isascii():  # no-break spaces, or a byte-order mark where files were joined
            text = "".join(text.replace("\ufeff", "").split())
        letters = text.encode().translate(None, _IGNORED)
        if not letters.isalpha() and (strange := letters.translate(None, _ALLOWED)):
            where = f"{self.path}: record {header.strip()[:40]}"
            raise InputError(f"{where} holds {strange.decode()[0]!r}, which is not a sequence letter.")
        return letters


def _find(text: str, marks: str, position: int) -> int:
    if len(marks) == 1:
        return text.find(marks, position)  # many times faster than a regular expression
    found = re.compile(f"[{marks}]").search(text, position)
    return found.start() if found else -1
