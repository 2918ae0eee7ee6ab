"""A motif's evidence against real controls, in nats: minus the logarithm of its E-value.

The motif was fitted to these same sequences, so its p-value must pay for the search. It is rounded to a coarse matrix,
and every coarse matrix has a prior probability, fixed beforehand, such that all sum to 1. The p-value over that prior
is then valid whichever matrix the search chose (a weighted Bonferroni bound).
"""

import math
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import find_best_segment
from motiftui.algorithms.common.scoring.cross_validation import refit_matrices
from motiftui.algorithms.common.seeds import Weights
from motiftui.model.matrices import ProbabilityMatrix, column_entropies, log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet, join_sets
from motiftui.runtime.context import Context
from motiftui.scanning.matrices.best_sites import best_sites
from motiftui.stats.composition import measure_covariates, stratify
from motiftui.stats.strata import Strata, round_scores

Floats = NDArray[np.float64]

# Chosen: the kinds of coarse column, as (favoured letters, the share that is theirs alone, Dirichlet weight).
_KINDS = ((0, 0.0, 0.7), (1, 0.92, 2.0), (1, 0.5, 0.4), (2, 0.92, 0.5), (2, 0.5, 0.2))
_PENALTIES = (0.0, 0.02, 0.05, 0.1, 0.15, 0.25)  # Budget: nats of fit for a nat of description; one rounding each
_CORE_WIDTHS = (8, 10)  # Chosen: with few sites, a part of a motif shows as much and costs less
_MAX_CORE_GAIN = 20  # Chosen: nats
_FOLDS = 8  # Budget
_FEW_CONTROLS = 50  # Chosen
_WEAK_SITE_SHARE = 0.25  # Chosen: of the targets' sites, that do not count against few controls


class ControlTest:
    """Compares targets only with controls of like length and composition."""

    def __init__(
        self,
        targets: SequenceSet,
        controls: SequenceSet,
        both_strands: bool,
        context: Context,
        windows: NDArray[np.int32] | None = None,
    ) -> None:
        """`windows`, of the targets and then the controls, are those that they had before earlier motifs were masked.

        Masked sites make a target shorter than every control, so the strata would leave out just the targets where a
        cofactor is likeliest. It is safe to overlook the masks so long as the targets have lost more to them.
        """
        self._pooled, self._both_strands, self._context = join_sets([targets, controls]), both_strands, context
        self._targets = targets
        self._is_target = np.arange(len(self._pooled)) < len(targets)
        covariates = measure_covariates(self._pooled)
        if windows is not None:
            lost = (windows - covariates.windows)[:, 0] / np.maximum(windows[:, 0], 1)
            if lost[self._is_target].mean() > lost[~self._is_target].mean():
                covariates = covariates._replace(windows=windows)
        self._covariates = covariates
        self._strata = stratify(covariates, self._is_target, dinucleotides=False)
        self._shares = np.bincount(self._strata, self._is_target) / np.bincount(self._strata)  # of targets
        self._test = Strata(np.arange(len(self._pooled)), self._is_target, self._strata)

    def balance(self) -> tuple[Weights, Weights]:
        """Weights of the targets and of the controls that make the two alike (overlap weights; Li et al. 2018)."""
        shares, overall = self._shares[self._strata], self._is_target.mean()
        weights = np.where(self._is_target, (1 - shares) / (1 - overall), shares / overall).astype(np.float32) + 1e-6
        return weights[self._is_target], weights[~self._is_target]

    def weigh(self, matrix: ProbabilityMatrix, max_width: int) -> float:
        """Of a fitted matrix: the best of its roundings, or of its cores'.

        A core may add only about what its shorter description saves, so that a poor matrix cannot pass for a good one.
        """
        whole = self._weigh_roundings([round_matrix(matrix, penalty) for penalty in _PENALTIES], max_width)
        bits = column_entropies(matrix, np.full(matrix.shape[1], 1 / matrix.shape[1]))
        cores = [find_best_segment(bits, range(width, width + 1)) for width in _CORE_WIDTHS if width < len(matrix)]
        roundings = [round_matrix(ProbabilityMatrix(matrix[core]), _PENALTIES[2]) for core in cores]
        return max(whole, min(self._weigh_roundings(roundings, max_width), whole + _MAX_CORE_GAIN))

    def _weigh_roundings(self, roundings: list[tuple[ProbabilityMatrix, float] | None], max_width: int) -> float:
        kept = list(filter(None, roundings))
        costs = np.array([cost for _, cost in kept]) + math.log(max_width)
        return self.weigh_fixed([coarse for coarse, _ in kept], costs)

    def weigh_fixed(self, matrices: list[ProbabilityMatrix], costs: Floats) -> float:
        """The best of matrices that were fixed beforehand, each with minus the log of its prior probability."""
        if not matrices:
            return -np.inf
        return float((_weigh_scores(self._test, self._scan(matrices)) - costs).max())

    def weigh_held_out(self, motif: Motif) -> float:
        """Of a motif with sites in the targets, by cross-validation. Something else must pay for the search.

        A few controls cannot be divided by composition. They are compared by length alone, and only on sites as strong
        as the targets' own, which composition seldom makes.
        """
        folds = np.arange(len(self._pooled)) % _FOLDS
        has_site = np.isin(np.arange(len(self._targets)), motif.sites["sequence"])[None]
        own_folds = folds[self._is_target]
        matrices = refit_matrices([motif], has_site, self._targets, own_folds, self._both_strands, self._context)
        scores = self._scan(list(matrices[:, 0]))
        scores, test = scores[folds % len(scores), np.arange(len(folds))], self._test
        if np.count_nonzero(~self._is_target) < _FEW_CONTROLS:
            scores[scores < np.quantile(scores[self._is_target][has_site[0]], _WEAK_SITE_SHARE)] = -np.inf
            by_length = stratify(self._covariates, self._is_target, composition=False)
            test = Strata(np.arange(len(self._pooled)), self._is_target, by_length)
        return float(_weigh_scores(test, scores[None])[0])

    def _scan(self, matrices: list[ProbabilityMatrix]) -> NDArray[np.float32]:
        """Each sequence's best score; shape (matrices, sequences)."""
        uniform = np.full(self._pooled.alphabet.size, 1 / self._pooled.alphabet.size)
        weights = [log_odds(matrix, uniform) for matrix in matrices]
        return best_sites(weights, self._pooled, self._both_strands, self._context).scores


