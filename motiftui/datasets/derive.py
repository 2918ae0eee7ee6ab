"""Sets made from sets. Each result's notes say what was done."""

import string
from collections.abc import Sequence
from dataclasses import replace

from motiftui.model.errors import InputError
from motiftui.model.records import Records
from motiftui.units import format_count

_LOWER_CASE = string.ascii_lowercase.encode()


def keep_first(records: Records, count: int) -> Records:
    """The first sequences, which for peaks are those with the best scores."""
    if count < 1:
        raise InputError(f"The number of sequences to keep must be 1 or more, not {count}.")
    kept = range(min(count, len(records)))
    return _subset(records, kept, f"Kept the first {len(kept):,} of {format_count(len(records), 'sequence')}.")


def drop_duplicates(records: Records) -> Records:
    """Keeps the first of sequences with the same letters, in either case."""
    first: dict[bytes, int] = {}
    for index, letters in enumerate(records.letters):
        first.setdefault(letters.upper(), index)
    return _subset(records, list(first.values()), f"Left out {format_count(len(records) - len(first), 'duplicate')}.")


def trim(records: Records, length: int) -> Records:
    """The central letters of each sequence. Shorter ones stay whole."""
    if length < 1:
        raise InputError(f"The length to keep must be 1 or more, not {length}.")
    extras = [max(len(letters) - length, 0) for letters in records.letters]
    letters = [each[extra // 2 : extra // 2 + length] for each, extra in zip(records.letters, extras, strict=True)]
    origins = records.origins and [
        origin._replace(start=origin.start + (extra // 2 if origin.strand > 0 else extra - extra // 2))
        for origin, extra in zip(records.origins, extras, strict=True)
    ]
    trimmed_count = len(extras) - extras.count(0)
    note = f"Trimmed {format_count(trimmed_count, 'sequence')} to the central {format_count(length, 'letter')}."
    return replace(records, letters=letters, aligned=None, origins=origins, notes=[note])


def mask_repeats(records: Records) -> Records:
    """Lower-case letters, with which genomes mark repeats, become unknown."""
    total = sum(map(len, records.letters))
    lower = total - sum(len(letters.translate(None, _LOWER_CASE)) for letters in records.letters)
    if lower in (0, total):
        return replace(records, notes=["Masked nothing: the set is all in one case, so it marks no repeats."])
    table = bytes.maketrans(_LOWER_CASE, records.alphabet.wildcard.encode() * len(_LOWER_CASE))
    return replace(
        records,
        letters=[letters.translate(table) for letters in records.letters],
        aligned=records.aligned and [row.encode().translate(table).decode() for row in records.aligned],
        notes=[f"Masked {format_count(lower, 'lower-case letter')}, {lower / total:.1%} of the set."],
    )


def shuffle(records: Records, seed: int, k: int | None = None) -> Records:
    """Keeps each sequence's counts of words up to k letters long. The result lies nowhere in a genome."""
    from motiftui.datasets.controls import build_controls  # imports numba

    sequences = build_controls(records.encoded(), None, seed, k=k)
    letters = [sequences.text(index).encode() for index in range(len(sequences))]
    note = f"Shuffled each sequence with seed {seed}, keeping its counts of short words."
    return Records(records.alphabet, list(records.names), [""] * len(records), letters, notes=[note])


def _subset(records: Records, indices: Sequence[int], note: str) -> Records:
    return Records(
        records.alphabet,
        [records.names[index] for index in indices],
        [records.descriptions[index] for index in indices],
        [records.letters[index] for index in indices],
        records.aligned and [records.aligned[index] for index in indices],
        records.origins and [records.origins[index] for index in indices],
        [note],
    )
