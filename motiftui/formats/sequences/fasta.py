"""FASTA: the one tokenizer, for whole texts and for streams, and the writer.

Not Biopython's parser, which refuses or misreads titles, indented headers, comments and joined files.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from motiftui.formats.sequences.batch import Batch
from motiftui.formats.text import normalise_text, open_text
from motiftui.model.sets.records import Records

HEADER_START = r'(?m)^[^\S\n]*"?>'

_BLOCK = 1 << 20
_LONGEST_HEADER = 10_000_000
_SHORTEST_HEADERLESS = 10  # fewer nucleotide letters than this may be a title


def tokenize(blocks: Iterable[str]) -> Iterator[tuple[str, Batch]]:
    """For each block, the text that continues the record before it, and the records that start in it.

    A block may end within a sequence, but not within a header or a comment.
    """
    started = False
    for block in blocks:
        if ";" in block or "#" in block:
            block = re.sub(r"\n[ \t]*[;#].*", "", "\n" + block)
        if not started:
            first = re.search(HEADER_START, block)
            start = first.start() if first else len(block)
            preamble, block = "".join(block[:start].split()), block[start:]
            if len(preamble) >= _SHORTEST_HEADERLESS and not preamble.strip("ACGTUNacgtun"):
                yield "", Batch([""], [preamble])  # a first record that lacks its header, not a title
            elif not first:
                continue
        if '"' in block:  # a spreadsheet quotes a header that holds a comma
            block = re.sub(r'(?m)^"(>.*)"[ \t]*$', lambda line: line[1].replace('""', '"'), block)
        parts = _split_at_headers(block)
        yield parts[0] if started else "", Batch(parts[1::2], parts[2::2])
        started = True


def _split_at_headers(block: str) -> list[str]:
    """Text, header, text and so on. `find` is many times faster than a regular expression over a long sequence."""
    start = block.find(">")
    if start < 0:
        return [block]
    end = block.find("\n", block.rfind(">")) + 1 or len(block)
    parts = re.split(r">(.*)", block[start:end])
    parts[0] = block[:start]
    parts[-1] += block[end:]
    return parts


def parse_fasta(text: str, source: str, progress: Callable[[float], None] | None = None) -> Iterator[Batch]:
    return (batch for _, batch in tokenize(_split_at_records(text, progress)))


def _split_at_records(text: str, progress: Callable[[float], None] | None) -> Iterator[str]:
    """Blocks of whole records, so that none continues another."""
    first = re.search(HEADER_START, text)
    start = 0
    while first and start < len(text):
        end = text.find("\n>", max(start, first.start()) + _BLOCK) + 1 or len(text)
        yield text[start:end]
        start = end
        if progress:
            progress(end / len(text))


def read_blocks(path: Path | str, size: int) -> Iterator[str]:
    """A file in blocks for `tokenize`: `size` characters, and the rest of any header or comment that they end in."""
    with open_text(path) as handle:
        while block := handle.read(size):
            last_line = block[block.rfind("\n") + 1 :]
            if any(mark in last_line for mark in '>;#"\x1b'):
                block += handle.readline(_LONGEST_HEADER)
            yield normalise_text(block, str(path))


def write_fasta(records: Records) -> Iterator[str]:
    for name, description, letters in zip(records.names, records.descriptions, records.letters, strict=True):
        header = f"{name} {description}".strip()
        yield f">{header}\n{letters.decode()}\n"
