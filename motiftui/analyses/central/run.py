"""Whether a motif's sites gather at the sequences' centres, as a bound factor's do in peaks (after CentriMo)."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.central.result import Centrality
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.masks import valid_windows
from motiftui.scanning.scan import check_alphabet, uses_both_strands
from motiftui.scanning.windows import find_best_windows, reaches_threshold
from motiftui.stats.similarity import id_and_name
from motiftui.stats.tails import log10_binomial_tails

_RADIUS_RATIO = 1.25


def centrality(
    motifs: Sequence[Motif],
    sequences: SequenceSet,
    *,
    both_strands: bool | None = None,
    threshold: float = 5.0,
    bins: int = 61,
    context: Context | None = None,
) -> list[Centrality]:
    """Every motif, the most central first. Each sequence's best site counts if it scores `threshold` bits."""
    context = context or Context()
    for motif in motifs:
        check_alphabet(motif, sequences.alphabet)
    two = uses_both_strands(sequences.alphabet, both_strands)
    background = sequences.frequencies(two)
    reach = sequences.shape.longest // 2
    radii = np.unique((_RADIUS_RATIO ** np.arange(math.log(max(reach, 2), _RADIUS_RATIO))).astype(np.int64))
    step = -(-(2 * reach + 1) // bins) | 1  # odd, so that one bin is centred
    side = (reach + step // 2) // step
    positions = tuple(range(-side * step, side * step + 1, step))

    def measure(index: int, chances: NDArray[np.float32]) -> Centrality:
        motif = motifs[index]
        weights = log_odds(motif.matrix, background)
        best = find_best_windows(weights, sequences, two, seed=1)
        chosen = reaches_threshold(best, weights, threshold)
        offsets = (best.start - _central_starts(sequences, motif.width))[chosen]
        inside = np.searchsorted(np.sort(abs(offsets)), radii, side="right")
        expected = chances @ chosen.astype(np.float32)
        # Chances differ between sequences; the binomial law of their mean has the longer tail.
        tails = log10_binomial_tails(inside, len(offsets), np.minimum(expected / max(len(offsets), 1), 1))
        pick = int(tails.argmin())
        pvalue = min(float(tails[pick]) + math.log10(len(radii)), 0.0)
        counts = np.bincount((offsets + step // 2) // step + side, minlength=len(positions))
        figures = len(offsets), 2 * int(radii[pick]) + 1, int(inside[pick]), float(expected[pick])
        evalue = pvalue + math.log10(len(motifs))
        identifier, name = id_and_name(motif)
        return Centrality(index, identifier, name, *figures, pvalue, evalue, positions, tuple(counts.tolist()))

    found: list[Centrality] = []
    for width in {motif.width for motif in motifs}:
        chances = _chances(sequences, width, radii)
        jobs = [(index, chances) for index, motif in enumerate(motifs) if motif.width == width]
        for each in context.map(lambda job: measure(*job), jobs):
            found.append(each)
            context.report.progress(len(found) / len(motifs), "placing sites")
    return sorted(found, key=lambda each: (each.log10_pvalue, each.index))


def _central_starts(sequences: SequenceSet, width: int) -> NDArray[np.int64]:
    return sequences.offsets[:-1] + np.maximum(sequences.lengths - width, 0) // 2


def _chances(sequences: SequenceSet, width: int, radii: NDArray[np.int64]) -> NDArray[np.float32]:
    """For each radius and sequence, the share of its windows that are so central. Masked flanks are thus no signal."""
    before = np.zeros(len(sequences.codes) + 1, np.int32)
    before[1:] = valid_windows(sequences, width)
    np.cumsum(before, out=before)
    firsts, lasts, centres = sequences.offsets[:-1], sequences.offsets[1:], _central_starts(sequences, width)
    windows = np.maximum(before[lasts] - before[firsts], 1)
    shares = np.empty((len(radii), len(sequences)), np.float32)
    for row, radius in zip(shares, radii, strict=True):
        row[:] = (
            before[np.minimum(centres + radius + 1, lasts)] - before[np.maximum(centres - radius, firsts)]
        ) / windows
    return shares
