"""Buhler and Tompa's choice of projection size, bucket threshold and trial count. Standard library only."""

import math
from dataclasses import dataclass

from motiftui.stats.chance import at_least_once, log10_binomial_tail

MAX_BUCKETS = 300  # refined in one trial: the fullest
SAMPLE_WINDOWS = 100_000  # in a larger set, buckets are refined on a sample of sequences with about so many windows
SAMPLE_SEQUENCES = 20  # but no fewer than this

_CHANCE_BUCKETS = 200
_MIN_TRIALS = 10  # real sites are not as alike as the model says


@dataclass(frozen=True)
class Plan:
    width: int
    mismatches: int
    quorum: int
    size: int  # the positions that a projection keeps
    threshold: int  # the sequences that a bucket needs to be refined
    trials: int


def projection_size(width: int, mismatches: int, letters: int, windows: float) -> int:
    """Enough positions for more buckets than windows, but few enough to dodge an occurrence's mismatches."""
    return max(1, min(math.floor(math.log(max(windows, 1), letters)) + 1, width - mismatches - 1))


def chance_buckets(buckets: float, threshold: int, sequences: int, windows_each: float) -> float:
    """Expected in random sequences: buckets x P(Binomial(sequences, P(a window in the bucket)) >= threshold)."""
    return buckets * 10 ** log10_binomial_tail(threshold, sequences, at_least_once(1 / buckets, windows_each))


def bucket_threshold(buckets: float, quorum: int, sequences: int, windows_each: float) -> int:
    """The lowest that leaves few enough buckets to refine."""
    mean = sequences * at_least_once(1 / buckets, windows_each)
    threshold = max(2, math.ceil(mean))
    while threshold < quorum and chance_buckets(buckets, threshold, sequences, windows_each) > _CHANCE_BUCKETS:
        threshold += 1
    return min(threshold, quorum)


def enrichment_probability(width: int, mismatches: int, size: int, threshold: int, quorum: int) -> float:
    """That one projection hashes at least `threshold` occurrences into the motif's own bucket.

    P(Binomial(quorum, C(l - d, k) / C(l, k)) >= threshold), for k = `size` (Buhler and Tompa 2002).
    """
    intact = math.comb(width - mismatches, size) / math.comb(width, size)
    return 10 ** log10_binomial_tail(threshold, quorum, intact)


def trial_count(enrichment: float, confidence: float) -> int:
    """Trials enough for one to enrich the motif's bucket: log(1 - confidence) / log(1 - enrichment)."""
    if enrichment >= 1:
        return _MIN_TRIALS
    return max(_MIN_TRIALS, math.ceil(math.log1p(-confidence) / math.log1p(-max(enrichment, 1e-18))))
