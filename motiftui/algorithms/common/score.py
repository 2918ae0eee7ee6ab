"""The one score that every method shares: how well a motif's best site tells targets from controls."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.datasets.controls import match_lengths, sample_sequences
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif, Score
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.best_sites import best_sites
from motiftui.stats.artefacts import COMPOSITION, shape_flags
from motiftui.stats.enrichment import ThresholdTest, optimize_thresholds
from motiftui.stats.shuffle import shuffle_sequences
from motiftui.stats.significance import LOG10_SIGNIFICANT
from motiftui.stats.tails import log10_fisher_tail

_MOST_LETTERS = 20_000_000
_FEWEST_LETTERS = 20_000
_MOST_WORK = 1_000_000_000  # letters times motifs
_WANTED_CONTROLS = 1000
_MOST_SCORES = 1 << 19  # held at once, motifs times sequences
_EXPLAINED_SHARE = 2 / 3


def score_motifs(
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
    targets = sample_sequences(targets, letters, seed)
    copies = min(-(-_WANTED_CONTROLS // len(targets)), letters // max(len(targets.codes), 1))
    sets = [targets, shuffle_sequences(targets, seed, copies=max(copies, 1))]
    if controls is not None:
        sets.insert(1, sample_sequences(match_lengths(controls, targets), letters, seed))
    size = max(_MOST_SCORES // sum(map(len, sets)), 8)
    for (_, both_strands), indices in groups.items():
        for first in range(0, len(indices), size):
            batch = indices[first : first + size]
            scores = _scores([motifs[index] for index in batch], sets, both_strands, held_out, context)
            for index, score in zip(batch, scores, strict=True):
                done[index] = replace(motifs[index], score=score if independent else replace(score, log10_pvalue=None))
    return done


def _at(
    thresholds: NDArray[np.float64],
    targets: NDArray[np.float32],
    controls: NDArray[np.float32],
    auroc: NDArray[np.float64],
) -> ThresholdTest:
    hits, control_hits = ((scores >= thresholds[:, None]).sum(axis=1) for scores in (targets, controls))
    tails = log10_fisher_tail(hits, targets.shape[1], control_hits, controls.shape[1])
    return ThresholdTest(thresholds, hits, control_hits, tails, auroc)


def _scores(
    motifs: list[Motif], sets: list[SequenceSet], both_strands: bool, held_out: bool, context: Context | None
) -> list[Score]:
    """Of motifs of one width. The sets are the targets, the given controls if any, and the shuffled targets."""
    matrices = np.array([motif.matrix for motif in motifs])
    weights = list(log_odds(matrices, np.array([motif.background for motif in motifs])[:, None]))
    best = [best_sites(weights, each, both_strands, context).scores for each in sets]
    found = optimize_thresholds(best[0], best[1])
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
