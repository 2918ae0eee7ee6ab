"""Controls cut from a genome, matched to the targets by length, GC content and CpG content."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.intervals.bed import ChromosomeNames
from motiftui.formats.sequences.genome import Genome, Window, open_genome
from motiftui.kernels.jit import kernel
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.model.sets.records import Origin, Records
from motiftui.stats.composition import CPG, count_words, gc_shares
from motiftui.stats.nulls.shuffle_kernels import INCREMENT, MULTIPLIER
from motiftui.units import format_count

_SAMPLE_LETTERS = 16_000_000  # of the genome, from which controls are drawn
_SAMPLE_BLOCK = 8000
_TOLERANCE = 0.012  # the difference in GC share, plus half that in CpG, at which a window is taken
_DRAWS = 5000  # candidates for one control, at most
_FAILURES_WHEN_FULL = 100  # controls in a row with no free window; a virus or a plasmid soon has none


def draw_gc_matched(
    records: Records, genome: Genome | Path | str, seed: int, *, fewest: int = 1, max_letters: int | None = None
) -> Records:
    """For each sequence, a random window of the genome with its length and, as near as can be found, its GC and CpG.

    A small set gets several windows for each sequence, to reach `fewest`; of a large one, sequences with `max_letters`
    in all are matched. The windows hold no unknown letter, and overlap neither each other nor the set's own places.
    """
    if not records.alphabet.nucleic:
        raise InputError("Only DNA and RNA can be matched by GC content.")
    rng, targets = np.random.default_rng(seed), records.encoded()
    order = np.tile(rng.permutation(len(targets)), -(-fewest // len(targets)))
    if max_letters is not None:
        order = order[: np.searchsorted(np.cumsum(targets.lengths[order]), max_letters) + 1]
    lengths = targets.lengths[order]
    blocks, text = _sample_genome(open_genome(genome) if isinstance(genome, Path | str) else genome, lengths, rng)
    starts = offsets_of(np.array([end - start + 1 for _, start, end in blocks]))
    codes = np.frombuffer(bytearray(text).translate(DNA.encoding()), np.uint8)
    taken = codes == DNA.unknown
    _exclude_origins(taken, records, blocks, starts)
    positions, gc_errors = np.full(len(order), -1), np.zeros(len(order))
    before = np.zeros((len(codes) + 1, 2), np.int32)
    state = np.uint64(rng.integers(2**63))
    _draw_windows(codes, lengths, _measure_shares(targets)[order], state, before, taken, positions, gc_errors)
    found = np.flatnonzero(positions >= 0)
    if not len(found):
        raise InputError("The genome has no room for controls outside the set's own sequences.")
    found = found[np.argsort(order[found], kind="stable")]
    in_block = np.searchsorted(starts, positions[found], "right") - 1
    names, letters, origins = [], [], []
    for position, length, block in np.column_stack([positions[found], lengths[found], in_block]).tolist():
        origin = Origin(blocks[block].chromosome, blocks[block].start + position - int(starts[block]))
        names.append(f"{origin.chromosome}:{origin.start}-{origin.start + length}")
        letters.append(text[position : position + length])
        origins.append(origin)
    mean_error = gc_errors[found].mean()
    notes = [f"Drew {format_count(len(names), 'control')} with seed {seed}; GC differs by {mean_error:.1%} on average."]
    if unmatched := len(np.setdiff1d(order, order[found])):
        notes.append(f"Found no room in the genome to match {format_count(unmatched, 'sequence')}.")
    descriptions = [f"control for {records.names[index]}" for index in order[found].tolist()]
    return Records(records.alphabet, names, descriptions, letters, origins=origins, notes=notes)


def _measure_shares(sequences: SequenceSet) -> NDArray[np.float64]:
    """GC and CpG, for each known letter; shape (sequences, 2)."""
    letters = count_words(sequences, 1)
    cpg_shares = count_words(sequences, 2)[:, CPG] / np.maximum(letters.sum(axis=1), 1)
    return np.column_stack([gc_shares(letters), cpg_shares])


def _sample_genome(genome: Genome, lengths: NDArray[np.int64], rng: np.random.Generator) -> tuple[list[Window], bytes]:
    """Random blocks with room for windows of these lengths, and their letters with an N after each."""
    size = max(_SAMPLE_BLOCK, 8 * int(lengths.max()))
    names, totals = list(genome.lengths), np.array(list(genome.lengths.values()))
    counts = -(-totals // size)
    chromosomes = np.repeat(np.arange(len(names)), counts)
    starts = (np.arange(len(chromosomes)) - offsets_of(counts)[chromosomes]) * size
    ends = np.minimum(starts + size, totals[chromosomes])
    order = rng.permutation(len(starts))
    enough = np.searchsorted(np.cumsum((ends - starts)[order]), max(_SAMPLE_LETTERS, 4 * lengths.sum())) + 1
    blocks = [Window(names[chromosomes[each]], int(starts[each]), int(ends[each])) for each in np.sort(order[:enough])]
    return blocks, b"N".join([*genome.cut(blocks), b""])


def _exclude_origins(
    taken: NDArray[np.bool_], records: Records, blocks: list[Window], starts: NDArray[np.int64]
) -> None:
    spans: dict[str, list[tuple[int, int]]] = {}
    for origin, letters in zip(records.origins or (), records.letters, strict=False):
        spans.setdefault(origin.chromosome, []).append((origin.start, origin.start + len(letters)))
    arrays = {chromosome: np.array(each) for chromosome, each in spans.items()}
    spellings = ChromosomeNames(arrays)
    for (chromosome, start, end), base in zip(blocks, starts.tolist(), strict=False):
        if spelling := spellings.find(chromosome):
            own = arrays[spelling]
            for first, last in own[(own[:, 0] < end) & (own[:, 1] > start)].clip(start, end) + (base - start):
                taken[first:last] = True


@kernel
def _draw_windows(
    codes: NDArray[np.uint8],
    lengths: NDArray[np.int64],
    shares: NDArray[np.float64],
    state: np.uint64,
    before: NDArray[np.int32],
    taken: NDArray[np.bool_],
    positions: NDArray[np.int64],
    gc_errors: NDArray[np.float64],
) -> None:
    """For each length, takes the first free window that is within the tolerance of its shares, or else the nearest.

    `before` is scratch space, for the counts of GC and CpG before each letter.
    """
    for place in range(len(codes) - 1):
        before[place + 1, 0] = before[place, 0] + (codes[place] == 1) + (codes[place] == 2)
        before[place + 1, 1] = before[place, 1] + ((codes[place] == 1) & (codes[place + 1] == 2))
    failures = 0
    for index in range(len(lengths)):
        length, least = lengths[index], np.inf
        if not 0 < length < len(codes):
            continue
        for _ in range(_DRAWS):
            state = state * MULTIPLIER + INCREMENT
            start = np.int64(state >> np.uint64(33)) * (len(codes) - length) >> 31
            gc_error = abs((before[start + length, 0] - before[start, 0]) / length - shares[index, 0])
            cpg_error = abs((before[start + length - 1, 1] - before[start, 1]) / length - shares[index, 1])
            error = gc_error + cpg_error / 2
            if error >= least:
                continue
            end = start
            while end < start + length and not taken[end]:
                end += 1
            if end == start + length:
                least, positions[index], gc_errors[index] = error, start, gc_error
                if error <= _TOLERANCE:
                    break
        if positions[index] >= 0:
            failures = 0
            for place in range(positions[index], positions[index] + length):
                taken[place] = True
        else:
            failures += 1
            if failures == _FAILURES_WHEN_FULL:
                return
