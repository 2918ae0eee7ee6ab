"""What a study says of each sequence: its rank, and its nearest gene."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.study.result import NearestGenes
from motiftui.formats.genes.annotation import Transcript
from motiftui.formats.intervals.bed import ChromosomeNames
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.records import Origin
from motiftui.model.sites import Sites

_MOST_BINS, _FEWEST_BINS, _SMALLEST_BIN = 10, 3, 20


def count_by_rank(sites: Sites, sequences: SequenceSet) -> tuple[float, ...]:
    """The share of sequences with a site, in equal bins from the highest score down, or else in the set's order."""
    order = np.arange(len(sequences))
    if sequences.scores is not None:
        order = np.argsort(-sequences.scores, kind="stable")[: np.isfinite(sequences.scores).sum()]
    bins = min(len(order) // _SMALLEST_BIN, _MOST_BINS)
    if bins < _FEWEST_BINS:
        return ()
    has_site = np.bincount(sites["sequence"], minlength=len(sequences)) > 0
    return tuple(float(part.mean()) for part in np.array_split(has_site[order], bins))


def find_nearest_genes(
    origins: Sequence[Origin], lengths: NDArray[np.int64], transcripts: Sequence[Transcript]
) -> NearestGenes:
    """By the distance from each sequence's centre to a transcription start."""
    by_chromosome: dict[str, list[Transcript]] = defaultdict(list)
    for transcript in sorted(transcripts, key=lambda each: each.transcription_start):
        by_chromosome[transcript.chromosome].append(transcript)
    rows: dict[str, list[int]] = defaultdict(list)
    for index, origin in enumerate(origins):
        rows[origin.chromosome].append(index)
    centres = np.array([origin.start for origin in origins]) + lengths // 2
    names, distances, spellings = [""] * len(origins), np.zeros(len(origins), np.int64), ChromosomeNames(by_chromosome)
    for chromosome, indices in rows.items():
        if (spelling := spellings.find(chromosome)) is None:
            continue
        genes = by_chromosome[spelling]
        starts = np.array([gene.transcription_start - (gene.strand < 0) for gene in genes])
        nearest = np.searchsorted((starts[1:] + starts[:-1]) / 2, centres[indices])
        for index, place in zip(indices, nearest.tolist(), strict=True):
            names[index], distances[index] = genes[place].symbol, (centres[index] - starts[place]) * genes[place].strand
    return NearestGenes(names, distances)