def _weigh_scores(test: Strata, scores: NDArray[np.float32]) -> Floats:
    """-log p of each row."""
    return -math.log(10) * test.optimize_thresholds(round_scores(scores)).log10_pvalue


def round_matrix(matrix: ProbabilityMatrix, penalty: float) -> tuple[ProbabilityMatrix, float] | None:
    """The nearest coarse matrix, without flat ends, and minus its log prior given its width. None if all is flat.

    The kinds of its columns have a Dirichlet-multinomial prior, so a plain word costs little more than its letters.
    Within a kind, all choices of letters are equally likely.
    """
    columns, kinds, choices = _list_coarse_columns(matrix.shape[1])
    alphas = np.array([alpha for _, _, alpha in _KINDS])
    typical_costs = np.log(choices * alphas.sum() / alphas)[kinds]
    nearest = (-matrix @ np.log(columns).T + penalty * typical_costs).argmin(axis=1)
    informative = np.flatnonzero(kinds[nearest])
    if not len(informative):
        return None
    nearest = nearest[informative[0] : informative[-1] + 1]
    counts = np.bincount(kinds[nearest], minlength=len(alphas))
    cost = math.lgamma(alphas.sum() + len(nearest)) - math.lgamma(alphas.sum()) + counts @ np.log(choices)
    cost -= sum(math.lgamma(alpha + count) - math.lgamma(alpha) for alpha, count in zip(alphas, counts, strict=True))
    return ProbabilityMatrix(columns[nearest]), float(cost)


@cache
def _list_coarse_columns(size: int) -> tuple[Floats, NDArray[np.int64], NDArray[np.int64]]:
    """The columns, (columns, letters); the kind of each; and how many there are of each kind."""
    columns, kinds = [], []
    for kind, (count, share, _) in enumerate(_KINDS):
        for letters in combinations(range(size), count):
            columns.append((1 - share) / size + share * np.isin(np.arange(size), letters) / max(count, 1))
            kinds.append(kind)
    return np.array(columns), np.array(kinds), np.bincount(kinds)
