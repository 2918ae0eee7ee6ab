"""The windows of a set that score well under a weight matrix."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.model.errors import InputError
from motiftui.model.gaps import Gap, expand_gap
from motiftui.model.matrices import WeightMatrix
from motiftui.model.sequences import SequenceSet
from motiftui.model.spans import overlaps_any
from motiftui.runtime.context import Context
from motiftui.scanning.matrices.sieve import Sieve, allocate_buffers, build_sieve_tables, stack_strands, strand_signs
from motiftui.scanning.matrices.sieve_kernels import best_windows

MOST_HITS = 10_000_000
TOLERANCE = 1e-6  # a score summed in another order must still reach its own threshold
_BLOCK_LETTERS = 1 << 20  # letters for one thread at a time


class Windows(NamedTuple):
    """Parallel arrays. `start` and `end` index the set's `codes`."""

    start: NDArray[np.int64]
    end: NDArray[np.int64]
    strand: NDArray[np.int8]
    score: NDArray[np.float64]

    def take(self, chosen: NDArray[np.integer] | NDArray[np.bool_]) -> "Windows":
        return Windows(self.start[chosen], self.end[chosen], self.strand[chosen], self.score[chosen])

    def shift(self, distances: NDArray[np.int64]) -> "Windows":
        return self._replace(start=self.start + distances, end=self.end + distances)

    def sequence_indices(self, sequences: SequenceSet) -> NDArray[np.int64]:
        """The sequence that each starts in."""
        return sequences.find_owners(self.start)


def concatenate_windows(parts: Iterable[Windows]) -> Windows:
    kept = [Windows(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int8), np.empty(0))]
    count = 0
    for part in parts:
        count += len(part.start)
        check_hits(count)
        kept.append(part)
    return Windows(*map(np.concatenate, zip(*kept, strict=True)))


def check_hits(count: float) -> None:
    if count > MOST_HITS:
        raise InputError(
            f"There are more than {MOST_HITS:,} sites, which is the limit. "
            "A scan that writes a file has no limit: give --output. Or use a smaller p-value or a stricter pattern."
        )


def find_windows(
    weights: WeightMatrix,
    threshold: float,
    sequences: SequenceSet,
    both_strands: bool,
    context: Context | None = None,
    *,
    gap: Gap | None = None,
) -> Windows:
    """In order of start. A window that passes on both strands comes once, on the better.

    With a gap, each place of the first block gives one window, at its best length.
    """
    if gap:
        found = concatenate_windows(
            find_windows(each, threshold, sequences, both_strands, context) for each in expand_gap(weights, gap)
        )
        return found.take(select_best_gaps(found))
    width, sieve = len(weights), Sieve.of([weights], [threshold - TOLERANCE], [both_strands])

    def search(begin: int) -> Windows:
        codes = sequences.codes[begin : begin + _BLOCK_LETTERS + width - 1]
        starts, _, strands, scores = sieve.search(codes, TOLERANCE)
        found = Windows(starts + begin, starts + begin + width, strands, scores)
        return found.take(found.end <= sequences.offsets[found.sequence_indices(sequences) + 1])

    return concatenate_windows((context or Context()).map(search, range(0, len(sequences.codes), _BLOCK_LETTERS)))


def find_best_windows(
    weights: WeightMatrix,
    sequences: SequenceSet,
    both_strands: bool,
    context: Context | None = None,
    *,
    seed: int | None = None,
    gap: Gap | None = None,
) -> Windows:
    """One window for each sequence, with a score of minus infinity where it has none.

    Of equal windows the first is kept; with a seed, a random one, so that positions are unbiased.
    """
    if gap:
        by_length = [
            find_best_windows(each, sequences, both_strands, context, seed=seed) for each in expand_gap(weights, gap)
        ]
        chosen = np.argmax([each.score.round(6) for each in by_length], axis=0), np.arange(len(sequences))
        return Windows(*(np.array(field)[chosen] for field in zip(*by_length, strict=True)))
    width, count = len(weights), len(sequences)
    stranded = stack_strands(weights, both_strands)
    typical_loss = float((weights.max(axis=1) - weights.mean(axis=1)).sum())
    tables, shifts = build_sieve_tables(stranded, typical_loss, both_strands)
    positions, scores = 2 * sequences.offsets[:-1], np.full(count, -np.inf)
    ties = np.zeros(count, np.int64) if seed is None else np.random.default_rng(seed).integers(1, 2**62, count)

    def search(bounds: tuple[int, int]) -> None:
        offsets, part = sequences.offsets[bounds[0] : bounds[1] + 1], slice(*bounds)
        outputs = positions[part], scores[part], ties[part]
        best_windows(sequences.codes, offsets, stranded, tables, shifts, *allocate_buffers(width), *outputs)

    list((context or Context()).map(search, sequences.list_blocks(_BLOCK_LETTERS // 4)))
    starts, reverse = positions >> 1, positions & 1
    return Windows(starts, starts + width, strand_signs(reverse), scores)


def select_best_gaps(windows: Windows) -> NDArray[np.int64]:
    """Of windows whose first blocks coincide, the index of the best, or else the shortest; in order of start."""
    first_blocks = np.where(windows.strand > 0, windows.start, -windows.end)
    order = np.lexsort((windows.end - windows.start, -windows.score.round(6), first_blocks))
    best = order[np.unique(first_blocks[order], return_index=True)[1]]
    return best[np.lexsort((-windows.strand[best], windows.end[best], windows.start[best]))]


def cap_threshold(threshold: float, weights: WeightMatrix) -> float:
    """Where no word can reach the threshold, the best word's score takes its place."""
    return min(threshold, float(weights.max(axis=1).sum()))


def drop_overlaps(windows: Windows) -> Windows:
    """Drop each window that overlaps a better one that is kept. They come, and stay, in order of start."""
    return windows.take(select_non_overlapping(windows))


def select_non_overlapping(windows: Windows) -> NDArray[np.bool_]:
    """Which windows `drop_overlaps` keeps."""
    furthest_end = np.maximum.accumulate(windows.end)
    kept = ~overlaps_any(windows.start, windows.end)
    overlapping = np.flatnonzero(~kept)
    overlapping = overlapping[np.argsort(-np.round(windows.score[overlapping], 6), kind="stable")]
    # Leave out the letters that no window covers, so that `covered` stays small.
    gaps = np.maximum(windows.start - np.concatenate([[0], furthest_end[:-1]]), 0)
    skipped = gaps.cumsum()[overlapping]
    starts, ends = windows.start[overlapping] - skipped, windows.end[overlapping] - skipped
    covered = bytearray(int(ends.max(initial=0)))
    for index, start, end in zip(overlapping.tolist(), starts.tolist(), ends.tolist(), strict=True):
        if covered.find(1, start, end) < 0:
            covered[start:end] = b"\1" * (end - start)
            kept[index] = True
    return kept
