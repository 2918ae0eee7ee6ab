"""The part of a large set on which starting points are compared."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.algorithms.common.em.spec import SAMPLE_LETTERS, SAMPLE_SEQUENCES
from motiftui.model.sequences import SequenceSet, offsets_of, ranges
from motiftui.runtime.context import Context, Item, Outcome

_FRAGMENT_LENGTH = 1000  # under anr a sample may hold parts of sequences
_MIN_THREADED_LETTERS = 20_000


def map_starts(
    refine: Callable[[Item], Outcome], starts: Iterable[Item], sample: WindowRatios, context: Context
) -> Iterator[Outcome]:
    """On a small sample the interpreter does most of the work, and threads would only contend for it."""
    return context.map(refine, starts) if len(sample.sequences.codes) > _MIN_THREADED_LETTERS else map(refine, starts)


def sample_windows(windows: WindowRatios, model: str, width: int, rng: np.random.Generator) -> WindowRatios:
    """Random sequences of a large set that have room for a site, with their background and erasure."""
    sequences = windows.sequences
    if len(sequences.codes) <= SAMPLE_LETTERS:
        return windows
    offsets = sequences.offsets
    if model == "anr" and sequences.shape.longest > _FRAGMENT_LENGTH:
        offsets = np.union1d(offsets, np.arange(0, len(sequences.codes), _FRAGMENT_LENGTH))
    lengths = np.diff(offsets)
    usable = np.logical_or.reduceat(windows.weights(width) > 0, offsets[:-1]) & (lengths > 0)
    order = rng.permutation(np.flatnonzero(usable))
    chosen = np.sort(order[: max(int(np.searchsorted(lengths[order].cumsum(), SAMPLE_LETTERS)), SAMPLE_SEQUENCES)])
    if len(chosen) in (0, len(lengths)):
        return windows
    bounds = offsets_of(lengths[chosen])
    letters = ranges(offsets[chosen], lengths[chosen])
    subset = SequenceSet(sequences.alphabet, sequences.codes[letters], bounds, [""] * len(chosen))
    markov_log_ratios, erasing_factors = (
        None if each is None else each[letters] for each in (windows.markov_log_ratios, windows.erasing_factors)
    )
    return WindowRatios(subset, windows.both_strands, windows.background, markov_log_ratios, erasing_factors)
