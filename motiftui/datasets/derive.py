"""Sets made from sets. Each result's notes say what was done."""

import string
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.sequences.genome import Window, open_genome
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.records import Origin, Records
from motiftui.model.sequences import offsets_of
from motiftui.units import format_count

_LOWER_CASE = string.ascii_lowercase.encode()
_SAMPLE_LETTERS = 30_000_000  # of the genome, from which controls are drawn
_SAMPLE_BLOCK = 20_000
_GC_TOLERANCE = 0.01
_DRAWS = (64, 512, 4096)  # candidates for one control, in rounds


def top(records: Records, count: int) -> Records:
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
    from motiftui.stats.shuffle import shuffled  # imports numba

    sequences = shuffled(records.encoded(), seed, k)
    letters = [sequences.text(index).encode() for index in range(len(sequences))]
    note = f"Shuffled each sequence with seed {seed}, keeping its counts of short words."
    return Records(records.alphabet, list(records.names), [""] * len(records), letters, notes=[note])


def gc_matched(records: Records, genome: Path | str, seed: int) -> Records:
    """For each sequence, a random window of the genome with its length and, as near as can be found, its GC share.

    The windows hold no unknown letter, and overlap neither each other nor the places that the set was cut from.
    """
    if not records.alphabet.nucleic:
        raise InputError("Only DNA and RNA can be matched by GC content.")
    rng = np.random.default_rng(seed)
    blocks, text = _sample_genome(records, genome, rng)
    starts = offsets_of(np.array([end - start + 1 for _, start, end in blocks]))
    codes = np.frombuffer(text.translate(DNA.encoding()), np.uint8)
    gc_before = np.zeros(len(codes) + 1, np.uint32)
    np.cumsum((codes == 1) | (codes == 2), out=gc_before[1:])
    taken = codes == DNA.unknown
    _take_origins(taken, records, blocks, starts)
    chosen, errors = {}, []
    for index in rng.permutation(len(records)).tolist():
        if found := _draw(records.letters[index], gc_before, taken, rng):
            chosen[index] = found[1]
            errors.append(found[0])
    if not chosen:
        raise InputError(f"{genome} has no room for controls outside the set's own sequences.")
    names, letters, origins = [], [], []
    for index, position in sorted(chosen.items()):
        block, length = int(np.searchsorted(starts, position, "right")) - 1, len(records.letters[index])
        origin = Origin(blocks[block].chromosome, blocks[block].start + position - int(starts[block]))
        names.append(f"{origin.chromosome}:{origin.start}-{origin.start + length}")
        letters.append(text[position : position + length])
        origins.append(origin)
    notes = [
        f"Drew {format_count(len(names), 'control')} with seed {seed}; GC differs by {np.mean(errors):.1%} on average."
    ]
    if len(names) < len(records):
        notes.append(f"Found no room in the genome to match {format_count(len(records) - len(names), 'sequence')}.")
    descriptions = [f"control for {records.names[index]}" for index in sorted(chosen)]
    return Records(records.alphabet, names, descriptions, letters, origins=origins, notes=notes)


def _sample_genome(records: Records, path: Path | str, rng: np.random.Generator) -> tuple[list[Window], bytes]:
    """Random blocks, and their letters with an N after each."""
    genome = open_genome(path)
    size = max(_SAMPLE_BLOCK, 8 * max(map(len, records.letters)))
    blocks = [
        Window(name, start, min(start + size, length))
        for name, length in genome.lengths.items()
        for start in range(0, length, size)
    ]
    order = rng.permutation(len(blocks))
    wanted = max(_SAMPLE_LETTERS, 4 * sum(map(len, records.letters)))
    enough = np.searchsorted(np.cumsum([blocks[index].end - blocks[index].start for index in order]), wanted) + 1
    blocks = [blocks[index] for index in sorted(order[:enough])]
    return blocks, b"N".join([*genome.cut(blocks), b""])


def _take_origins(taken: NDArray[np.bool_], records: Records, blocks: list[Window], starts: NDArray[np.int64]) -> None:
    spans: dict[str, list[tuple[int, int]]] = {}
    for origin, letters in zip(records.origins or (), records.letters, strict=False):
        spans.setdefault(origin.chromosome, []).append((origin.start, origin.start + len(letters)))
    arrays = {chromosome: np.array(each) for chromosome, each in spans.items()}
    for (chromosome, start, end), base in zip(blocks, starts.tolist(), strict=False):
        if (own := arrays.get(chromosome)) is not None:
            for first, last in own[(own[:, 0] < end) & (own[:, 1] > start)].clip(start, end) + (base - start):
                taken[first:last] = True


def _draw(
    letters: bytes, gc_before: NDArray[np.uint32], taken: NDArray[np.bool_], rng: np.random.Generator
) -> tuple[float, int] | None:
    """Takes a free window like this sequence, and gives its error in GC share and its position."""
    length, codes = len(letters), letters.translate(DNA.encoding())
    gc = (codes.count(1) + codes.count(2)) / max(length - codes.count(DNA.unknown), 1)
    best = None
    for draws in _DRAWS if length < len(taken) else ():
        positions = rng.integers(0, len(taken) - length, draws)
        positions = positions[~(taken[positions] | taken[positions + length - 1])]
        errors = abs((gc_before[positions + length] - gc_before[positions]) / length - gc)
        for index in errors.argsort(kind="stable"):
            if not taken[positions[index] : positions[index] + length].any():
                found = float(errors[index]), int(positions[index])
                best = min(best or found, found)
                break
        if best and best[0] <= max(_GC_TOLERANCE, 0.5 / length):
            break
    if best:
        taken[best[1] : best[1] + length] = True
    return best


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
