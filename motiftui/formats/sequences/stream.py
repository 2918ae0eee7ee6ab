"""Reading FASTA of any size, a piece at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motiftui.formats.sequences.batch import parse_row, strip_layout
from motiftui.formats.sequences.fasta import read_blocks, tokenize
from motiftui.formats.sequences.records import detect_alphabet
from motiftui.model.alphabet import Alphabet
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet


class Chunk(NamedTuple):
    """A piece of a record, as a set of one sequence. Its pieces come in order and do not overlap."""

    name: str
    offset: int
    sequences: SequenceSet


@dataclass(frozen=True)
class FastaChunks:
    """A plain or compressed FASTA file, which is read afresh each time that it is iterated."""

    path: Path | str
    alphabet: Alphabet | None = None  # detected from the file's head if None
    size: int = 1 << 20  # characters read at once

    def __iter__(self) -> Iterator[Chunk]:
        alphabet = self.alphabet or self._detect_alphabet()
        encoding = alphabet.encoding()  # once: for a short record it takes longer than the record
        for name, offset, letters in read_pieces(self.path, self.size):
            codes = np.frombuffer(bytearray(letters).translate(encoding), np.uint8)
            yield Chunk(name, offset, SequenceSet(alphabet, codes, np.array([0, len(codes)], np.int64), [name]))

    def _detect_alphabet(self) -> Alphabet:
        sample, known = [], 0
        for _, _, letters in islice(read_pieces(self.path, self.size), 100_000):
            sample.append(letters.translate(None, b"Nn")[:10_000])  # a chromosome may open with megabases of N
            known += len(sample[-1])
            if known >= 10_000:
                break
        return detect_alphabet(sample)


def read_pieces(path: Path | str, size: int) -> Iterator[tuple[str, int, bytes]]:
    """Name, offset and letters, with their case. Records are named as by `read_records`, less the empty ones."""
    header, name, offset, stops = "", "", 0, b""
    last_number: dict[str, int] = {}
    for continuation, batch in tokenize(read_blocks(path, size)):
        texts = [continuation, *batch.texts]
        for new_header, text, letters in zip([None, *batch.headers], texts, strip_layout(texts), strict=True):
            if new_header is not None:
                header, offset, stops = new_header, 0, b""
            if stops or not letters.isalpha():
                row = stops + parse_row(text, f"{path}: record {header.strip()[:40]}").replace(b"-", b"")
                letters = row.rstrip(b"*")  # a stop is a residue only if letters follow it
                stops = row[len(letters) :]
            if letters:
                if offset == 0:
                    name = _claim_name(header, last_number)
                yield name, offset, letters
                offset += len(letters)
    if not last_number:
        raise InputError(f"{path} holds no FASTA sequences.")


def _claim_name(header: str, last_number: dict[str, int]) -> str:
    """A name that no earlier record has. `last_number` holds each name so far, and the last suffix given to it."""
    words = header.split(None, 1)
    name = stem = words[0] if words else f"seq_{len(last_number) + 1}"
    while name in last_number:
        last_number[stem] += 1
        name = f"{stem}_{last_number[stem]}"
    last_number[name] = 1
    return name
