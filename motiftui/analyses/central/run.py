"""Whether a motif's sites gather at the sequences' centres, as a bound factor's do in peaks (after CentriMo)."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.central.result import Centrality, Result
from motiftui.analyses.central.spec import Options
from motiftui.analyses.inputs import Inputs
from motiftui.analyses.spec import asks_both_strands
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.masks import valid_windows
from motiftui.scanning.scan import check_alphabet
from motiftui.scanning.windows import find_best_windows, reaches_threshold
from motiftui.stats.similarity import id_and_name
from motiftui.stats.tails import log10_binomial_tails

_RADIUS_RATIO = 1.25


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    found = measure_centrality(
        inputs.plain_motifs(),
        inputs.set().sequences,
        threshold=options.bits,
        both_strands=asks_both_strands(options.strands),
        context=context,
    )
    return Result(inputs.motifs["motifs"], found)


def measure_centrality(
    motifs: Sequence[Motif],
    sequences: SequenceSet,
    *,
    both_strands: bool | None = None,
    threshold: float = 5.0,
    bins: int = 61,
    context: Context | None = None,
) -> list[Centrality]:
    """Every motif, the most central first. Each sequence's best site counts if it scores `threshold` bits.

    For each central window, the p-value is the binomial tail of the sites inside it, given the share of valid
    positions there (Bailey and Machanick 2012). The least is multiplied by the number of windows tried.
    """
    context = context or Context()
    for motif in motifs:
        check_alphabet(motif, sequences.alphabet)
    both_strands = sequences.alphabet.uses_both_strands(both_strands)
    background = sequences.frequencies(both_strands)
    max_radius = sequences.shape.longest // 2
    radii = np.unique((_RADIUS_RATIO ** np.arange(math.log(max(max_radius, 2), _RADIUS_RATIO))).astype(np.int64))
    bin_width = math.ceil((2 * max_radius + 1) / bins) | 1  # odd, so that one bin is centred
    bins_each_side = (max_radius + bin_width // 2) // bin_width
    positions = tuple(range(-bins_each_side * bin_width, bins_each_side * bin_width + 1, bin_width))

    def measure(index: int, central_shares: NDArray[np.float32]) -> Centrality:
        motif = motifs[index]
        weights = log_odds(motif.matrix, background)
        best = find_best_windows(weights, sequences, both_strands, seed=1)
        has_site = reaches_threshold(best, weights, threshold)
        offsets = (best.start - _central_starts(sequences, motif.width))[has_site]
        inside = np.searchsorted(np.sort(abs(offsets)), radii, side="right")
        expected = central_shares @ has_site.astype(np.float32)
        # The shares differ between sequences; a binomial with their mean is conservative.
        tails = log10_binomial_tails(inside, len(offsets), np.minimum(expected / max(len(offsets), 1), 1))
        best_radius = int(tails.argmin())
        log10_pvalue = min(float(tails[best_radius]) + math.log10(len(radii)), 0.0)
        counts = np.bincount((offsets + bin_width // 2) // bin_width + bins_each_side, minlength=len(positions))
        return Centrality(
            index,
            *id_and_name(motif),
            sites=len(offsets),
            window=2 * int(radii[best_radius]) + 1,
            inside=int(inside[best_radius]),
            expected=float(expected[best_radius]),
            log10_pvalue=log10_pvalue,
            log10_evalue=log10_pvalue + math.log10(len(motifs)),
            positions=positions,
            counts=tuple(counts.tolist()),
        )

    found: list[Centrality] = []
    for width in {motif.width for motif in motifs}:
        central_shares = _central_shares(sequences, width, radii)
        jobs = [(index, central_shares) for index, motif in enumerate(motifs) if motif.width == width]
        for each in context.map(lambda job: measure(*job), jobs):
            found.append(each)
            context.report.progress(len(found) / len(motifs), "placing sites")
    return sorted(found, key=lambda each: (each.log10_pvalue, each.index))


def _central_starts(sequences: SequenceSet, width: int) -> NDArray[np.int64]:
    return sequences.offsets[:-1] + np.maximum(sequences.lengths - width, 0) // 2


def _central_shares(sequences: SequenceSet, width: int, radii: NDArray[np.int64]) -> NDArray[np.float32]:
    """The share of valid windows within each radius, so that masked flanks are no signal; (radii, sequences)."""
    valid_before = np.zeros(len(sequences.codes) + 1, np.int32)
    valid_before[1:] = valid_windows(sequences, width)
    np.cumsum(valid_before, out=valid_before)
    starts, ends, centres = sequences.offsets[:-1], sequences.offsets[1:], _central_starts(sequences, width)
    windows = np.maximum(valid_before[ends] - valid_before[starts], 1)
    shares = np.empty((len(radii), len(sequences)), np.float32)
    for row, radius in zip(shares, radii, strict=True):
        left, right = np.maximum(centres - radius, starts), np.minimum(centres + radius + 1, ends)
        row[:] = (valid_before[right] - valid_before[left]) / windows
    return shares
