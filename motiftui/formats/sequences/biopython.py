"""The sequence formats that Biopython reads."""

import io
import warnings
from collections.abc import Iterator
from pathlib import Path

from motiftui.formats.sequences.batch import Batch
from motiftui.model.errors import InputError


def parse_with_biopython(text: str, source: str, format: str) -> Iterator[Batch]:
    if format.endswith("xml"):
        return read_with_biopython(io.BytesIO(text.lstrip().encode()), source, format)
    return read_with_biopython(io.StringIO(text.lstrip("\n").rstrip() + "\n"), source, format)


def read_with_biopython(handle: io.IOBase | Path, source: str, format: str) -> Iterator[Batch]:
    from Bio import SeqIO  # slow to import, and FASTA does without it

    try:
        with warnings.catch_warnings(action="ignore"):
            for record in SeqIO.parse(handle, format):
                description = record.description.removeprefix(record.id).replace("<unknown description>", "")
                yield Batch([f"{record.id} {description}"], [str(record.seq)])
    except Exception as error:  # its many parsers raise many kinds
        raise InputError(f"Cannot read {source} as {format}: {error or type(error).__name__}") from error
