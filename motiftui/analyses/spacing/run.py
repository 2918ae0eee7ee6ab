"""Whether one motif lies at a fixed distance from another, as the factors of a complex do (after SpaMo)."""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.spacing.result import Arrangement, Gap, Spacing
from motiftui.model.errors import ParameterError
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet, complement
from motiftui.runtime.context import Context
from motiftui.scanning.masks import valid_windows
from motiftui.scanning.scan import check_alphabet, uses_both_strands
from motiftui.scanning.windows import Windows, find_best_windows, reaches_threshold
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.stats.tails import log10_binomial_tails

WIDEST_GAP = 1000


def spacing(
    first: Motif,
    second: Motif,
    sequences: SequenceSet,
    *,
    max_gap: int = 50,
    both_strands: bool | None = None,
    threshold: float = 7.0,
    context: Context | None = None,
) -> Spacing:
    """Pair each sequence's best site of the first motif with the best of the second nearby, at `threshold` bits."""
    if not 0 <= max_gap <= WIDEST_GAP:
        raise ParameterError("max_gap", f"must be from 0 to {WIDEST_GAP:,}")
    check_alphabet(first, sequences.alphabet)
    check_alphabet(second, sequences.alphabet)
    two = uses_both_strands(sequences.alphabet, both_strands)
    anchor_weights, weights = (log_odds(motif.matrix, sequences.frequencies(two)) for motif in (first, second))
    anchors = find_best_windows(anchor_weights, sequences, two, context, seed=1)
    reach = max_gap + second.width
    flanks = _flanks(sequences, anchors, reaches_threshold(anchors, anchor_weights, threshold), reach)

    # A site that reads alike on both strands is given to the first. Turning rows at random makes that fair.
    turned = (np.random.default_rng(1).random(len(flanks)) < 0.5) & two
    rows = _as_set(_turned(flanks, turned), sequences)
    best = find_best_windows(weights, rows, two, context, seed=2)
    paired = reaches_threshold(best, weights, threshold)
    starts = np.where(turned, rows.offsets[1:] - best.end, best.start - rows.offsets[:-1])[paired]
    opposite = ((best.strand < 0) != turned)[paired]

    places = np.array([max_gap - np.arange(max_gap + 1), reach + 1 + np.arange(max_gap + 1)])  # of each side and gap
    counts = np.array(
        [np.bincount(starts[opposite == each], minlength=2 * reach + 1)[places] for each in range(1 + two)]
    )
    open_places = valid_windows(_as_set(flanks[paired], sequences), second.width).reshape(-1, 2 * reach + 1)
    expected = (open_places / open_places.sum(axis=1, keepdims=True)).sum(axis=0)[places] / (1 + two)
    tails = log10_binomial_tails(counts, len(starts), expected / max(len(starts), 1))
    tails = np.minimum(tails + math.log10(max(int(np.count_nonzero(expected)) * (1 + two), 1)), 0.0)

    sides, strands = ("upstream", "downstream"), ("same", "opposite")[: 1 + two]
    gaps = [
        Gap(
            sides[side],
            strands[strand],
            gap,
            int(counts[strand, side, gap]),
            float(expected[side, gap]),
            float(tails[strand, side, gap]),
        )
        for strand, side, gap in np.argwhere(counts).tolist()
    ]
    gaps.sort(key=lambda each: (each.log10_pvalue, -each.count))
    arrangements = tuple(
        Arrangement(sides[side], strands[strand], tuple(counts[strand, side].tolist()))
        for side in range(2)
        for strand in range(len(strands))
    )
    notable = gaps[:1] + [each for each in gaps[1:] if each.log10_pvalue < LOG10_SIGNIFICANT]
    return Spacing(len(flanks), len(starts), arrangements, tuple(notable))


def _flanks(sequences: SequenceSet, anchors: Windows, chosen: NDArray[np.bool_], reach: int) -> NDArray[np.uint8]:
    """The letters on each side of the anchors as they read, with one unknown between. Copies would fake a spacing."""
    steps, anchors = np.arange(reach), anchors.take(chosen)
    places = np.hstack(
        [anchors.start[:, None] - reach + steps, np.full((len(anchors.end), 1), -1), anchors.end[:, None] + steps]
    )
    within = (places >= sequences.offsets[:-1][chosen, None]) & (places < sequences.offsets[1:][chosen, None])
    rows = np.full(places.shape, sequences.alphabet.unknown, np.uint8)
    rows[within] = sequences.codes[places[within]]
    distinct = dict.fromkeys(row.tobytes() for row in _turned(rows, anchors.strand < 0))
    return np.frombuffer(b"".join(distinct), np.uint8).reshape(-1, 2 * reach + 1)


def _turned(rows: NDArray[np.uint8], which: NDArray[np.bool_]) -> NDArray[np.uint8]:
    rows = rows.copy()
    rows[which] = complement(rows[which, ::-1])
    return rows


def _as_set(rows: NDArray[np.uint8], like: SequenceSet) -> SequenceSet:
    return SequenceSet(like.alphabet, rows.ravel(), np.arange(len(rows) + 1) * rows.shape[1], ())
