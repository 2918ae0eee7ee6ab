"""Reading sequences: FASTA, bare sequences, and the other formats that Biopython knows."""

import csv
import io
import re
import string
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from motiftui.formats.text import normalise_text, read_text
from motiftui.model.alphabet import DNA, PROTEIN, RNA, Alphabet
from motiftui.model.errors import InputError
from motiftui.model.records import Records
from motiftui.units import format_count

LARGEST_FILE = 1_000_000_000
MOST_RECORDS = 10_000_000

_SEQUENCE_HEADINGS = ("seq", "sequence", "sequences")
_TABLE_HEADING = r'(?im)^(?=.*[\t,;])(?:.*[\t,;])? *"?(?:seq|sequences?)"? *(?:[\t,;]|$)'

# The first of these to match the head of a file names its format.
_SIGNATURES = {
    "pir": r"\A\s*>(P1|F1|D[1LC]|R[LC]|N[13]|XX);",
    "fastq": r"\A\s*@.*\n[^+]*\n\+",
    "clustal": r"\A\s*(CLUSTAL|MUSCLE|PROBCONS|MSAPROBS|Kalign)\b[^>]*\Z",
    "stockholm": r"\A\s*# STOCKHOLM",
    "nexus": r"(?i)\A\s*#NEXUS",
    "seqxml": r"<seqXML",
    "uniprot-xml": r"<uniprot",
    "genbank": r"(?m)^LOCUS   ",
    "swiss": r"(?m)^ID   .* AA\.$",
    "embl": r"(?m)^ID   ",
    "msf": r"MSF: *\d+ +Type:",
    "fasta": r'(?m)^[^\S\n]*"?>',
    "phylip-relaxed": r"\A\s*\d+ +\d+ *\n",
    "table": _TABLE_HEADING + r'|\A\s*+(#.*\n\s*+)*+[^\t,;\n]++[\t,;] *"?[A-Za-z*-]++"?[\t,; ]*(\n|\Z)',
}
_BINARY_SUFFIXES = {".ab1": "abi", ".abi": "abi", ".2bit": "twobit", ".sff": "sff", ".dna": "snapgene"}
_BINARY_FORMATS = {*_BINARY_SUFFIXES.values(), "abi-trim", "sff-trim", "nib", "gck", "xdna"}

_IGNORED = (string.whitespace + string.digits).encode()
_LETTERS = string.ascii_letters.encode()
_GAPS = bytes.maketrans(b".~", b"--")

_BLOCK = 1 << 20

Batch = tuple[list[str], list[str]]  # headers, and the texts of their sequences
Progress = Callable[[float], None]


def read_records(
    path: Path | str, alphabet: Alphabet | None = None, format: str | None = None, progress: Progress | None = None
) -> Records:
    """`progress` hears what fraction of a FASTA file has been parsed."""
    format = format or _BINARY_SUFFIXES.get(Path(path).suffix.lower())
    if format in _BINARY_FORMATS:
        return _records(_biopython_batches(Path(path).expanduser(), format, str(path)), str(path), alphabet)
    return parse_records(read_text(path, LARGEST_FILE), str(path), alphabet, format, progress)


def parse_records(
    text: str,
    source: str = "The text",
    alphabet: Alphabet | None = None,
    format: str | None = None,
    progress: Progress | None = None,
) -> Records:
    text = normalise_text(text, source)
    head = text[:20_000]
    format = format or next((name for name, signature in _SIGNATURES.items() if re.search(signature, head)), None)
    batches: Iterable[Batch]
    if format == "fasta" or (format is None and ">" in text):
        batches = _fasta_batches(text, progress)
    elif format == "table":
        batches = [_table_batch(text, source)]
    elif format is None:
        batches = [_bare_batch(text, source)]
    elif format.endswith("xml"):
        batches = _biopython_batches(io.BytesIO(text.lstrip().encode()), format, source)
    else:
        batches = _biopython_batches(io.StringIO(text.lstrip("\n")), format, source)
    return _records(batches, source, alphabet)


def _fasta_batches(text: str, progress: Progress | None) -> Iterator[Batch]:
    """Not Biopython's parser, which refuses or misreads titles, indented headers, comments and joined files."""
    if ";" in text or "#" in text:
        text = re.sub(r"\n[ \t]*[;#].*", "", "\n" + text)
    first = re.search(r'(?m)^[^\S\n]*"?>', text)
    if not first:
        return
    lead = "".join(text[: first.start()].split())
    if len(lead) >= 10 and not lead.strip("ACGTUNacgtun"):
        yield [""], [lead]  # a first record that lacks its header, not a title
    position = first.start()
    while position < len(text):
        end = text.find("\n>", position + _BLOCK) + 1 or len(text)
        block = text[position:end]
        if '"' in block:  # a spreadsheet quotes a header that holds a comma
            block = re.sub(r'(?m)^"(>.*)"[ \t]*$', lambda line: line[1].replace('""', '"'), block)
        parts = re.split(r">(.*)", block)
        yield parts[1::2], parts[2::2]
        position = end
        if progress:
            progress(position / len(text))


