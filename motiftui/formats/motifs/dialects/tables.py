"""Matrices as CIS-BP and UniPROBE have them."""

import re
from collections.abc import Iterator

from motiftui.formats.motifs.entry import ROW_START, MotifEntry, content_lines, parse_numbers

_CISBP_FIELD = re.compile(r"(motif|tf name|rbp name|family)\W\s*(.*)", re.IGNORECASE)
_UNIPROBE_ROW = re.compile(r"([ACGT]):\s*(.*)", re.IGNORECASE)
_UNIPROBE_NAME = re.compile(r"(?:(?:gene|protein):\s*|\d+\s+)?(\S+)", re.IGNORECASE)


def is_cisbp(text: str) -> bool:
    return any(_read_titles(line) for line in content_lines(text) if not ROW_START.match(line))


def parse_cisbp(text: str) -> Iterator[MotifEntry]:
    """A row for each position, under a header such as `Pos A C G T`.

    Lines above a header may name the motif. CIS-BP leaves the matrix out where it may not publish one.
    """
    fields: dict[str, str] = {}
    titles: list[str] = []
    entries: list[MotifEntry] = []
    for line in content_lines(text.replace('"', "")):
        if entries and not fields and ROW_START.match(line):
            entries[-1].rows.append(_parse_row(line, titles, len(entries[-1].rows)))
        elif found := _read_titles(line):
            titles, name = found, fields.get("tf name") or fields.get("rbp name", "")
            letters = "".join(title for title in titles if len(title) == 1)
            entries.append(MotifEntry(fields.get("motif", ""), name, letters, family=fields.get("family", "")))
            fields = {}
        elif line[0] == ">":
            fields["motif"], fields["tf name"] = [*line[1:].split(None, 1), "", ""][:2]
        elif field := _CISBP_FIELD.fullmatch(line):
            fields[field[1].lower()] = field[2]
    return (entry for entry in entries if entry.rows)


def _read_titles(line: str) -> list[str]:
    """Of a header that has a column for each nucleotide; of any other line, none."""
    titles = re.split(r"[\s,;]+", line.replace('"', "").upper().strip(" ,;"))
    letters = "".join(sorted(title for title in titles if len(title) == 1))
    return titles if letters in ("ACGT", "ACGU") and line[0] != ">" else []


def _parse_row(line: str, titles: list[str], rows_before: int) -> list[float]:
    cells = line.split(",") if "," in line and not re.search(r"[\t;]|\d +\d", line) else re.split(r"[\s;]+", line)
    if len(titles) == 4 and len(cells) == 5 and cells[0] in (str(rows_before), str(rows_before + 1)):
        cells = cells[1:]  # R and pandas give the positions no title
    if len(cells) < len(titles) or (len(cells) > len(titles) and len(titles[-1]) == 1):
        raise ValueError(f"the line {line[:50]!r} should have a value under each of {' '.join(titles)}")
    wanted = [cell for title, cell in zip(titles, cells, strict=False) if len(title) == 1]
    if not all(map(str.strip, wanted)):
        raise ValueError(f"the line {line[:50]!r} has an empty cell")
    return parse_numbers(" ".join(wanted), line)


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
