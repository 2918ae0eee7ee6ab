"""Whether one motif lies at a fixed distance from another, as the factors of a complex do (after SpaMo)."""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.inputs import Inputs
from motiftui.analyses.spacing.result import Arrangement, Gap, Result, Spacing
from motiftui.analyses.spacing.spec import Options
from motiftui.analyses.spec import asks_both_strands
from motiftui.model.errors import ParameterError
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet, complement
from motiftui.runtime.context import Context
from motiftui.scanning.masks import valid_windows
from motiftui.scanning.scan import check_alphabet
from motiftui.scanning.windows import Windows, find_best_windows, reaches_threshold
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.stats.tails import log10_binomial_tails

WIDEST_GAP = 1000


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    """Of the first two motifs; of a single motif, with itself."""
    first, *others = inputs.motifs["motifs"]
    second = others[0] if others else first
    found = measure_spacing(
        first.motif,
        second.motif,
        inputs.set().sequences,
        max_gap=options.max_gap,
        threshold=options.bits,
        both_strands=asks_both_strands(options.strands),
        context=context,
    )
    return Result(first, second, found)


def measure_spacing(
    first: Motif,
    second: Motif,
    sequences: SequenceSet,
    *,
    max_gap: int = 50,
    both_strands: bool | None = None,
    threshold: float = 7.0,
    context: Context | None = None,
) -> Spacing:
    """Pair each sequence's best site of the first motif with the best of the second nearby, at `threshold` bits.

    A gap's p-value is the binomial tail of its count, if the second site falls evenly on the valid positions
    (Whitington et al. 2011), times the number of gaps and arrangements tried.
    """
    if not 0 <= max_gap <= WIDEST_GAP:
        raise ParameterError("max_gap", f"must be from 0 to {WIDEST_GAP:,}")
    check_alphabet(first, sequences.alphabet)
    check_alphabet(second, sequences.alphabet)
    both_strands = sequences.alphabet.uses_both_strands(both_strands)
    sides = ("upstream", "downstream")
    strands = ("same", "opposite") if both_strands else ("same",)
    anchor_weights, weights = (log_odds(motif.matrix, sequences.frequencies(both_strands)) for motif in (first, second))
    anchors = find_best_windows(anchor_weights, sequences, both_strands, context, seed=1)
    flank_length = max_gap + second.width
    flanks = _cut_flanks(sequences, anchors, reaches_threshold(anchors, anchor_weights, threshold), flank_length)

    # A palindromic site is given to the plus strand. Reverse-complementing random rows removes that bias.
    flipped = (np.random.default_rng(1).random(len(flanks)) < 0.5) & both_strands
    rows = _rows_to_set(_reverse_complement_rows(flanks, flipped), sequences)
    best = find_best_windows(weights, rows, both_strands, context, seed=2)
    paired = reaches_threshold(best, weights, threshold)
    starts = np.where(flipped, rows.offsets[1:] - best.end, best.start - rows.offsets[:-1])[paired]
    opposite = ((best.strand < 0) != flipped)[paired]

    positions = np.array(
        [max_gap - np.arange(max_gap + 1), flank_length + 1 + np.arange(max_gap + 1)]
    )  # of each side and gap
    counts = np.array(
        [
            np.bincount(starts[opposite == each], minlength=2 * flank_length + 1)[positions]
            for each in range(len(strands))
        ]
    )
    valid = valid_windows(_rows_to_set(flanks[paired], sequences), second.width).reshape(-1, 2 * flank_length + 1)
    expected = (valid / valid.sum(axis=1, keepdims=True)).sum(axis=0)[positions] / len(strands)
    tails = log10_binomial_tails(counts, len(starts), expected / max(len(starts), 1))
    tails = np.minimum(tails + math.log10(max(int(np.count_nonzero(expected)) * len(strands), 1)), 0.0)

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
    reported = gaps[:1] + [each for each in gaps[1:] if each.log10_pvalue < LOG10_SIGNIFICANT]
    return Spacing(len(flanks), len(starts), arrangements, tuple(reported))


def _cut_flanks(
    sequences: SequenceSet, anchors: Windows, chosen: NDArray[np.bool_], flank_length: int
) -> NDArray[np.uint8]:
    """Each anchor's two flanks, on its strand, joined by an unknown. Duplicates go: they would fake a spacing."""
    steps, anchors = np.arange(flank_length), anchors.take(chosen)
    positions = np.hstack(
        [
            anchors.start[:, None] - flank_length + steps,
            np.full((len(anchors.end), 1), -1),
            anchors.end[:, None] + steps,
        ]
    )
    within = (positions >= sequences.offsets[:-1][chosen, None]) & (positions < sequences.offsets[1:][chosen, None])
    rows = np.full(positions.shape, sequences.alphabet.unknown, np.uint8)
    rows[within] = sequences.codes[positions[within]]
    distinct = dict.fromkeys(row.tobytes() for row in _reverse_complement_rows(rows, anchors.strand < 0))
    return np.frombuffer(b"".join(distinct), np.uint8).reshape(-1, 2 * flank_length + 1)


def _reverse_complement_rows(rows: NDArray[np.uint8], which: NDArray[np.bool_]) -> NDArray[np.uint8]:
    rows = rows.copy()
    rows[which] = complement(rows[which, ::-1])
    return rows


def _rows_to_set(rows: NDArray[np.uint8], like: SequenceSet) -> SequenceSet:
    return SequenceSet(like.alphabet, rows.ravel(), np.arange(len(rows) + 1) * rows.shape[1], ())
