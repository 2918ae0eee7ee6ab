"""Controls cut from a genome, matched to the targets by length and GC content."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.sequences.genome import Window, open_genome
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.records import Origin, Records
from motiftui.model.sequences import offsets_of
from motiftui.units import format_count

_SAMPLE_LETTERS = 30_000_000  # of the genome, from which controls are drawn
_SAMPLE_BLOCK = 20_000
_GC_TOLERANCE = 0.01
_DRAWS = (64, 512, 4096)  # candidates for one control, in rounds


def draw_gc_matched(records: Records, genome: Path | str, seed: int) -> Records:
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
    _exclude_origins(taken, records, blocks, starts)
    chosen, gc_errors = {}, []
    for index in rng.permutation(len(records)).tolist():
        if found := _draw_window(records.letters[index], gc_before, taken, rng):
            gc_error, chosen[index] = found
            gc_errors.append(gc_error)
    if not chosen:
        raise InputError(f"{genome} has no room for controls outside the set's own sequences.")
    names, letters, origins = [], [], []
    for index, position in sorted(chosen.items()):
        block, length = int(np.searchsorted(starts, position, "right")) - 1, len(records.letters[index])
        origin = Origin(blocks[block].chromosome, blocks[block].start + position - int(starts[block]))
        names.append(f"{origin.chromosome}:{origin.start}-{origin.start + length}")
        letters.append(text[position : position + length])
        origins.append(origin)
    mean_error = np.mean(gc_errors)
    notes = [f"Drew {format_count(len(names), 'control')} with seed {seed}; GC differs by {mean_error:.1%} on average."]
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


def _exclude_origins(
    taken: NDArray[np.bool_], records: Records, blocks: list[Window], starts: NDArray[np.int64]
) -> None:
    spans: dict[str, list[tuple[int, int]]] = {}
    for origin, letters in zip(records.origins or (), records.letters, strict=False):
        spans.setdefault(origin.chromosome, []).append((origin.start, origin.start + len(letters)))
    arrays = {chromosome: np.array(each) for chromosome, each in spans.items()}
    for (chromosome, start, end), base in zip(blocks, starts.tolist(), strict=False):
        if (own := arrays.get(chromosome)) is not None:
            for first, last in own[(own[:, 0] < end) & (own[:, 1] > start)].clip(start, end) + (base - start):
                taken[first:last] = True


def _draw_window(
    letters: bytes, gc_before: NDArray[np.uint32], taken: NDArray[np.bool_], rng: np.random.Generator
) -> tuple[float, int] | None:
    """Takes a free window like this sequence, and gives its error in GC share and its position."""
    length, codes = len(letters), letters.translate(DNA.encoding())
    gc = (codes.count(1) + codes.count(2)) / max(length - codes.count(DNA.unknown), 1)
    best = None
    if length >= len(taken):
        return None
    for draws in _DRAWS:
        positions = rng.integers(0, len(taken) - length, draws)
        positions = positions[~(taken[positions] | taken[positions + length - 1])]
        gc_errors = abs((gc_before[positions + length] - gc_before[positions]) / length - gc)
        for index in gc_errors.argsort(kind="stable"):
            if not taken[positions[index] : positions[index] + length].any():
                found = float(gc_errors[index]), int(positions[index])
                best = min(best or found, found)
                break
        if best and best[0] <= max(_GC_TOLERANCE, 0.5 / length):
            break
    if best:
        taken[best[1] : best[1] + length] = True
    return best
