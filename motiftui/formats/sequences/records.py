"""Reading a file of sequences, in any format, as records."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from motiftui.formats.sequences.batch import Batch, parse_row, strip_layout
from motiftui.formats.sequences.biopython import parse_with_biopython, read_with_biopython
from motiftui.formats.sequences.coordinates import parse_origins
from motiftui.formats.sequences.fasta import parse_fasta
from motiftui.formats.sequences.plain import TABLE_HEADING, parse_lines, parse_table, parse_wrapped, refuse_gene_names
from motiftui.formats.sequences.registry import BINARY_FORMATS, BINARY_SUFFIXES, SEQUENCE_FORMATS, detect_format
from motiftui.formats.spreadsheets import Scores, choose_scores
from motiftui.formats.text import HEAD, normalise_text, read_text
from motiftui.model.alphabet import DNA, PROTEIN, RNA, Alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.sets.records import Records
from motiftui.units import format_count

LARGEST_FILE = 1_000_000_000
MOST_RECORDS = 10_000_000

_WIDEST_WINDOW = 101  # of peptides around a site; longer rows with gaps at their ends are an alignment
_DIGIT_BESIDE_LETTER = re.compile(r"\d[A-Za-z]|[A-Za-z]\d")

Progress = Callable[[float], None]


def read_records(
    path: Path | str,
    alphabet: Alphabet | None = None,
    format: str | None = None,
    progress: Progress | None = None,
    score_column: str | None = None,
) -> Records:
    """`progress` hears what fraction of a FASTA file has been parsed."""
    format = format or BINARY_SUFFIXES.get(Path(path).suffix.lower())
    if format in BINARY_FORMATS:
        batches = read_with_biopython(Path(path).expanduser(), str(path), format)
        return _build_records(batches, str(path), alphabet, score_column)
    return parse_records(read_text(path, LARGEST_FILE), str(path), alphabet, format, progress, score_column)


def parse_records(
    text: str,
    source: str = "The text",
    alphabet: Alphabet | None = None,
    format: str | None = None,
    progress: Progress | None = None,
    score_column: str | None = None,
) -> Records:
    text = normalise_text(text, source)
    format = format or detect_format(text)
    batches: Iterable[Batch]
    if format in (None, "table"):
        batches = parse_table(text, source) if format else parse_lines(text, source)
        if not (alphabet or re.search(TABLE_HEADING, text[:HEAD])):
            refuse_gene_names(batches[0].texts, source)
    elif format == "fasta":  # the one format that is large enough to report progress
        batches = parse_fasta(text, source, progress)
    elif format == "wrapped":
        batches = parse_wrapped(text, source)
    elif format in SEQUENCE_FORMATS and (parse := SEQUENCE_FORMATS[format].parse):
        batches = parse(text, source)
    else:
        batches = parse_with_biopython(text, source, str(format))
    return _build_records(batches, source, alphabet, score_column)


def _build_records(
    batches: Iterable[Batch], source: str, alphabet: Alphabet | None, score_column: str | None
) -> Records:
    names: list[str] = []
    descriptions: list[str] = []
    rows: list[bytes] = []
    notes: list[str] = []
    scores: Scores | str | None = None
    digits_are_letters = bool(alphabet and not alphabet.letters.isalpha())
    is_clean, numbered = True, 0
    for batch in batches:
        batch_names, batch_descriptions = _split_headers(batch.headers)
        batch_rows = strip_layout(batch.texts)
        if not all(map(bytes.isalpha, batch_rows)):
            is_clean = False
            for index, (name, text) in enumerate(zip(batch_names, batch.texts, strict=True)):
                if not batch_rows[index].isalpha():
                    row = parse_row(text, f"{source}: record {name or len(names) + index + 1}", digits_are_letters)
                    batch_rows[index] = row.rstrip(b"*")  # a closing stop is no residue
                    numbered += not digits_are_letters and bool(_DIGIT_BESIDE_LETTER.search(text))
        names += batch_names
        descriptions += batch_descriptions
        rows += batch_rows
        notes += batch.notes
        if batch.columns is not None:
            scores = choose_scores(batch.columns, score_column, batch.labels)
        if len(names) > MOST_RECORDS:
            raise InputError(f"{source} has too many sequences: the limit is {MOST_RECORDS:,}.")
    if score_column and scores is None:
        raise ParameterError("scores", f"applies to a table, and {source} has no columns")
    if numbered:
        notes.append(f"Skipped position numbers at the ends of lines, in {format_count(numbered, 'sequence')}.")
    records = Records(alphabet or detect_alphabet(rows), names, descriptions, rows, notes=notes)
    if scores:
        records = records.with_scores(*scores) if isinstance(scores, Scores) else records.without_scores(scores)
    if not is_clean:
        records = _close_gaps(_mark_padding(_drop_empty(records)))
    if not len(records):
        raise InputError(f"{source} holds no sequences.")
    if not all(records.names):
        records = replace(records, names=[name or f"seq_{number}" for number, name in enumerate(records.names, 1)])
    records = _report_missing_scores(records, leave_out=bool(score_column))
    if records.alphabet.has_complement and (origins := parse_origins(records)):
        records = replace(records, origins=origins, notes=[*records.notes, "Took genome coordinates from the names."])
    records.notes.extend(deduplicate_names(records.names))
    return records


def _drop_empty(records: Records) -> Records:
    kept = [index for index, row in enumerate(records.letters) if row.strip(b"-_")]
    if len(kept) == len(records):
        return records
    note = f"Left out {format_count(len(records) - len(kept), 'record')} with no sequence."
    return replace(records.subset(kept), notes=[*records.notes, note])


def _mark_padding(records: Records) -> Records:
    """A window that runs off its protein is filled up with _ or -, so that its site stays in the middle."""
    rows, padding = records.letters, b"_"
    is_windows = len({len(row) for row in rows}) == 1 and len(rows[0]) <= _WIDEST_WINDOW
    if is_windows and not records.alphabet.has_complement and not any(b"-" in row.strip(b"-") for row in rows):
        padding = b"_-"
    table = bytes.maketrans(padding, records.alphabet.wildcard.encode() * len(padding))
    marked = [row.translate(table) for row in rows]
    if not (padded := sum(map(bytes.__ne__, rows, marked))):
        return records
    note = f"Read the padding of {format_count(padded, 'sequence')} as unknown letters, which keeps the positions."
    return replace(records, letters=marked, notes=[*records.notes, note])


def _close_gaps(records: Records) -> Records:
    if not (gapped := sum(b"-" in row for row in records.letters)):
        return records
    return replace(
        records,
        letters=[row.replace(b"-", b"") for row in records.letters],
        aligned=[row.decode() for row in records.letters],
        notes=[*records.notes, f"Closed the gaps in {format_count(gapped, 'sequence')}; positions do not count them."],
    )


def _report_missing_scores(records: Records, leave_out: bool) -> Records:
    if records.scores is None or not (missing := int(np.isnan(records.scores).sum())):
        return records
    lacking = f"{format_count(missing, 'sequence')} with a missing value in {records.score_name}"
    if not leave_out:
        return replace(records, notes=[*records.notes, f"Kept {lacking}; naming it with --scores leaves them out."])
    kept = records.subset(np.flatnonzero(~np.isnan(records.scores)).tolist())
    return replace(kept, notes=[*records.notes, f"Left out {lacking}."])


def _split_headers(headers: list[str]) -> tuple[list[str], list[str]]:
    """Names and descriptions."""
    joined = "".join(headers)
    if all(headers) and joined.split(None, 1) == [joined]:
        return headers, [""] * len(headers)
    names, descriptions = [], []
    for header in headers:
        words = header.split(None, 1)
        names.append(words[0] if words else "")
        descriptions.append(words[1].rstrip() if len(words) > 1 else "")
    return names, descriptions


def deduplicate_names(names: list[str]) -> list[str]:
    """Number the repeats of a name, in place. Gives a note, if there were any."""
    taken = set(names)
    repeats = len(names) - len(taken)
    if not repeats:
        return []
    last_number: dict[str, int] = {}
    for index, name in enumerate(names):
        if name in last_number:
            while names[index] in taken:
                last_number[name] += 1
                names[index] = f"{name}_{last_number[name]}"
            taken.add(names[index])
        else:
            last_number[name] = 1
    return [f"Made {format_count(repeats, 'repeated id')} unique by adding a number."]


def detect_alphabet(letters: list[bytes]) -> Alphabet:
    """From a sample spread over the set."""
    step = max(1, len(letters) // 1000)
    sample = b"".join(each[:: max(1, len(each) // 10_000)] for each in letters[::step]).upper()
    known = sample.translate(None, b"NX*?-_")
    others = known.translate(None, b"ACGTU")
    only_ambiguity_codes = not others.translate(None, b"RYSWKMBDHV")
    if len(others) > len(known) * (0.4 if only_ambiguity_codes else 0.1):
        return PROTEIN
    return RNA if known.count(b"U") > known.count(b"T") else DNA
