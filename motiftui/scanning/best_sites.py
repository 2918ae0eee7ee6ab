"""Each sequence's best site under many matrices, found for a batch of them in one pass."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.simd.matrix_lanes import LANES, NO_SITE
from motiftui.model.gaps import Gap, expand_gap
from motiftui.model.matrices import WeightMatrix
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.best_site_kernels import PADDING, find_best_sites

_BLOCK = 1 << 17  # letters in one call of the kernel


class BestSites(NamedTuple):
    """A row for each matrix and a column for each sequence. The score is -inf where no window fits."""

    scores: NDArray[np.float32]
    starts: NDArray[np.int32]
    reverse: NDArray[np.bool_]


class _CostTables(NamedTuple):
    costs: NDArray[np.uint16]  # shape (words in a window, possible words, LANES)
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
    batch_size = LANES // 2 if both_strands else LANES
    cuts = np.unique([0, *np.searchsorted(sequences.offsets, range(0, len(sequences.codes), _BLOCK)), len(sequences)])

    def scan(job: tuple[slice, slice, _CostTables]) -> None:
        rows, columns, (tables, scales, min_width) = job
        offsets = sequences.offsets[columns.start : columns.stop + 1]
        scratch = np.empty((2, sequences.lengths[columns].max() + len(tables) * step + PADDING), np.uint8)
        lanes = np.empty((2, LANES), np.uint16), np.empty((2, LANES), np.int32)
        batch = tables, scales, step, min_width, both_strands, fair
        outputs = (field[rows] for field in found)
        unknown = sequences.alphabet.unknown
        find_best_sites(sequences.codes, offsets, unknown, *batch, scratch, *lanes, columns.start, *outputs)

    def list_jobs() -> Iterator[tuple[slice, slice, _CostTables]]:
        for first_row in range(0, len(weights), batch_size):
            rows = slice(first_row, first_row + batch_size)
            tables = _build_cost_tables(weights[rows], both_strands, step)
            for first, last in pairwise(cuts):
                yield rows, slice(int(first), int(last)), tables

    if context and len(sequences.codes) > _BLOCK:
        list(context.map(scan, list_jobs()))
    else:
        for job in list_jobs():
            scan(job)
    return found


def _build_cost_tables(weights: Sequence[WeightMatrix], both_strands: bool, step: int) -> _CostTables:
    widths = [len(each) for each in weights]
    letters = weights[0].shape[1]
    costs = np.zeros((-(-max(widths) // step) * step, letters + 1, LANES), np.uint32)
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
            costs[: len(each), :letters, LANES // 2 + lane] = rounded[::-1, ::-1]
            costs[: len(each), letters, LANES // 2 + lane] = NO_SITE
    if step == 3:
        sums = costs[0::3, :, None, None] + costs[1::3, None, :, None] + costs[2::3, None, None, :]
        costs = np.minimum(sums, NO_SITE).reshape(len(sums), -1, LANES)
    return _CostTables(costs.astype(np.uint16), scales, min(widths))
