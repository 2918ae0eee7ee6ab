"""Sets made from sets. Each step adds to the notes and the history, and is done to the default control as well."""

import string
from dataclasses import replace
from pathlib import Path

import numpy as np

from motiftui.model.errors import InputError
from motiftui.model.sets.history import Step
from motiftui.model.sets.records import Records
from motiftui.units import format_count

_LOWER_CASE = string.ascii_lowercase.encode()


def keep_top(records: Records, count: int) -> Records:
    """The sequences with the highest scores, best first; or the first ones, in a set without scores."""
    if count < 1:
        raise InputError(f"The number of sequences to keep must be 1 or more, not {count}.")
    count, total = min(count, len(records)), format_count(len(records), "sequence")
    if records.scores is None:
        kept, which = list(range(count)), f"the first {count:,} of {total}"
    else:
        kept = np.argsort(-records.scores, kind="stable")[:count].tolist()  # NaN sorts last
        which = f"the {count:,} of {total} with the highest {records.score_name}"
    return records.subset(kept).after(Step("top", f"Only {which} were kept.", {"top": count}), f"Kept {which}.")


def drop_duplicates(records: Records) -> Records:
    """Keeps the first of sequences with the same letters, in either case."""
    first: dict[bytes, int] = {}
    for index, letters in enumerate(records.letters):
        first.setdefault(letters if records.alphabet.case_sensitive else letters.upper(), index)
    note = f"Left out {format_count(len(records) - len(first), 'duplicate')}."
    return records.subset(list(first.values())).after(Step("drop-duplicates", "Duplicates were removed."), note)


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
    control = records.default_control and trim(records.default_control, length)
    trimmed = replace(records, letters=letters, aligned=None, origins=origins, groups=None, default_control=control)
    centre = f"central {format_count(length, 'letter')}"
    step = Step("trim", f"Each sequence was trimmed to its {centre}.", {"trim": length})
    return trimmed.after(step, f"Trimmed {format_count(len(extras) - extras.count(0), 'sequence')} to the {centre}.")


def mask_repeats(records: Records) -> Records:
    """Lower-case letters, with which genomes mark repeats, become unknown."""
    if records.alphabet.case_sensitive:
        raise InputError(
            "Repeats cannot be masked by lower case in this set: its alphabet has lower-case letters of its own."
        )
    total = sum(map(len, records.letters))
    lower = total - sum(len(letters.translate(None, _LOWER_CASE)) for letters in records.letters)
    if lower in (0, total):
        note = "Masked nothing: repeats are marked by lower case, and the set's letters are all in one case."
        return replace(records, notes=[*records.notes, note])
    table = bytes.maketrans(_LOWER_CASE, records.alphabet.wildcard.encode() * len(_LOWER_CASE))
    masked = replace(
        records,
        letters=[letters.translate(table) for letters in records.letters],
        aligned=records.aligned and [row.encode().translate(table).decode() for row in records.aligned],
        groups=None,
        default_control=records.default_control and mask_repeats(records.default_control),
    )
    note = f"Masked {format_count(lower, 'lower-case letter')}, {lower / total:.1%} of the set."
    return masked.after(Step("mask-repeats", "Repeats, marked in lower case, were masked."), note)


def shuffle(records: Records, seed: int) -> Records:
    """The result has no coordinates, scores or control."""
    from motiftui.datasets.controls import build_controls  # imports numba

    sequences = build_controls(replace(records, default_control=None).encoded(), None, seed)
    letters = [sequences.text(index).encode() for index in range(len(sequences))]
    shuffled = Records(
        records.alphabet, records.names, [""] * len(records), letters, notes=records.notes, history=records.history
    )
    how = f"with seed {seed}, keeping its {'dinucleotide counts' if records.alphabet.nucleic else 'composition'}"
    step = Step("shuffle", f"Each sequence was shuffled {how}.", {"seed": seed})
    return shuffled.after(step, f"Shuffled each sequence {how}.")


def match_in_genome(records: Records, genome: Path | str, seed: int) -> Records:
    """In place of each sequence, a random window of the genome with its length and GC content."""
    from motiftui.datasets.genome_controls import draw_gc_matched

    path = Path(genome).expanduser().absolute()
    drawn = draw_gc_matched(records, path, seed)
    text = f"For each sequence, a window of similar length and GC content was drawn from {path.name} (seed {seed})."
    step = Step("gc-matched", text, {"genome": str(path), "seed": seed})
    return replace(drawn, notes=records.notes + drawn.notes, history=(*records.history, step))
