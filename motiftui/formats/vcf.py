"""Variants from VCF and BCF, read by htslib."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from motiftui.formats.text import open_text
from motiftui.model.errors import InputError

_BLOCK = 1 << 22  # characters that htslib is given at once
_COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"]


class Variant(NamedTuple):
    """One alternate allele of a record."""

    id: str  # "" where it has none
    chromosome: str
    start: int  # 0-based
    ref: str
    alt: str  # may be symbolic, such as <DEL>; "." where the record has none


def read_variants(path: Path) -> Iterator[Variant]:
    """htslib gets the text through `open_text`, in blocks: on its own it stops at a byte-order mark or empty line."""
    with open_text(path) as text:
        first = text.readline(_BLOCK)
        if first.startswith("BCF\2"):
            yield from _parse(path, path)
            return
        lines = ((number, line.strip()) for number, line in enumerate(chain([first], text), 1) if line.strip())
        header = _read_header(lines, path)
        for block in _split_blocks(lines):
            with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".vcf") as file:
                file.writelines([header, *(f"{line}\t.\t.\t.\n" for _, line in block)])
                file.flush()
                yield from _parse(Path(file.name), path, block)


def _read_header(lines: Iterator[tuple[int, str]], path: Path) -> str:
    """Skip to the line of column names, and give a header for the fields that are passed on."""
    for _, line in lines:
        if line.upper().split("\t")[:5] == _COLUMNS[:5]:
            return "##fileformat=VCFv4.2\n" + "\t".join(_COLUMNS) + "\n"
        if not line.startswith("#"):
            break
    raise InputError(f"{path} is not VCF: its variants must follow the line {' '.join(_COLUMNS)}, separated by tabs.")


def _split_blocks(lines: Iterator[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    """Without the fields after ALT: they are not used, and may be huge or malformed."""
    block, size = [], 0
    for number, line in lines:
        fields = "\t".join(line.split("\t", 5)[:5])
        block.append((number, fields))
        if (size := size + len(fields)) > _BLOCK:
            yield block
            block, size = [], 0
    if block:
        yield block


def _parse(file: Path, source: Path, lines: Sequence[tuple[int, str]] = ()) -> Iterator[Variant]:
    import pysam  # slow to import

    pysam.set_verbosity(0)
    count = 0
    try:
        with pysam.VariantFile(str(file)) as records:
            records.subset_samples([])
            for record in records:
                if not record.alleles or not record.alleles[0].isalpha() or record.start < 0:
                    raise ValueError("no position or reference allele")
                for alt in record.alts or ".":
                    yield Variant(record.id or "", record.chrom, record.start, record.alleles[0].upper(), alt.upper())
                count += 1
    except (OSError, ValueError) as error:
        if count >= len(lines):
            raise InputError(f"{source}: record {count + 1:,} is damaged or cut short.") from error
        number, line = lines[count]
        raise InputError(
            f"{source}: line {number:,} is not a VCF record: {line[:60]!r}. It needs CHROM, POS (in plain digits), ID, "
            "REF and ALT, separated by tabs."
        ) from error
