"""The one score that every method shares: how well a motif's best site tells targets from controls."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif, Score
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.best_sites import best_sites
from motiftui.stats.artefacts import COMPOSITION, shape_flags
from motiftui.stats.shuffle import matched, shuffled
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.stats.tails import log10_fisher_tail

_MOST_LETTERS = 20_000_000
_FEWEST_LETTERS = 20_000
_MOST_WORK = 1_000_000_000  # letters times motifs
_WANTED_CONTROLS = 1000
_MOST_SCORES = 1 << 19  # held at once, motifs times sequences
_THRESHOLD_RATIO = 1.2
_EXPLAINED_SHARE = 2 / 3


class Separation(NamedTuple):
    """For each motif, its best threshold and what that admits."""

    threshold: NDArray[np.float64]
    hits: NDArray[np.int64]
    control_hits: NDArray[np.int64]
    log10_pvalue: NDArray[np.float64]
    auroc: NDArray[np.float64]


def scored(
    motifs: list[Motif],
    targets: SequenceSet,
    controls: SequenceSet | None = None,
    context: Context | None = None,
    *,
    seed: int = 1,
    held_out: bool = False,
    independent: bool = True,
) -> list[Motif]:
    """The motifs, in order, each with a Score; one that has a Score keeps it. No controls means shuffled targets.

    Past 20 million letters, or fewer where there are over 50 motifs, a seeded sample of the sequences is scored.
    `held_out` says that the search saw none of these sequences, and that each motif's rule has the threshold to use.
    Sequences that are not `independent`, such as those of related species, give no p-value.
    """
    groups = defaultdict(list)
    for index, motif in enumerate(motifs):
        if motif.score is None:
            groups[motif.width, motif.rule.both_strands if motif.rule else motif.alphabet.name == "DNA"].append(index)
    done = list(motifs)
    if not groups:
        return done
    letters = int(np.clip(_MOST_WORK // sum(map(len, groups.values())), _FEWEST_LETTERS, _MOST_LETTERS))
    targets = sampled(targets, letters, seed)
    copies = min(-(-_WANTED_CONTROLS // len(targets)), letters // max(len(targets.codes), 1))
    sets = [targets, shuffled(targets, seed, copies=max(copies, 1))]
    if controls is not None:
        sets.insert(1, sampled(matched(controls, targets), letters, seed))
    size = max(_MOST_SCORES // sum(map(len, sets)), 8)
    for (_, both_strands), indices in groups.items():
        for first in range(0, len(indices), size):
            batch = indices[first : first + size]
            scores = _scores([motifs[index] for index in batch], sets, both_strands, held_out, context)
            for index, score in zip(batch, scores, strict=True):
                done[index] = replace(motifs[index], score=score if independent else replace(score, log10_pvalue=None))
    return done


def sampled(sequences: SequenceSet, letters: int, seed: int) -> SequenceSet:
    """The set if it has no more than so many letters; else random sequences that have about as many."""
    if len(sequences.codes) <= letters:
        return sequences
    count = max(len(sequences) * letters // len(sequences.codes), 1)
    return sequences.subset(np.sort(np.random.default_rng(seed).choice(len(sequences), count, replace=False)))


def separation(targets: NDArray[np.float32], controls: NDArray[np.float32]) -> Separation:
    """From each sequence's best score, a row for each motif.

    The thresholds tried admit geometrically growing numbers of all the sequences, whatever their labels. So Fisher's
    test is exact at each, and the least p-value is multiplied by the number tried.
    """
    count, control_count = targets.shape[1], controls.shape[1]
    total = count + control_count
    pooled = np.concatenate([targets, controls], axis=1)
    order = np.argsort(-pooled, axis=1)
    ranked = np.take_along_axis(pooled, order, axis=1)
    is_target = order < count
    # Tied sequences are admitted together: each stands at the rank of the last of them.
    ends = np.ones(ranked.shape, bool)
    ends[:, :-1] = ranked[:, :-1] != ranked[:, 1:]
    last = np.minimum.accumulate(np.where(ends, np.arange(total), total)[:, ::-1], axis=1)[:, ::-1]
    first = np.maximum.accumulate(np.where(np.roll(ends, 1, axis=1), np.arange(total), 0), axis=1)
    rank_sums = ((first + last) * is_target).sum(axis=1) / 2
    auroc = 1 - (rank_sums - count * (count - 1) / 2) / (count * control_count)

    steps = np.arange(np.log(total) / np.log(_THRESHOLD_RATIO))
    cuts = last[:, np.unique((_THRESHOLD_RATIO**steps).astype(int)) - 1]
    thresholds = np.take_along_axis(ranked, cuts, axis=1)
    usable = np.isfinite(thresholds)
    hits = np.take_along_axis(is_target.cumsum(axis=1), cuts, axis=1) * usable
    control_hits = (cuts + 1) * usable - hits
    tails = log10_fisher_tail(hits, count, control_hits, control_count)
    tried = 1 + (np.diff(cuts, axis=1) > 0).sum(axis=1)
    best = np.arange(len(pooled)), tails.argmin(axis=1)
    threshold = np.where(usable[best], thresholds[best], 0.0).astype(np.float64)
    return Separation(threshold, hits[best], control_hits[best], np.minimum(tails[best] + np.log10(tried), 0), auroc)


def _at(
    thresholds: NDArray[np.float64],
    targets: NDArray[np.float32],
    controls: NDArray[np.float32],
    auroc: NDArray[np.float64],
) -> Separation:
    hits, control_hits = ((scores >= thresholds[:, None]).sum(axis=1) for scores in (targets, controls))
    tails = log10_fisher_tail(hits, targets.shape[1], control_hits, controls.shape[1])
    return Separation(thresholds, hits, control_hits, tails, auroc)


def _scores(
    motifs: list[Motif], sets: list[SequenceSet], both_strands: bool, held_out: bool, context: Context | None
) -> list[Score]:
    """Of motifs of one width. The sets are the targets, the given controls if any, and the shuffled targets."""
    matrices = np.array([motif.matrix for motif in motifs])
    weights = list(log_odds(matrices, np.array([motif.background for motif in motifs])[:, None]))
    best = [best_sites(weights, each, both_strands, context).scores for each in sets]
    found = separation(best[0], best[1])
    if held_out:
        found = _at(np.array([motif.rule.threshold for motif in motifs if motif.rule]), best[0], best[1], found.auroc)
    count, control_count = len(sets[0]), len(sets[1])
    share, control_share = found.hits / count, found.control_hits / control_count
    # Half a control stands in for none, so that the ratio is finite.
    enrichment = share / np.maximum(control_share, 0.5 / control_count)
    shuffled_share = (best[-1] >= found.threshold[:, None]).mean(axis=1)
    explained = shuffled_share - control_share > _EXPLAINED_SHARE * (share - control_share)
    explained &= found.log10_pvalue < LOG10_SIGNIFICANT
    figures = np.column_stack([share, control_share, enrichment, found.log10_pvalue, found.auroc, found.threshold])
    return [
        Score(*row, held_out=held_out, flag=flag or (COMPOSITION if biased else None))  # type: ignore[misc]
        for row, flag, biased in zip(figures.tolist(), shape_flags(matrices), explained, strict=True)
    ]
