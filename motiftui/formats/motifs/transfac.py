"""TRANSFAC matrices."""

import re
from collections.abc import Iterator, Sequence

from motiftui.formats.motifs.entry import MotifEntry, content_lines, parse_numbers
from motiftui.formats.motifs.writers import column_letters, integer_counts, label_motifs
from motiftui.model.consensus import consensus_columns
from motiftui.model.motif import Motif


def is_transfac(text: str) -> bool:
    return any(re.match(r"P[0O]\s+[A-Za-z]\s", line) for line in content_lines(text))


def parse_transfac(text: str) -> Iterator[MotifEntry]:
    fields: dict[str, str] = {}
    letters = ""
    rows: list[list[float]] = []
    for line in [*content_lines(text), "//"]:
        key, rest = [*line.split(None, 1), ""][:2]
        if key == "//" or (letters and (key in ("P0", "PO") or (key in ("AC", "ID") and key in fields))):
            if letters:
                identifier = fields.get("AC") or fields.get("ID", "")
                yield MotifEntry(identifier, fields.get("NA") or fields.get("ID", ""), letters, rows)
            fields, letters, rows = {}, "", []
        if key in ("P0", "PO"):
            letters = "".join(rest.split())
        elif key.isdigit() and letters:
            rows.append(parse_numbers(re.sub(r"\s[A-Za-z]$", "", rest), line))  # without its consensus letter
        else:
            fields.setdefault(key, rest)


def write_transfac(motifs: Sequence[Motif]) -> Iterator[str]:
    for identifier, name, motif in label_motifs(motifs):
        yield f"AC  {identifier}\nXX\nID  {identifier}\nXX\nNA  {name}\nXX\n"
        yield "P0" + "".join(f"{letter:>8}" for letter in column_letters(motif)) + "\n"
        columns = consensus_columns(motif.matrix, motif.alphabet, motif.site_count)
        consensus = [symbol.upper() if len(symbol) == 1 else motif.alphabet.wildcard for symbol in columns]
        for position, (counts, letter) in enumerate(zip(integer_counts(motif), consensus, strict=True), 1):
            yield f"{position:02d}" + "".join(f"{count:8d}" for count in counts) + f"      {letter}\n"
        yield "XX\n//\n"
