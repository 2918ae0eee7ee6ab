"""The one score that every method shares: how well a motif's best site tells targets from controls."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from motiftui.datasets.controls import build_controls, sample_sequences
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Motif, Score
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.best_sites import best_sites
from motiftui.stats.artefacts import COMPOSITION, shape_flags
from motiftui.stats.enrichment import apply_thresholds, fold_enrichment, optimize_thresholds
from motiftui.stats.significance import LOG10_SIGNIFICANT

_MAX_LETTERS = 20_000_000
_MIN_LETTERS = 20_000
_MAX_WORK = 1_000_000_000  # letters times motifs
_WANTED_CONTROLS = 1000
_MAX_SCORES = 1 << 19  # held at once, motifs times sequences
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
            both_strands = motif.rule.both_strands if motif.rule else motif.alphabet.double_stranded
            groups[motif.width, both_strands].append(index)
    results = list(motifs)
    if not groups:
        return results
    letters = int(np.clip(_MAX_WORK // sum(map(len, groups.values())), _MIN_LETTERS, _MAX_LETTERS))
    targets = sample_sequences(targets, letters, seed)
    shuffles = build_controls(targets, None, seed, min_sequences=_WANTED_CONTROLS, max_letters=letters)
    sets = [targets, shuffles]
    if controls is not None:
        sets = [targets, build_controls(targets, controls, seed, max_letters=letters, composition=False), shuffles]
    batch_size = max(_MAX_SCORES // sum(map(len, sets)), 8)
    for (_, both_strands), indices in groups.items():
        for first in range(0, len(indices), batch_size):
            batch = indices[first : first + batch_size]
            scores = _score_batch([motifs[index] for index in batch], sets, both_strands, held_out, context)
            for index, score in zip(batch, scores, strict=True):
                results[index] = replace(
                    motifs[index], score=score if independent else replace(score, log10_pvalue=None)
                )
    return results


def _score_batch(
    motifs: list[Motif], sets: list[SequenceSet], both_strands: bool, held_out: bool, context: Context | None
) -> list[Score]:
    """Of motifs of one width. The sets are the targets, the given controls if any, and the shuffled targets."""
    matrices = np.array([motif.matrix for motif in motifs])
    weights = [log_odds(motif.matrix, motif.background) for motif in motifs]
    best = [
        best_sites(weights, each, both_strands, context, gaps=[motif.gap for motif in motifs]).scores for each in sets
    ]
    test = optimize_thresholds(best[0], best[1])
    if held_out:
        thresholds = np.array([motif.rule.threshold for motif in motifs if motif.rule])
        test = apply_thresholds(thresholds, best[0], best[1], test.auroc)
    share, control_share = test.hits / len(sets[0]), test.control_hits / len(sets[1])
    enrichment = fold_enrichment(test, len(sets[0]), len(sets[1]))
    # Composition explains an enrichment that the shuffled targets show too.
    shuffled_share = (best[-1] >= test.threshold[:, None]).mean(axis=1)
    explained = shuffled_share - control_share > _EXPLAINED_SHARE * (share - control_share)
    explained &= test.log10_pvalue < LOG10_SIGNIFICANT
    return [
        Score(
            target_share=float(share[row]),
            control_share=float(control_share[row]),
            enrichment=float(enrichment[row]),
            log10_pvalue=float(test.log10_pvalue[row]),
            auroc=float(test.auroc[row]),
            threshold=float(test.threshold[row]),
            held_out=held_out,
            flag=flag or (COMPOSITION if explained[row] else None),
        )
        for row, flag in enumerate(shape_flags(matrices))
    ]
