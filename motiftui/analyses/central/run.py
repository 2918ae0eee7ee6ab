"""Whether a motif's sites gather at the sequences' centres, as a bound factor's do in peaks (after CentriMo)."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.central.expectation import Expectation
from motiftui.analyses.central.result import Centrality, Result
from motiftui.analyses.central.spec import Options
from motiftui.analyses.inputs import Inputs
from motiftui.analyses.site_pass import Batch, measure_batches
from motiftui.analyses.spec import asks_both_strands
from motiftui.datasets.groups.sampling import representatives
from motiftui.model.motif import Motif
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.anchors import holds_in
from motiftui.scanning.windows import cap_threshold
from motiftui.stats.comparison.similarity import id_and_name
from motiftui.stats.tails import log10_binomial_tails
from motiftui.units import list_some

_RADIUS_RATIO = 1.25
_ROUNDING = 1e-3  # bits
# Strata are coarse at the extremes of composition, so the test allows for a correction this much larger, in log-odds.
_CORRECTION_MARGIN = 0.2


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    sequences = inputs.set().sequences
    test = CentralityTest(inputs.plain_motifs(), representatives(sequences), options.bits)
    rows = test.run(asks_both_strands(options.strands), context)
    return test.summarise(inputs.motifs["motifs"], rows, len(sequences))


class CentralityTest:
    """`measure` takes each batch of a pass that begins with these independent sequences, and `collect` the outcomes.

    For each central window, the p-value is the binomial tail of the sites inside it (Bailey and Machanick 2012), given
    their `Expectation`. The least is multiplied by the number of windows tried. A site that an anchor ties to its
    place is expected just there, and so is no evidence.
    """

    def __init__(self, motifs: Sequence[Motif], sequences: SequenceSet, threshold: float = 5.0, bins: int = 61) -> None:
        self._motifs, self._sequences, self._threshold = motifs, sequences, threshold
        reach = sequences.shape.longest // 2
        self._radii = np.unique((_RADIUS_RATIO ** np.arange(math.log(max(reach, 2), _RADIUS_RATIO))).astype(np.int64))
        bin_width = math.ceil((2 * reach + 1) / bins) | 1  # odd, so that one bin is centred
        each_side = (reach + bin_width // 2) // bin_width
        middles = np.arange(-each_side, each_side + 2) * bin_width
        self._positions = tuple(middles[:-1].tolist())
        bin_edges = middles - bin_width // 2
        self._edges = np.unique(np.concatenate([bin_edges, -self._radii, self._radii + 1, [bin_edges[-1] + 2]]))
        self._bin_cells, self._left_cells, self._right_cells = (
            np.searchsorted(self._edges, each) for each in (bin_edges, -self._radii, self._radii + 1)
        )
        self._expectation = Expectation(sequences, self._edges)

    def run(self, both_strands: bool | None, context: Context) -> list[Centrality]:
        sequences = self._sequences
        return self.collect(
            measure_batches(self._motifs, sequences, sequences.frequencies, both_strands, context, self.measure)
        )

    def measure(self, batch: Batch) -> list[Centrality]:
        found = []
        for row, (index, weights) in enumerate(zip(batch.indices, batch.weights, strict=True)):
            threshold = cap_threshold(self._threshold, weights) - _ROUNDING
            scores = batch.sites.scores[row, : len(self._sequences)]
            is_tied = holds_in(self._motifs[index].anchor, self._sequences)  # and so judged by the motif's own rule
            holders = np.flatnonzero(np.where(is_tied, np.isfinite(scores), scores >= threshold))
            found.append(self._test(index, holders, batch.sites.starts[row, holders]))
        return found

    def collect(self, outcomes: Iterable[list[Centrality]]) -> list[Centrality]:
        return sorted((row for rows in outcomes for row in rows), key=lambda row: (row.log10_pvalue, row.index))

    def summarise(self, motifs: list[LabelledMotif], rows: list[Centrality], given: int) -> Result:
        notes = []
        if len(self._sequences) < given:
            notes.append(f"Counted {len(self._sequences):,} independent sequences, of {given:,}.")
        if self._expectation.corrected:
            notes.append("Composition changes along these sequences; the expected counts are corrected for it.")
        if tied := [each.display_name for each in self._motifs if holds_in(each.anchor, self._sequences).any()]:
            notes.append(
                f"Sites of {list_some(tied)} have a fixed place here, so their position is not tested. "
                "To test whether they are common, use enrich."
            )
        return Result(motifs, rows, notes)

    def _test(self, index: int, holders: NDArray[np.int64], starts: NDArray[np.int32]) -> Centrality:
        motif = self._motifs[index]
        width = motif.width - (motif.gap.commonest - motif.gap.shortest if motif.gap else 0)
        is_tied = holds_in(motif.anchor, self._sequences)[holders]
        tied_inside, tied_counts = self._count_sites(holders[is_tied], starts[is_tied], width)
        holders, starts = holders[~is_tied], starts[~is_tied]
        sites = len(holders)
        inside, counts = self._count_sites(holders, starts, width)
        expected, curve = self._sum_cells(self._expectation.by_windows(holders, starts, width))
        # The shares differ between sequences; a binomial with their mean is conservative.
        shares = np.clip(expected / max(sites, 1), 1e-12, 1 - 1e-12)
        if self._expectation.corrected and sites:
            expected, curve = self._sum_cells(self._expectation.by_composition(holders, starts, width))
            shares = self._correct(shares, np.clip(expected / sites, 1e-12, 1 - 1e-12))
        tails = log10_binomial_tails(inside, sites, shares)
        best = int(tails.argmin())
        log10_pvalue = min(float(tails[best]) + math.log10(len(self._radii)), 0.0)
        return Centrality(
            index,
            *id_and_name(motif),
            sites=len(is_tied),
            window=2 * int(self._radii[best]) + 1,
            inside=int(inside[best] + tied_inside[best]),
            expected=float(expected[best] + tied_inside[best]),
            log10_pvalue=log10_pvalue,
            log10_evalue=log10_pvalue + math.log10(len(self._motifs)),
            positions=self._positions,
            counts=tuple((counts + tied_counts).astype(np.int64).tolist()),
            curve=tuple((curve + tied_counts).round(2).tolist()),
        )

    def _count_sites(
        self, holders: NDArray[np.int64], starts: NDArray[np.int32], width: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        offsets = starts - (self._sequences.lengths[holders] - width) // 2
        cells = np.searchsorted(self._edges, offsets, "right") - 1
        return self._sum_cells(np.bincount(cells, minlength=len(self._edges) - 1))

    def _sum_cells(self, cells: NDArray[np.number]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Within each radius, and in each bin of the histogram."""
        before = np.concatenate([[0.0], np.cumsum(cells)])
        return before[self._right_cells] - before[self._left_cells], np.diff(before[self._bin_cells])

    def _correct(self, by_windows: NDArray[np.float64], by_composition: NDArray[np.float64]) -> NDArray[np.float64]:
        plain_odds = by_windows / (1 - by_windows)
        shift = np.log(by_composition / (1 - by_composition) / plain_odds)
        shift += _CORRECTION_MARGIN * abs(shift)
        if self._expectation.uneven:  # the flanks may differ only because the long sequences do
            shift = np.maximum(shift, 0.0)
        return 1 / (1 + np.exp(-shift) / plain_odds)
