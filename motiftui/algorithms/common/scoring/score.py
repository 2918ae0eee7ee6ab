"""The one score that every method shares: how well a motif tells targets from controls that it was not fitted to."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.related.independent import independent_sequences
from motiftui.algorithms.common.scoring.cross_validation import refit_matrices, search_matrices
from motiftui.datasets.controls import build_controls
from motiftui.datasets.groups.find import with_groups
from motiftui.model.matrices import ProbabilityMatrix, log_odds
from motiftui.model.motif import Motif, Score
from motiftui.model.sequences import SequenceSet, join_sets
from motiftui.runtime.context import Context
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.matrices.best_sites import best_sites
from motiftui.stats.artefacts import COMPOSITION, shape_flags
from motiftui.stats.enrichment import ThresholdTest, fold_enrichment, optimize_thresholds
from motiftui.stats.significance import LOG10_SIGNIFICANT, is_significant
from motiftui.stats.tails import log10_fisher_tail

_MAX_LETTERS = 20_000_000
_MIN_LETTERS = 20_000
_MAX_WORK = 1_000_000_000  # letters times motifs
_WANTED_CONTROLS = 1000
_MAX_SCORES = 1 << 19  # held at once, motifs times sequences
_EXPLAINED_SHARE = 2 / 3
_FOLDS = 4
_LONG_LIST = 200  # motifs; a longer list is scored in two folds
_MASKED_MOTIFS = 10


def score_motifs(
    motifs: list[Motif],
    targets: SequenceSet,
    controls: SequenceSet | None = None,
    context: Context | None = None,
    *,
    seed: int = 1,
    held_out: bool = False,
    independent: bool = True,
    raise_evalues: bool = False,
) -> list[Motif]:
    """The motifs, in order, each with a Score; one that has a Score keeps it. A group of targets counts once.

    No controls means the targets' `default_control`, or else shuffles of them.
    `held_out` says that the search saw none of the targets, and that each motif's rule has the threshold to use.
    Otherwise a motif with sites, which index the targets, is cross-validated: see `_Folds.cross_validate`.
    Sequences that are not `independent`, such as those of related species, are not grouped and give no p-value.
    With `raise_evalues`, no E-value stays below the p-value times the number of sites that the targets have room for.
    """
    batches = defaultdict(list)
    for index, motif in enumerate(motifs):
        if motif.score is None:
            batches[motif.width, motif.uses_both_strands(targets.alphabet)].append(index)
    results = list(motifs)
    if not batches:
        return results
    if controls is None:
        controls = targets.default_control
    targets = with_groups(targets) if independent else replace(targets, groups=None)
    folds = _Folds(motifs, targets, controls, context, seed, held_out)
    for (_, both_strands), indices in batches.items():
        for first in range(0, len(indices), folds.batch_size):
            batch = indices[first : first + folds.batch_size]
            scores = folds.score([motifs[index] for index in batch], both_strands)
            for index, score in zip(batch, scores, strict=True):
                motif = motifs[index]
                if raise_evalues and motif.log10_evalue is not None and score.log10_pvalue is not None:
                    tests = math.log10(max(len(folds.targets.codes) / motif.width, 1))
                    motif = replace(motif, log10_evalue=max(motif.log10_evalue, score.log10_pvalue + tests))
                pvalue = _valid_pvalue(motif, score, held_out) if independent else None
                if pvalue != score.log10_pvalue:
                    score = replace(score, log10_pvalue=pvalue)
                results[index] = replace(motif, score=score)
    return results


def summarise_test(test: ThresholdTest, targets: int, controls: int) -> Score:
    """The score from one motif's test on so many held-out sequences."""
    return Score(
        target_share=float(test.hits[0] / targets),
        control_share=float(test.control_hits[0] / controls),
        enrichment=float(fold_enrichment(test, targets, controls)[0]),
        log10_pvalue=float(test.log10_pvalue[0]),
        auroc=float(test.auroc[0]),
        threshold=float(test.threshold[0]),
        held_out=True,
    )


