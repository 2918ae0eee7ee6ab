"""Each sequence's best site under many matrices, found for a batch of them in one pass."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.memory import allocate_aligned
from motiftui.kernels.simd.matrix_lanes import FEW_LANES, MANY_LANES, NO_SITE
from motiftui.model.gaps import Gap, expand_gap
from motiftui.model.matrices import WeightMatrix
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.matrices.best_site_kernels import PADDING, choose_strands, find_lowest_cost_windows, spell_words

_BLOCK = 1 << 17  # letters in one call of the kernel
_BATCHES = 4  # of matrices, that share the spelling of a block's words


class BestSites(NamedTuple):
    """A row for each matrix and a column for each sequence. The score is -inf where no window fits."""

    scores: NDArray[np.float32]
    starts: NDArray[np.int32]
    reverse: NDArray[np.bool_]


class _CostTables(NamedTuple):
    costs: NDArray[np.uint16]  # shape (words in a window, possible words, lanes)
    scales: NDArray[np.float32]  # shape (2, matrices): the highest score, and the bits in a unit of cost
    min_width: int


def best_sites(
    weights: Sequence[WeightMatrix],
    sequences: SequenceSet,
    both_strands: bool,
    context: Context | None = None,
    *,
    gaps: Sequence[Gap | None] = (),
    fair: bool = False,
) -> BestSites:
    """Weights are rounded to one part in 60,000 of a matrix's range of scores. `gaps` has each matrix's, if any.

    Of equal sites the first is kept; if `fair`, the first after a pseudo-random place, so that positions are unbiased.
    """
    if any(gaps):
        expanded = [expand_gap(each, gap) for each, gap in zip(weights, gaps, strict=True)]
        matrices = [each for lengths in expanded for each in lengths]
        plain = best_sites(matrices, sequences, both_strands, context, fair=fair)
        bounds = pairwise(np.cumsum([0, *map(len, expanded)]))
        rows = np.array([first + plain.scores[first:last].argmax(axis=0) for first, last in bounds])
        chosen = rows, np.arange(len(sequences))
        return BestSites(plain.scores[chosen], plain.starts[chosen], plain.reverse[chosen])
    shape = (len(weights), len(sequences))
    found = BestSites(np.empty(shape, np.float32), np.empty(shape, np.int32), np.zeros(shape, bool))
    step = 3 if sequences.alphabet.size <= 5 else 1
    batch_size = MANY_LANES // 2 if both_strands else MANY_LANES
    blocks = sequences.list_blocks(_BLOCK)
    reach, unknown = max(map(len, weights), default=0) + 2 * step, sequences.alphabet.unknown

    def scan(job: tuple[int, int, list[tuple[slice, _CostTables]]]) -> None:
        first, last, batches = job
        offsets = sequences.offsets[first : last + 1]
        padded = np.full(offsets[-1] - offsets[0] + (last - first) * PADDING + reach + 2, unknown, np.uint8)
        words = np.empty(len(padded) - 2, np.uint8)
        spell_words(sequences.codes, offsets, unknown, step, padded, words)
        for rows, (tables, scales, min_width) in batches:
            costs = np.full((last - first, tables.shape[2]), NO_SITE, np.uint16)
            places = np.zeros(costs.shape, np.int32)
            find_lowest_cost_windows(words, offsets, tables, step, min_width, fair, first, costs, places)
            choose_strands(costs, places, scales, both_strands, fair, first, *(field[rows] for field in found))

    def list_jobs() -> Iterator[tuple[int, int, list[tuple[slice, _CostTables]]]]:
        slices = [slice(first, first + batch_size) for first in range(0, len(weights), batch_size)]
        for group in range(0, len(slices), _BATCHES):
            chosen = slices[group : group + _BATCHES]
            batches = [(rows, _build_cost_tables(weights[rows], both_strands, step)) for rows in chosen]
            for first, last in blocks:
                yield first, last, batches

    if context and len(sequences.codes) > _BLOCK:
        list(context.map(scan, list_jobs()))
    else:
        for job in list_jobs():
            scan(job)
    return found


def _build_cost_tables(weights: Sequence[WeightMatrix], both_strands: bool, step: int) -> _CostTables:
    widths = [len(each) for each in weights]
    letters = weights[0].shape[1]
    strands = 2 if both_strands else 1
    lanes = FEW_LANES if len(weights) * strands <= FEW_LANES else MANY_LANES
    costs = np.zeros((-(-max(widths) // step) * step, letters + 1, lanes), np.uint32)
    scales = np.empty((2, len(weights)), np.float32)
    for lane, each in enumerate(weights):
        column_maxima = each.max(axis=1, keepdims=True)
        shortfall = column_maxima - each
        unit = max(shortfall.max(axis=1).sum(), 1.0) / 60_000
        scales[:, lane] = column_maxima.sum(), unit
        rounded = shortfall / unit + 0.5
        costs[: len(each), :letters, lane] = rounded
        costs[: len(each), letters, lane] = NO_SITE
        if both_strands:
            costs[: len(each), :letters, lanes // 2 + lane] = rounded[::-1, ::-1]
            costs[: len(each), letters, lanes // 2 + lane] = NO_SITE
    if step == 3:
        sums = costs[0::3, :, None, None] + costs[1::3, None, :, None] + costs[2::3, None, None, :]
        costs = np.minimum(sums, NO_SITE).reshape(len(sums), -1, lanes)
    aligned = allocate_aligned(costs.size, np.uint16).reshape(costs.shape)
    aligned[...] = costs
    return _CostTables(aligned, scales, min(widths))
