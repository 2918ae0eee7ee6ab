"""Reading motifs: MEME (minimal, text and XML), STREME, JASPAR, HOMER and TRANSFAC.

Not on Biopython's parsers, which round MEME's probabilities to whole counts and stop at small departures of layout.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from motiftui.formats.text import normalise_text, read_text
from motiftui.model.alphabet import DNA, PROTEIN, Alphabet, parse_alphabet
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif, degenerate_letters

LARGEST_FILE = 100_000_000
MOST_MOTIFS = 100_000
WIDEST_MOTIF = 5_000

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_ROW_START = re.compile(r"[-+]?\.?\d")


@dataclass
class _Entry:
    """A motif as its file has it."""

    id: str
    name: str = ""
    letters: str = ""  # of the columns; where none are given, their number tells
    rows: list[list[float]] = field(default_factory=list)  # counts or probabilities, one row for each position
    background: dict[str, float] = field(default_factory=dict)
    width: str | None = None
    sites: str | None = None
    evalue: str | None = None
    probabilities: bool = False


def read_motifs(path: Path | str) -> list[Motif]:
    """Each motif's `name` is the factor's, or else its `id`."""
    return parse_motifs(read_text(path, LARGEST_FILE), str(path))


def parse_motifs(text: str, source: str = "The text") -> list[Motif]:
    text = normalise_text(text, source)
    try:
        motifs = [_motif(entry) for entry in islice(_entries(text), MOST_MOTIFS + 1)]
    except (ValueError, ElementTree.ParseError) as error:
        raise InputError(f"Cannot read {source} as motifs: {str(error).rstrip('.')}.") from error
    if not motifs:
        raise InputError(f"{source} holds no motifs in the format of MEME, STREME, JASPAR, HOMER or TRANSFAC.")
    if len(motifs) > MOST_MOTIFS:
        raise InputError(f"{source} has too many motifs: the limit is {MOST_MOTIFS:,}.")
    return motifs


def _entries(text: str) -> Iterator[_Entry]:
    if text.lstrip().startswith("<"):
        return _xml_entries(ElementTree.fromstring(text.strip()))
    lines = [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]
    if any(line.startswith(("letter-probability", "MEME version")) for line in lines):
        return _meme_entries(lines)
    if any(re.match(r"P[0O]\s+[A-Za-z]\s", line) for line in lines):
        return _transfac_entries(lines)
    return _headed_entries(lines)


def _numbers(text: str, line: str) -> list[float]:
    try:
        return [float(word) for word in text.split()]
    except ValueError:
        cure = ", with a point for decimals and spaces between" if "," in text else ""
        raise ValueError(f"the line {line[:50]!r} should hold numbers{cure}") from None


def _meme_entries(lines: list[str]) -> Iterator[_Entry]:
    letters, section = "", ""
    background: dict[str, float] = {}
    entry = None
    for line in [*lines, "MOTIF"]:
        words = line.split()
        if section == "matrix" and entry and _ROW_START.match(line):
            entry.rows.append(_numbers(line, line))
        elif section == "background" and (pairs := re.findall(rf"(?<!\S)([A-Za-z])\s+({_NUMBER})(?!\S)", line)):
            background |= {letter.upper(): float(share) for letter, share in pairs}
        elif section == "alphabet" and words[0] != "END":
            if "=" not in re.sub(r'".*?"', "", line):  # not an ambiguity code
                letters = "".join(sorted(letters + "".join(re.findall(r"(?:^|~ ?)([A-Za-z])\b", line))))
        elif words[0] == "MOTIF":
            if entry:
                yield entry
            identifier, name = [*re.sub(r"\swidth\s*=.*", "", line).split(None, 2)[1:], "", ""][:2]
            entry, section = _Entry(identifier, name, letters, background=background, probabilities=True), ""
        elif words[0] == "letter-probability":
            if entry is None or entry.rows:
                raise ValueError("a letter-probability matrix has no MOTIF line before it")
            facts = dict(re.findall(r"\b(\w+)\s*=\s*(\S+)", line))
            entry.width, entry.sites, entry.evalue = facts.get("w"), facts.get("nsites"), facts.get("E")
            section = "matrix"
        elif given := re.match(r"ALPHABET\s*=\s*(\S+)", line):
            letters, section = given[1], ""
        elif words[0] == "ALPHABET":
            letters, section = "", "alphabet"
        elif line.startswith("Background letter"):
            background, section = {}, "background"
        else:
            section = "background" if section == "background" and not background else ""  # its title may wrap


def _xml_entries(root: ElementTree.Element) -> Iterator[_Entry]:
    core = [letter for letter in root.iterfind(".//alphabet/letter") if not letter.get("equals")]
    symbols = {letter.get("id", ""): letter.get("symbol", "") for letter in core}

    def shares(array: ElementTree.Element) -> dict[str, float]:
        """MEME has an element for each letter, and STREME an attribute."""
        pairs = [(value.get("letter_id", ""), value.text or "") for value in array] or array.items()
        return {symbols.get(key, key): float(share) for key, share in pairs}

    frequencies = root.find(".//background_frequencies/alphabet_array")
    if frequencies is None:
        frequencies = root.find(".//background_frequencies")
    background = {} if frequencies is None else shares(frequencies)
    for motif in root.iterfind("motifs/motif"):
        rows = [shares(array) for array in motif.findall("probabilities/*/alphabet_array") or motif.findall("pos")]
        letters = list(rows[0]) if rows else []
        yield _Entry(
            motif.get("name") or motif.get("id", ""),
            motif.get("alt", ""),
            "".join(letters),
            [[row.get(letter, math.nan) for letter in letters] for row in rows],
            background,
            motif.get("width"),
            motif.get("sites") or motif.get("total_sites"),
            motif.get("e_value") or motif.get("test_evalue"),
            probabilities=True,
        )


def _transfac_entries(lines: list[str]) -> Iterator[_Entry]:
    fields: dict[str, str] = {}
    letters = ""
    rows: list[list[float]] = []
    for line in [*lines, "//"]:
        key, rest = [*line.split(None, 1), ""][:2]
        if key == "//" or (letters and (key in ("P0", "PO") or (key in ("AC", "ID") and key in fields))):
            if letters:
                identifier = fields.get("AC") or fields.get("ID", "")
                yield _Entry(identifier, fields.get("NA") or fields.get("ID", ""), letters, rows)
            fields, letters, rows = {}, "", []
        if key in ("P0", "PO"):
            letters = "".join(rest.split())
        elif key.isdigit() and letters:
            rows.append(_numbers(re.sub(r"\s[A-Za-z]$", "", rest), line))  # without its consensus letter
        else:
            fields.setdefault(key, rest)


def _headed_entries(lines: list[str]) -> Iterator[_Entry]:
    """JASPAR has a line for each letter, and HOMER one for each position. A lone matrix may lack its header."""
    starts = [index for index, line in enumerate(lines) if line[0] == ">"]
    if lines and not starts:
        lines, starts = [">", *lines], [0]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        header, letters = lines[start][1:].strip(), ""
        rows: list[list[float]] = []
        for line in lines[start + 1 : end]:
            label = re.match(r"([A-Za-z])[\s\[|:]", line)
            if not rows and len(line) >= 20 and line.isalpha():
                raise ValueError("it holds sequences, not matrices")
            if not (label or _ROW_START.match(line.lstrip("[ "))):
                raise ValueError(f"the line {line[:50]!r} is not in the format of MEME, JASPAR, HOMER or TRANSFAC")
            letters += label[1] if label else ""
            rows.append(_numbers(re.sub(r"[\[\]|:]", " ", line[bool(label) :]), line))
        homer = re.match(rf"\S+\s+([^\t]+?)\s+{_NUMBER}(\s|$)", header[:1000])
        identifier, name = [*header.split(None, 1), "", ""][:2]
        sums_to_one = all(abs(sum(row) - 1) < 0.02 for row in rows)
        if not letters and all(len(row) == 4 for row in rows) and (len(rows) != 4 or sums_to_one):
            yield _Entry(homer[1] if homer else identifier, "" if homer else name, rows=rows)
        elif len(set(map(len, rows))) > 1:
            raise ValueError(f"motif {identifier} has lines of different lengths")
        else:
            yield _Entry(identifier, name, letters, [list(column) for column in zip(*rows, strict=True)])


def _motif(entry: _Entry) -> Motif:
    label = f"motif {entry.id}".strip()
    if not entry.rows:
        raise ValueError(f"{label} has no matrix of counts or probabilities")
    if len(entry.rows) > WIDEST_MOTIF:
        raise ValueError(f"{label} is too wide: the limit is {WIDEST_MOTIF:,} positions")
    if entry.width and float(entry.width) != len(entry.rows):
        raise ValueError(f"{label} should have {entry.width} positions but has {len(entry.rows)}, as if cut short")
    letters = entry.letters.upper() or (PROTEIN if len(entry.rows[0]) == PROTEIN.size else DNA).letters
    alphabet = parse_alphabet(letters)
    if any(len(row) != alphabet.size for row in entry.rows) or len(letters) != alphabet.size:
        raise ValueError(f"{label} needs {alphabet.size} numbers at each position, for {letters}")
    counts = np.array(entry.rows)[:, [letters.index(letter) for letter in alphabet.letters]]
    if not ((counts >= 0) & (counts < 1e15)).all():
        raise ValueError(f"{label} must hold counts or probabilities, not weights or other numbers")
    totals = counts.sum(axis=1, keepdims=True)
    if not totals.any() or (entry.probabilities and abs(totals - 1).max() > 0.1):
        raise ValueError(f"{label} has a position whose probabilities do not add up to 1")
    matrix = np.divide(counts, totals, out=np.full(counts.shape, 1 / alphabet.size), where=totals > 0)
    sites = float(entry.sites) if entry.sites else totals.max() if totals.max() > 1.5 else 0
    consensus = degenerate_letters(matrix, alphabet)
    return Motif(
        consensus,
        alphabet,
        matrix,
        _background(entry.background, alphabet),
        log10_evalue=_log10(entry.evalue or ""),
        name=" ".join((entry.name or entry.id or consensus).split()),
        id=entry.id or consensus,
        source_sites=round(sites) if 1 <= sites < math.inf else None,
    )


def _background(shares: dict[str, float], alphabet: Alphabet) -> np.ndarray:
    given = np.array([shares.get(letter, math.nan) for letter in alphabet.letters]).clip(1e-6)
    return given / given.sum() if np.isfinite(given).all() else np.full(alphabet.size, 1 / alphabet.size)


def _log10(number: str) -> float | None:
    """Of a number that may be too small for a float. Files give 0 for an E-value that they lack."""
    parts = re.fullmatch(r"(\d{1,30}(?:\.\d*)?)(?:e([-+]?\d{1,9}))?", number.lower())
    return math.log10(float(parts[1])) + int(parts[2] or 0) if parts and float(parts[1]) else None