def _valid_pvalue(motif: Motif, score: Score, held_out: bool) -> float | None:
    """Refitting does not undo the search's choice among all possible motifs, but the E-value allows for that choice."""
    if held_out or not len(motif.sites):
        return score.log10_pvalue
    if motif.log10_evalue is None or score.log10_pvalue is None or not is_significant(motif.log10_evalue):
        return None
    return max(score.log10_pvalue, motif.log10_evalue)


def _centre(thresholds: NDArray[np.float64], parts: list[NDArray[np.float32]]) -> NDArray[np.float64]:
    """Halfway down to the next score. Sites that are all alike score a little less under another fold's matrix."""
    below = np.max([part.max(axis=1, where=part < thresholds[:, None], initial=-np.inf) for part in parts], axis=0)
    return (thresholds + np.where(np.isfinite(below), below, thresholds)) / 2


class _Folds:
    """The independent targets, their controls and their shuffles, each cut into folds.

    Past 20 million letters, or fewer where there are over 50 motifs, the targets are a seeded sample.
    """

    def __init__(
        self,
        motifs: list[Motif],
        sequences: SequenceSet,
        controls: SequenceSet | None,
        context: Context | None,
        seed: int,
        held_out: bool,
    ) -> None:
        self._motifs, self._context, self._seed, self._held_out = motifs, context, seed, held_out
        letters = int(np.clip(_MAX_WORK // len(motifs), _MIN_LETTERS, _MAX_LETTERS))
        indices, independent = independent_sequences(sequences)
        count = max(len(indices) * letters // max(len(independent.codes), letters), min(len(indices), 2))
        chosen = np.random.default_rng(seed).permutation(len(indices))[:count]
        self.targets = independent.subset(chosen)
        self._places = np.full(len(sequences), -1)  # of each sequence among the targets
        self._places[indices[chosen]] = np.arange(count)

        fold_count = 1 if held_out else min(_FOLDS if len(motifs) <= _LONG_LIST else 2, count)
        self._folds = np.arange(count) % fold_count
        shuffles = build_controls(self.targets, None, seed, min_sequences=_WANTED_CONTROLS, max_letters=letters)
        sets = [(self.targets, self._folds), (shuffles, np.resize(self._folds, len(shuffles)))]
        if controls is not None:
            controls = build_controls(self.targets, controls, seed, max_letters=letters)
            if len(controls) < fold_count:
                controls = controls.subset(np.resize(np.arange(len(controls)), fold_count))
            sets.insert(1, (controls, np.arange(len(controls)) % fold_count))
        # A fold is one set: its targets, its given controls if any, and its shuffles, which start at its `_cuts`.
        parts = [[each.subset(np.flatnonzero(of == fold)) for each, of in sets] for fold in range(fold_count)]
        self._joined = [join_sets(each) for each in parts]
        self._cuts = [np.cumsum([len(part) for part in each[:-1]]) for each in parts]
        self.batch_size = max(_MAX_SCORES // sum(len(each) for each, _ in sets), 8)
        self._searched: dict[tuple[int, bool], Score] = {}

    def score(self, motifs: list[Motif], both_strands: bool) -> list[Score]:
        """Of motifs of one width."""
        matrices = np.array([motif.matrix for motif in motifs])
        if self._held_out:
            thresholds = np.array([motif.rule.threshold for motif in motifs if motif.rule])
            scores = self._test(matrices[None], motifs, both_strands, thresholds)
        else:
            scores = self.cross_validate(motifs, matrices, both_strands)
        flags = shape_flags(matrices)
        return [replace(score, flag=flag) if flag else score for score, flag in zip(scores, flags, strict=True)]

    def cross_validate(self, motifs: list[Motif], matrices: NDArray[np.float64], both_strands: bool) -> list[Score]:
        """Each fold is scored by the matrix of the motif's sites in the other folds.

        The sites of a motif that is not significant may be alike only because the search picked them for that, and
        leaving some out does not undo it. Such a motif gets the score of a fresh search in each fold; unless that
        search finds something real and better, which is then another motif.
        """
        has_site = np.zeros((len(motifs), len(self.targets) + 1), bool)
        for flags, motif in zip(has_site, motifs, strict=True):
            flags[self._places[motif.sites["sequence"]]] = True
        refitted = refit_matrices(motifs, has_site[:, :-1], self.targets, self._folds, both_strands, self._context)
        is_fitted = np.array([len(motif.sites) > 0 for motif in motifs])
        refitted[:, ~is_fitted] = matrices[~is_fitted]
        scores = self._test(refitted, motifs, both_strands)
        for row, motif in enumerate(motifs):
            if is_fitted[row] and not is_significant(motif.log10_evalue):
                fresh, own = self._search_afresh(motif, both_strands), scores[row]
                if not (is_significant(fresh.log10_pvalue) and own.auroc < fresh.auroc):
                    scores[row] = replace(fresh, threshold=own.threshold, log10_pvalue=None, flag=own.flag)
        return scores

    def _search_afresh(self, motif: Motif, both_strands: bool) -> Score:
        key = motif.width, both_strands
        if key not in self._searched:
            matrices = search_matrices(self._unexplained, self._folds, *key, motif.background, self._seed)
            (self._searched[key],) = self._test(matrices, [replace(motif, gap=None)], both_strands)
        return self._searched[key]

    @cached_property
    def _unexplained(self) -> SequenceSet:
        """The targets with the best significant motifs masked, so that a weak motif gets no credit for those."""
        targets = self.targets
        for motif in [each for each in self._motifs if is_significant(each.log10_evalue)][:_MASKED_MOTIFS]:
            sites = motif.sites.copy()
            sites["sequence"] = self._places[sites["sequence"]]
            targets = mask_sites(targets, sites[sites["sequence"] >= 0])
        return targets

    def _test(
        self,
        matrices: NDArray[np.float64],
        motifs: list[Motif],
        both_strands: bool,
        thresholds: NDArray[np.float64] | None = None,
    ) -> list[Score]:
        """From matrices of shape (folds, motifs, width, letters).

        Without thresholds, the even folds choose those of the odd folds, and the odd folds those of the even.
        """
        backgrounds, gaps = np.array([motif.background for motif in motifs])[:, None], [motif.gap for motif in motifs]
        best = []  # for each fold and each of its parts, the best scores; shape (motifs, sequences)
        for fold, sequences, cuts in zip(matrices, self._joined, self._cuts, strict=True):
            weights = list(log_odds(ProbabilityMatrix(fold), backgrounds))
            best.append(np.hsplit(best_sites(weights, sequences, both_strands, self._context, gaps=gaps).scores, cuts))
        halves = [[np.hstack(parts) for parts in zip(*best[half::2], strict=True)] for half in range(min(len(best), 2))]
        optima = [optimize_thresholds(half[0], half[1]) for half in halves]
        if thresholds is None:
            cutoffs = [_centre(each.threshold, half[:2]) for each, half in zip(optima, halves, strict=True)][::-1]
        else:
            cutoffs = [thresholds]
        sizes = np.array([[scores.shape[1] for scores in half] for half in halves])
        hits = np.sum(
            [
                [(scores >= cutoff[:, None]).sum(axis=1) for scores in half]
                for half, cutoff in zip(halves, cutoffs, strict=True)
            ],
            axis=0,
        )
        totals = sizes.sum(axis=0)
        auroc = np.average([optimum.auroc for optimum in optima], axis=0, weights=sizes[:, 0])
        pvalues = log10_fisher_tail(hits[0], totals[0], hits[1], totals[1])
        test = ThresholdTest(np.mean(cutoffs, axis=0), hits[0], hits[1], pvalues, auroc)
        enrichment, shares = fold_enrichment(test, totals[0], totals[1]), hits / totals[:, None]
        # Composition explains an enrichment that the shuffled targets show too.
        explained = (shares[-1] - shares[1] > _EXPLAINED_SHARE * (shares[0] - shares[1])) & (
            pvalues < LOG10_SIGNIFICANT
        )
        return [
            Score(
                target_share=float(shares[0, row]),
                control_share=float(shares[1, row]),
                enrichment=float(enrichment[row]),
                log10_pvalue=float(pvalues[row]),
                auroc=float(auroc[row]),
                threshold=float(test.threshold[row]),
                held_out=True,
                flag=COMPOSITION if explained[row] else None,
            )
            for row in range(len(motifs))
        ]
