"""Variants from VCF and BCF. Only the first five fields are used; the others may be huge or malformed."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from motiftui.formats.text import HEAD, open_text
from motiftui.model.errors import InputError

_COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT"]
_RECORD = re.compile(r"([^\t]+)\t([1-9][0-9]{0,11})\t([^\t]*)\t([A-Za-z]+)\t([^\t]+)")


class Variant(NamedTuple):
    """One alternate allele of a record."""

    id: str  # "" where it has none
    chromosome: str
    start: int  # 0-based
    ref: str
    alt: str  # may be symbolic, such as <DEL>; "." where the record has none


def read_variants(path: Path) -> Iterator[Variant]:
    """Not htslib's reader of text, which stops at a byte-order mark or an empty line."""
    with open_text(path) as text:
        first = text.readline(HEAD)
        if first.startswith("BCF\2"):
            yield from _read_bcf(path)
            return
        lines = ((number, line.strip()) for number, line in enumerate(chain([first], text), 1) if line.strip())
        _skip_header(lines, path)
        for number, line in lines:
            if not (record := _RECORD.match(line)):
                raise InputError(
                    f"{path}: line {number:,} is not a VCF record: {line[:60]!r}. It needs CHROM, POS (in plain "
                    "digits), ID, REF and ALT, separated by tabs."
                )
            chromosome, position, id, ref, alts = record.groups()
            yield from _split_alleles(id, chromosome, int(position) - 1, ref, alts.split(","))


def _skip_header(lines: Iterator[tuple[int, str]], path: Path) -> None:
    for _, line in lines:
        if line.upper().split("\t")[:5] == _COLUMNS:
            return
        if not line.startswith("#"):
            break
    raise InputError(f"{path} is not VCF: its variants must follow the line {' '.join(_COLUMNS)}, separated by tabs.")


def _read_bcf(path: Path) -> Iterator[Variant]:
    import pysam  # slow to import

    pysam.set_verbosity(0)
    try:
        with pysam.VariantFile(str(path)) as records:
            records.subset_samples([])
            for record in records:
                if not record.ref or record.start < 0:
                    raise ValueError("a record has no position or no reference allele")
                yield from _split_alleles(record.id or ".", record.chrom, record.start, record.ref, record.alts or ".")
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path} as BCF; it may be damaged or cut short: {error}.") from error


def _split_alleles(id: str, chromosome: str, start: int, ref: str, alts: Iterable[str]) -> list[Variant]:
    return [Variant("" if id == "." else id, chromosome, start, ref.upper(), alt.upper() or ".") for alt in alts]
