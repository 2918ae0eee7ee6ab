"""TRANSFAC matrices."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from motiftui.formats.motifs.entry import MotifEntry, content_lines, parse_numbers
from motiftui.formats.motifs.writers import column_letters, integer_counts, label_motifs
from motiftui.model.consensus import consensus_columns
from motiftui.model.motif import Motif


def is_transfac(text: str) -> bool:
    return any(re.match(r"P[0O]\s+[A-Z]\s", line, re.IGNORECASE) for line in content_lines(text))


def parse_transfac(text: str) -> Iterator[MotifEntry]:
    """Other columns may follow the letters' own, and mCross adds a table of crosslink sites under XL."""
    fields: dict[str, str] = {}
    titles: list[str] = []
    rows: list[list[float]] = []
    in_matrix = False
    for line in [*content_lines(text), "//"]:
        key, rest = [*line.split(None, 1), ""][:2]
        key = key.upper()
        if key == "//" or (titles and (key in ("P0", "PO") or (key in ("AC", "ID", "NA") and key in fields))):
            if titles:
                yield _make_entry(fields, titles, rows)
            fields, titles, rows = {}, [], []
        if key in ("P0", "PO"):
            titles, in_matrix = rest.split(), True
        elif key.isdigit() and in_matrix:
            cells = re.sub(r"\s[A-Za-z]$", "", rest).split()  # without its consensus letter
            if len(_letters_of(titles)) < len(titles):
                cells = cells[: len(_letters_of(titles))]
            rows.append(parse_numbers(" ".join(cells), line))
        elif key.isdigit() and titles and "XL" not in fields:
            raise ValueError(f"the line {line[:50]!r} is cut off from its matrix")
        else:
            fields.setdefault(key, rest)
            in_matrix = in_matrix and not rows


def _letters_of(titles: list[str]) -> str:
    return "".join(takewhile(lambda title: len(title) == 1, titles))


def _make_entry(fields: dict[str, str], titles: list[str], rows: list[list[float]]) -> MotifEntry:
    identifier = fields.get("AC") or fields.get("ID") or fields.get("NA", "")
    name = fields.get("NA") or fields.get("ID", "")
    return MotifEntry(identifier, name, _letters_of(titles), rows, strands=1 if "XL" in fields else None)


def write_transfac(motifs: Sequence[Motif]) -> Iterator[str]:
    for identifier, name, motif in label_motifs(motifs):
        yield f"AC  {identifier}\nXX\nID  {identifier}\nXX\nNA  {name}\nXX\n"
        yield "P0" + "".join(f"{letter:>8}" for letter in column_letters(motif)) + "\n"
        columns = consensus_columns(motif.matrix, motif.alphabet, motif.site_count)
        consensus = [symbol.upper() if len(symbol) == 1 else motif.alphabet.wildcard for symbol in columns]
        for position, (counts, letter) in enumerate(zip(integer_counts(motif), consensus, strict=True), 1):
            yield f"{position:02d}" + "".join(f"{count:8d}" for count in counts) + f"      {letter}\n"
        yield "XX\n//\n"
