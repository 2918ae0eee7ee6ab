"""One pass over a set for many motifs' best sites, which the tests of enrichment and centrality both read."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from motiftui.model.matrices import WeightMatrix, log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.anchors import find_best_sites, holds_in
from motiftui.scanning.matrices.best_sites import BestSites
from motiftui.scanning.scan import check_alphabet, find_sites

Outcome = TypeVar("Outcome")

_BATCH_SIZES = (8, 64)
_MAX_SITES = 1 << 20  # held at once by a thread, motifs times sequences


class Batch(NamedTuple):
    indices: list[int]  # of the motifs, among those given
    weights: list[WeightMatrix]
    sites: BestSites


def measure_batches(
    motifs: Sequence[Motif],
    sequences: SequenceSet,
    frequencies: Callable[[bool], NDArray[np.float64]],
    asked: bool | None,
    context: Context,
    measure: Callable[[Batch], Outcome],
) -> list[Outcome]:
    """`measure` of each batch of motifs. `frequencies(both_strands)` is the background, and `asked` the strands."""
    for motif in motifs:
        check_alphabet(motif, sequences.alphabet)
    size = int(np.clip(_MAX_SITES // len(sequences) // 16 * 16, *_BATCH_SIZES))
    strands = [motif.uses_both_strands(sequences.alphabet, asked) for motif in motifs]
    backgrounds = {both: frequencies(both) for both in set(strands)}
    # A batch costs what its widest motif does.
    order = sorted(range(len(motifs)), key=lambda index: (strands[index], motifs[index].width))
    alike = [list(indices) for _, indices in groupby(order, strands.__getitem__)]
    batches = [indices[first : first + size] for indices in alike for first in range(0, len(indices), size)]

    def scan(indices: list[int]) -> Outcome:
        both, chosen = strands[indices[0]], [motifs[index] for index in indices]
        weights = [log_odds(motif.matrix, backgrounds[both]) for motif in chosen]
        sites = find_best_sites(chosen, weights, sequences, both, context if len(batches) == 1 else None)
        for motif, scores in zip(chosen, sites.scores, strict=True):
            if motif.anchor:
                drop_partial_matches(motif, sequences, scores)
        return measure(Batch(indices, weights, sites))

    outcomes = []
    for outcome in context.map(scan, batches):
        outcomes.append(outcome)
        context.report.progress(len(outcomes) / len(batches), "finding sites")
    return outcomes


def drop_partial_matches(motif: Motif, sequences: SequenceSet, scores: NDArray[np.floating]) -> None:
    """The one window at an anchor is a site only by the motif's own rule. Else SP would count as a weak SQ."""
    is_dropped = holds_in(motif.anchor, sequences)
    is_dropped[find_sites(motif, sequences)["sequence"]] = False
    scores[is_dropped] = -np.inf
