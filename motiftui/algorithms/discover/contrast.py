"""Fitting matrices by how well they tell targets from controls.

This is noise-contrastive estimation (Gutmann and Hyvarinen 2010) of a model with at most one site in a sequence. A
sequence whose best site scores s bits is `bare + 2 ** (slope * (s - midpoint))` times as likely among targets as
among controls, where `bare` is the share of targets without a site.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.kernels import count_letters, site_letters
from motiftui.model.matrices import column_entropies, log_odds
from motiftui.model.motif import Matrix, Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.best_sites import BestSites, best_sites

_BIN = 0.5
_SCORES = np.arange(-12, 40, _BIN)
_FAINTEST_COLUMN = 0.035  # bits; with thousands of sites, fainter flanks are significant but not worth showing
FAINTEST_SITE = 0.02
_NATS_PER_COLUMN = 1.5  # what a column gains by fitting noise
_MARGIN = 14
_FAR, _FAR_COLUMNS, _REPEAT_BITS = 20, 15, 0.25  # columns from the site's middle, columns judged, and their mean bits


class Curve(NamedTuple):
    bare: float
    slope: float
    midpoint: float

    def site_chances(self, scores: NDArray[np.floating]) -> NDArray[np.float64]:
        odds = np.exp2(np.minimum(self.slope * (scores.astype(np.float64) - self.midpoint), 60))
        return odds / (odds + self.bare)


class Candidate(NamedTuple):
    matrix: Matrix
    gain: float  # nats, less what its width would gain by chance
    curve: Curve
    hardest: int  # the control that it gains least against
    successor: Matrix  # the matrix of its sites


@dataclass(frozen=True)
class Contrast:
    targets: SequenceSet
    controls: list[SequenceSet]
    background: NDArray[np.float64]
    both_strands: bool
    widths: range
    context: Context

    def scan(self, matrices: list[Matrix], sequences: SequenceSet) -> BestSites:
        weights = [log_odds(matrix, self.background) for matrix in matrices]
        return best_sites(weights, sequences, self.both_strands, self.context)

    def assessed(self, matrices: list[Matrix]) -> list[Candidate]:
        """One step of refinement: each matrix's worth, and the matrix that its sites suggest."""
        found = self.scan(matrices, self.targets)
        curves, target_logs, control_logs = _curves()
        fits = _histograms(found.scores) @ target_logs + np.array(
            [_histograms(self.scan(matrices, each).scores) @ control_logs for each in self.controls]
        )
        candidates = []
        for row, matrix in enumerate(matrices):
            hardest = int(fits[:, row].max(axis=1).argmin())
            best = fits[hardest, row].argmax()
            gain = float(fits[hardest, row, best]) * len(self.targets) - _NATS_PER_COLUMN * len(matrix)
            curve = Curve(*curves[best])
            candidates.append(Candidate(matrix, gain, curve, hardest, self._successor(matrix, curve, found, row)))
        return candidates

    def lies_in_a_repeat(self, motif: Motif, rule: Rule) -> bool:
        """Whether its sites go on agreeing far to one side, as copies of a transposon do and binding sites do not."""
        found = best_sites([log_odds(motif.matrix, motif.background)], self.targets, self.both_strands, self.context)
        chosen = np.flatnonzero(found.scores[0] >= rule.threshold)
        rows = letters_at(self.targets, found, 0, chosen, motif.width, max(_FAR - motif.width // 2, 0) + _FAR_COLUMNS)
        counts = np.zeros((rows.shape[1], len(self.background) + 1))
        count_letters(rows, np.ones(len(rows)), counts)
        counts = counts[:, :-1] + 10 * self.background
        sides = np.array([counts[:_FAR_COLUMNS], counts[-_FAR_COLUMNS:]])
        sides /= sides.sum(axis=2, keepdims=True)
        bits = column_entropies(sides, sides.mean(axis=1, keepdims=True)).mean(axis=1)
        return self.targets.alphabet.nucleic and bool(bits.max() > _REPEAT_BITS)

    def _successor(self, matrix: Matrix, curve: Curve, found: BestSites, row: int) -> Matrix:
        chances = curve.site_chances(found.scores[row])
        chosen = np.flatnonzero(chances > FAINTEST_SITE)
        margin = max(_MARGIN, self.widths[0] - len(matrix))
        rows = letters_at(self.targets, found, row, chosen, len(matrix), margin)
        counts = np.zeros((rows.shape[1], len(self.background) + 1))
        count_letters(rows, chances[chosen], counts)
        counts = counts[:, :-1]
        # Columns are judged against the letters around the sites, which may differ from the set's as a whole.
        around = counts[:margin].sum(axis=0) + counts[-margin:].sum(axis=0) + 100 * self.background
        around = (around + around[::-1] * self.both_strands) / (around.sum() * (1 + self.both_strands))
        depth = counts.sum(axis=1, keepdims=True)
        sites = max(depth.max(), 2.0)
        prior = 1 + np.sqrt(sites) / 4
        columns = (counts + (sites - depth + prior) * around) / (sites + prior)
        price = max(_FAINTEST_COLUMN, (len(around) - 1) / 2 * np.log2(sites) / sites)
        return columns[best_stretch(column_entropies(columns, around) - price, self.widths)]


def letters_at(
    sequences: SequenceSet, found: BestSites, row: int, chosen: NDArray[np.int64], width: int, margin: int
) -> NDArray[np.uint8]:
    rows = np.empty((len(chosen), width + 2 * margin), np.uint8)
    unknown = sequences.alphabet.unknown
    site_letters(
        sequences.codes, sequences.offsets, unknown, chosen, found.starts[row], found.reverse[row], margin, rows
    )
    return rows


def best_stretch(values: NDArray[np.float64], widths: range) -> slice:
    """The run of values, of one of these widths, with the highest sum."""
    sums = np.concatenate([[0], values.cumsum(), np.full(widths[-1], -np.inf)])
    starts = np.arange(len(values))[:, None]
    start, extra = divmod(int((sums[starts + widths] - sums[starts]).argmax()), len(widths))
    return slice(start, start + widths[extra])


def _histograms(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    bins = np.clip((scores - _SCORES[0]) / _BIN + 0.5, 0, len(_SCORES) - 1).astype(np.intp)
    return np.array([np.bincount(row, minlength=len(_SCORES)) for row in bins], np.float32) / scores.shape[1]


@cache
def _curves() -> tuple[NDArray[np.float64], NDArray[np.float32], NDArray[np.float32]]:
    """A grid of curves, and what a target and a control of each score add to the log likelihood under each."""
    shares = 1 / (1 + np.exp(np.linspace(-4, 5, 19)))
    grid = np.stack(np.meshgrid(shares[::-1], [0.5, 0.7, 1.0, 1.5], np.arange(0, 32, _BIN)), axis=-1).reshape(-1, 3)
    ratios = 1 - grid[:, 0] + np.exp2(grid[:, 1] * (_SCORES[:, None] - grid[:, 2]))
    grid[:, 0] = 1 - grid[:, 0]
    return grid, np.log(2 * ratios / (1 + ratios)).astype(np.float32), np.log(2 / (1 + ratios)).astype(np.float32)
