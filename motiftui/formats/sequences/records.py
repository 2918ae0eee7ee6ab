"""Reading a file of sequences, in any format, as records."""

from collections.abc import Callable, Iterable
from pathlib import Path

from motiftui.formats.sequences.batch import Batch, parse_row, strip_layout
from motiftui.formats.sequences.biopython import parse_with_biopython, read_with_biopython
from motiftui.formats.sequences.fasta import parse_fasta
from motiftui.formats.sequences.plain import parse_lines
from motiftui.formats.sequences.registry import BINARY_FORMATS, BINARY_SUFFIXES, SEQUENCE_FORMATS, detect_format
from motiftui.formats.text import normalise_text, read_text
from motiftui.model.alphabet import DNA, PROTEIN, RNA, Alphabet
from motiftui.model.errors import InputError
from motiftui.model.records import Records
from motiftui.units import format_count

LARGEST_FILE = 1_000_000_000
MOST_RECORDS = 10_000_000

Progress = Callable[[float], None]


def read_records(
    path: Path | str, alphabet: Alphabet | None = None, format: str | None = None, progress: Progress | None = None
) -> Records:
    """`progress` hears what fraction of a FASTA file has been parsed."""
    format = format or BINARY_SUFFIXES.get(Path(path).suffix.lower())
    if format in BINARY_FORMATS:
        return _build_records(read_with_biopython(Path(path).expanduser(), str(path), format), str(path), alphabet)
    return parse_records(read_text(path, LARGEST_FILE), str(path), alphabet, format, progress)


def parse_records(
    text: str,
    source: str = "The text",
    alphabet: Alphabet | None = None,
    format: str | None = None,
    progress: Progress | None = None,
) -> Records:
    text = normalise_text(text, source)
    format = format or detect_format(text)
    batches: Iterable[Batch]
    if format is None:
        batches = parse_lines(text, source)
    elif format == "fasta":  # the one format that is large enough to report progress
        batches = parse_fasta(text, source, progress)
    elif format in SEQUENCE_FORMATS and (parse := SEQUENCE_FORMATS[format].parse):
        batches = parse(text, source)
    else:
        batches = parse_with_biopython(text, source, format)
    return _build_records(batches, source, alphabet)


def _build_records(batches: Iterable[Batch], source: str, alphabet: Alphabet | None) -> Records:
    names: list[str] = []
    descriptions: list[str] = []
    letters: list[bytes] = []
    aligned: dict[int, str] = {}
    empty = 0
    for headers, texts in batches:
        rows = strip_layout(texts)
        if not all(map(bytes.isalpha, rows)):
            kept: list[tuple[str, bytes]] = []
            for header, text, row in zip(headers, texts, rows, strict=True):
                index = len(names) + len(kept)
                if not row.isalpha():
                    label = header.split()[0] if header.strip() else index + 1
                    row = parse_row(text, f"{source}: record {label}").rstrip(b"*")  # a closing stop is no residue
                if residues := row.replace(b"-", b""):
                    kept.append((header, residues))
                    if residues != row:
                        aligned[index] = row.decode()
            empty += len(headers) - len(kept)
            headers, rows = [header for header, _ in kept], [row for _, row in kept]
        batch_names, batch_descriptions = _split_headers(headers, len(names))
        names += batch_names
        descriptions += batch_descriptions
        letters += rows
        if len(names) > MOST_RECORDS:
            raise InputError(f"{source} has too many sequences: the limit is {MOST_RECORDS:,}.")
    if not names:
        raise InputError(f"{source} holds no sequences.")
    notes = [f"Left out {format_count(empty, 'record')} with no sequence."] if empty else []
    if renamed := deduplicate_names(names):
        notes.append(f"Added a number to {format_count(renamed, 'repeated id')}.")
    if aligned:
        notes.append(f"Closed the gaps in {format_count(len(aligned), 'sequence')}; positions do not count them.")
    rows_with_gaps = [aligned.get(index) or each.decode() for index, each in enumerate(letters)] if aligned else None
    return Records(alphabet or detect_alphabet(letters), names, descriptions, letters, rows_with_gaps, notes=notes)


def _split_headers(headers: list[str], before: int) -> tuple[list[str], list[str]]:
    """Names and descriptions. A record with no name is named by its number."""
    joined = "".join(headers)
    if all(headers) and joined.split(None, 1) == [joined]:
        return headers, [""] * len(headers)
    names, descriptions = [], []
    for number, header in enumerate(headers, before + 1):
        words = header.split(None, 1)
        names.append(words[0] if words else f"seq_{number}")
        descriptions.append(words[1].rstrip() if len(words) > 1 else "")
    return names, descriptions


def deduplicate_names(names: list[str]) -> int:
    """Number the repeats of a name, in place, and count them."""
    taken = set(names)
    repeats = len(names) - len(taken)
    if not repeats:
        return 0
    last_number: dict[str, int] = {}
    for index, name in enumerate(names):
        if name in last_number:
            while names[index] in taken:
                last_number[name] += 1
                names[index] = f"{name}_{last_number[name]}"
            taken.add(names[index])
        else:
            last_number[name] = 1
    return repeats


def detect_alphabet(letters: list[bytes]) -> Alphabet:
    """From a sample spread over the set."""
    step = max(1, len(letters) // 1000)
    sample = b"".join(each[:: max(1, len(each) // 10_000)] for each in letters[::step]).upper()
    known = sample.translate(None, b"NX*?")
    others = known.translate(None, b"ACGTU")
    only_ambiguity_codes = not others.translate(None, b"RYSWKMBDHV")
    if len(others) > len(known) * (0.4 if only_ambiguity_codes else 0.1):
        return PROTEIN
    return RNA if known.count(b"U") > known.count(b"T") else DNA
