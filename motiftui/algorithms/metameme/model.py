"""The linear model, read from a run's motifs and their sites alone."""

from collections import Counter, defaultdict
from itertools import pairwise
from statistics import fmean, median_low
from typing import NamedTuple

import numpy as np

from motiftui.algorithms.metameme.spec import MOST_ELEMENTS
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif

_LEAST_SHARE = 0.25  # of the training sequences, that must hold a motif
_MOST_SITES = 50_000  # of one motif, that are read


class Element(NamedTuple):
    """One motif of the chain."""

    motif: int
    strand: int
    presence: float  # the probability that a sequence does not skip it
    spacer: float  # the mean number of letters since the element before


class _Hit(NamedTuple):
    start: int
    end: int
    motif: int
    strand: int

    @property
    def kind(self) -> tuple[int, int]:
        return self.motif, self.strand


def build_chain(motifs: list[Motif]) -> list[Element]:
    """The order is that of the training sequence whose neighbouring motifs are most often neighbours."""
    training_count = len({sequence for motif in motifs for sequence in motif.sites["sequence"][:_MOST_SITES].tolist()})
    if not training_count:
        raise InputError("The run has no motif with sites, so the order of its motifs cannot be learnt.")
    diagrams = _build_diagrams(motifs, training_count)
    neighbours = Counter(pair for hits in diagrams for pair in {*pairwise(hit.kind for hit in hits)})

    def rate_order(hits: list[_Hit]) -> tuple[int, int]:
        """Ties go to the diagram that holds the best motif."""
        agreement = sum(neighbours[pair] for pair in pairwise(hit.kind for hit in hits))
        return agreement, -min(hit.motif for hit in hits)

    template = max(diagrams, key=rate_order)
    copy_counts = [Counter(hit.motif for hit in hits) for hits in diagrams]
    chain, copies = [], Counter[int]()
    for index, hit in enumerate(template[:MOST_ELEMENTS]):
        copies[hit.motif] += 1
        support = sum(counts[hit.motif] >= copies[hit.motif] for counts in copy_counts)
        spacer = _mean_gap(diagrams, template[index - 1], hit) if index else 0.0
        chain.append(Element(hit.motif, hit.strand, (support + 1) / (training_count + 2), spacer))
    return chain


def _mean_gap(diagrams: list[list[_Hit]], first: _Hit, second: _Hit) -> float:
    pair = first.kind, second.kind
    return fmean(
        b.start - a.end
        for hits in diagrams
        for a, b in pairwise(hit for hit in hits if hit.kind in pair)
        if (a.kind, b.kind) == pair
    )


def _build_diagrams(motifs: list[Motif], training_count: int) -> list[list[_Hit]]:
    """Each training sequence's sites in order, read on the strand of its best motif.

    A sequence keeps as many copies of a motif as the median sequence has. Rare motifs, motifs with an E-value above 1
    and sites that overlap a better motif's are left out.
    """
    placed: dict[int, list[_Hit]] = defaultdict(list)
    for number, motif in enumerate(motifs):
        sites = motif.sites[:_MOST_SITES]
        counts = np.unique(sites["sequence"], return_counts=True)[1].tolist()
        if not counts or (placed and (motif.log10_evalue or 0) > 0):
            continue
        median_copies = min(median_low(counts), MOST_ELEMENTS)
        found: dict[int, list[_Hit]] = defaultdict(list)
        for sequence, start, end, strand, _ in sites[np.argsort(sites["log10_pvalue"], kind="stable")].tolist():
            sequence_hits = found[sequence]
            if len(sequence_hits) < median_copies and all(
                end <= hit.start or hit.end <= start for hit in sequence_hits + placed.get(sequence, [])
            ):
                sequence_hits.append(_Hit(start, end, number, strand))
        kept = {sequence: hits for sequence, hits in found.items() if hits}
        if not placed or len(kept) >= _LEAST_SHARE * training_count:
            for sequence, hits in kept.items():
                placed[sequence] += hits
    diagrams = []
    for _, hits in sorted(placed.items()):
        if hits[0].strand > 0:
            diagrams.append(sorted(hits))
        else:
            diagrams.append(sorted(_Hit(-hit.end, -hit.start, hit.motif, -hit.strand) for hit in hits))
    return diagrams
