"""Matrices as CIS-BP and UniPROBE have them."""

import re
from collections.abc import Iterator

from motiftui.formats.motifs.entry import ROW_START, MotifEntry, content_lines, parse_numbers

_LETTER_HEADER = re.compile(r"(?:pos(?:ition)?\W+)?\W*((?:[ACGTU]\W+){3}[ACGTU])\W*", re.IGNORECASE)
_CISBP_FIELD = re.compile(r"(motif|tf name|rbp name|family)\W\s*(.*)", re.IGNORECASE)
_UNIPROBE_ROW = re.compile(r"([ACGT]):\s*(.*)", re.IGNORECASE)
_UNIPROBE_NAME = re.compile(r"(?:(?:gene|protein):\s*|\d+\s+)?(\S+)", re.IGNORECASE)


def is_cisbp(text: str) -> bool:
    return any(map(_LETTER_HEADER.fullmatch, content_lines(text)))


def parse_cisbp(text: str) -> Iterator[MotifEntry]:
    """A row for each position, with or without its number, under a header such as `Pos A C G T`.

    Lines above a header may name the motif. CIS-BP leaves the matrix out where it may not publish one.
    """
    fields: dict[str, str] = {}
    entries: list[MotifEntry] = []
    for line in content_lines(text):
        if header := _LETTER_HEADER.fullmatch(line):
            name = fields.get("tf name") or fields.get("rbp name", "")
            letters = "".join(filter(str.isalpha, header[1]))
            entries.append(MotifEntry(fields.get("motif", ""), name, letters, family=fields.get("family", "")))
            fields = {}
        elif entries and not fields and ROW_START.match(line):
            rows, numbers = entries[-1].rows, parse_numbers(line, line)
            numbered = len(numbers) == 5 and numbers[0] in (len(rows), len(rows) + 1)
            rows.append(numbers[1:] if numbered else numbers)
        elif line[0] == ">":
            fields["motif"], fields["tf name"] = [*line[1:].split(None, 1), "", ""][:2]
        elif field := _CISBP_FIELD.fullmatch(line):
            fields[field[1].lower()] = field[2]
    return (entry for entry in entries if entry.rows)


def is_uniprobe(text: str) -> bool:
    lines = content_lines(text)
    return any(map(_UNIPROBE_ROW.match, lines)) and not any(line[0] == ">" for line in lines)


def parse_uniprobe(text: str) -> Iterator[MotifEntry]:
    """A title, then rows A: to T:. Seed-and-Wobble's full output has scores and energies too, which are passed over."""
    name, wanted = "", True
    rows: dict[str, list[float]] = {}
    for line in content_lines(text):
        if row := _UNIPROBE_ROW.match(line):
            if row[1].upper() in rows:
                raise ValueError(f"motif {name} has two rows for {row[1]}")
            rows[row[1].upper()] = parse_numbers(row[2], line)
            if len(rows) == 4:
                if len(set(map(len, rows.values()))) > 1:
                    raise ValueError(f"motif {name} has lines of different lengths")
                if wanted:
                    yield MotifEntry(name, "", "".join(rows), list(map(list, zip(*rows.values(), strict=True))))
                rows = {}
        elif rows:
            break
        elif re.match(r"(enrichment score|energy|probability) matrix", line, re.IGNORECASE):
            wanted = line.lower().startswith("probability")
        elif not re.match(r"P[O0]\s", line, re.IGNORECASE) and (title := _UNIPROBE_NAME.match(line)):
            name, wanted = title[1], True
    if rows:
        raise ValueError(f"motif {name} needs a row for each of A, C, G and T")