def _table_batch(text: str, source: str) -> Batch:
    """As a spreadsheet saves sequences: under a heading that says so, or as the second of two columns."""
    heading = re.search(_TABLE_HEADING, text[:20_000])
    lines = [line for line in text[heading.start() if heading else 0 :].split("\n") if line.strip('\t,;" ')]
    lines = lines[:1] * bool(heading) + [line for line in lines[bool(heading) :] if not line.startswith("#")]
    try:
        reader = csv.reader(lines, delimiter=max("\t,;", key="".join(lines[:1]).count), skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise InputError(f"Cannot read {source} as a table: {error}. Save it as FASTA.") from error
    name, sequence = 0, 1
    if heading:
        titles = [title.lower() for title in rows.pop(0)]
        sequence = next((index for index, title in enumerate(titles) if title in _SEQUENCE_HEADINGS), 1)
        name = next((index for index, title in enumerate(titles) if title in ("name", "id")), int(sequence == 0))
    for row in rows:
        if len(row) <= max(name, sequence) or (not heading and any(row[2:])):
            raise InputError(f"{source} should have a name and a sequence on each line, not {' '.join(row)[:40]!r}.")
    return [row[name].removeprefix(">") for row in rows], [row[sequence] for row in rows]


def _bare_batch(text: str, source: str) -> Batch:
    """With no headers, each line is a sequence, unless the lines are one sequence that was wrapped."""
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] not in "#;"]
    if lines and lines[0].lower() in _SEQUENCE_HEADINGS:
        del lines[0]
    for line in lines:
        if len(line.split()) > 1 and not re.fullmatch(r"(\d+\s+)?([A-Za-z*-]{10}\s+)*[A-Za-z*-]+(\s+\d+)?", line):
            raise InputError(f"{source} is not in a known sequence format: it has the line {line[:40]!r}.")
    lengths = [len(line.encode().translate(None, _IGNORED)) for line in lines]
    if len(lines) > 2 and len(set(lengths[:-1])) == 1 and lengths[0] in (50, 60, 70, 80) and lengths[-1] < lengths[0]:
        lines = ["".join(lines)]
    return [""] * len(lines), lines


def _biopython_batches(handle: io.IOBase | Path, format: str, source: str) -> Iterator[Batch]:
    from Bio import SeqIO  # slow to import, and FASTA does without it

    try:
        with warnings.catch_warnings(action="ignore"):
            for record in SeqIO.parse(handle, format):
                description = record.description.removeprefix(record.id).replace("<unknown description>", "")
                yield [f"{record.id} {description}"], [str(record.seq)]
    except Exception as error:  # its many parsers raise many kinds
        raise InputError(f"Cannot read {source} as {format}: {error or type(error).__name__}") from error


def _records(batches: Iterable[Batch], source: str, alphabet: Alphabet | None) -> Records:
    names: list[str] = []
    descriptions: list[str] = []
    letters: list[bytes] = []
    aligned: dict[int, str] = {}
    empty = 0
    for headers, texts in batches:
        # A batch is cleaned in one piece, which is several times quicker than record by record.
        rows = "\0".join(texts).encode().translate(None, _IGNORED).split(b"\0") if texts else []
        if not all(map(bytes.isalpha, rows)):
            kept: list[tuple[str, bytes]] = []
            for header, text, row in zip(headers, texts, rows, strict=True):
                index = len(names) + len(kept)
                if not row.isalpha():
                    row = _aligned_row(text, f"{source}: record {[*header.split(), index + 1][0]}")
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


def _aligned_row(text: str, where: str) -> bytes:
    # Old DOS programs end a file with Ctrl-Z.
    row = "".join(text.split()).rstrip("\x1a").removesuffix("//").encode().translate(_GAPS, _IGNORED)
    if strange := row.translate(None, _LETTERS + b"-*?"):
        raise InputError(f"{where} holds {strange.decode()[0]!r}, which is not a sequence letter.")
    return row.rstrip(b"*")  # a protein's closing stop is not a residue


def deduplicate_names(names: list[str]) -> int:
    """Number the repeats of a name, in place, and count them."""
    taken = set(names)
    repeats = len(names) - len(taken)
    last_number: dict[str, int] = {}
    for index, name in enumerate(names if repeats else ()):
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


def write_fasta(records: Records) -> Iterator[str]:
    for name, description, letters in zip(records.names, records.descriptions, records.letters, strict=True):
        yield f">{f'{name} {description}'.strip()}\n{letters.decode()}\n"
