"""What is believed before a small set is searched: of its background, and of a motif's columns, width and sites."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import PROTEIN, Alphabet
from motiftui.model.sequences import SequenceSet
from motiftui.stats.background import context_log_ratios, estimate_background
from motiftui.stats.priors import Prior

Floats = NDArray[np.float64]

# Where sites may gather, and the prior chance of each. Promoters are written to end at the gene, and peaks are centred.
PLACEMENTS = {"anywhere": 0.3, "within about 200 of the end": 0.3, "within about 600 of the end": 0.3, "central": 0.1}
_STRAYS = 0.2  # the share of sites that lie anywhere, wherever the rest gather
_MOST_SITES = 10  # in one sequence
# The chance that a sequence has no site, and the ratio by which each site past the first is rarer.
_COMMON = ((0.05, 0.1), (0.2, 0.3), (0.35, 0.65))
_RARE = ((0.6, 0.2), (0.8, 0.1), (0.93, 0.1))
_FEWEST_HOLDERS = 5  # a rare motif is entertained only where it would still be in this many sequences
_CHEAP_LETTERS = 30_000
_HIGHEST_ORDER = 3
_NEIGHBOURHOOD = 100  # letters on each side that set the local composition
_LONGEST_PERIOD = 6
_TANDEM_SHARE, _TANDEM_FIDELITY = 0.15, 0.85
_SKEWED_SHARE, _SKEWED_PSEUDOCOUNTS = 0.2, 2.0


def _count_laws(sequences: int) -> Floats:
    """Rival laws for the number of sites k in a sequence, one to a row, times the k! orders of those sites."""
    k = np.arange(_MOST_SITES + 1)
    factorials = np.cumprod(np.maximum(k, 1)).astype(float)
    shapes = _COMMON + tuple(shape for shape in _RARE if (1 - shape[0]) * sequences >= _FEWEST_HOLDERS)
    laws = [np.where(k, (1 - none) * (1 - more) * more ** (k - 1.0), none) for none, more in shapes]
    return np.array([*laws, np.exp(-3) * 3.0**k / factorials]) * factorials


class Expectations:
    def __init__(self, sequences: SequenceSet, both_strands: bool, widths: range) -> None:
        self.sequences, self.both_strands, self.widths = sequences, both_strands, widths
        alphabet, codes = sequences.alphabet, sequences.codes
        self.background = sequences.frequencies(both_strands)
        padded = np.append(codes, [alphabet.unknown] * 2).astype(np.uint16)
        self.pairs = padded[:-1] * np.uint16(alphabet.size + 1) + padded[1:]
        self.owners = np.repeat(np.arange(len(sequences)), sequences.lengths)
        self._places = np.arange(len(codes))
        self._firsts, self._ends = sequences.offsets[self.owners], sequences.offsets[self.owners + 1]
        self.surprises = self._surprises()
        self._sums = _running([self.surprises, codes == alphabet.unknown, *self._tandem_gains()])
        self.placements, self.placement_priors = self._placements()
        # Log-normal, somewhat broader than JASPAR's widths, which are trimmed to the core.
        logs = -((np.log(np.array(widths) / (10 if alphabet.nucleic else 15)) / 0.4) ** 2) / 2 - np.log(widths)
        self.width_priors = logs - np.logaddexp.reduce(logs)
        self.count_laws = _count_laws(len(sequences))
        self.alphas, shares = _column_mixture(alphabet, self.background)
        lgamma = np.vectorize(math.lgamma)
        self.constants = np.log(shares) + lgamma(self.alphas.sum(axis=1)) - lgamma(self.alphas).sum(axis=1)
        barriers = np.maximum.accumulate(np.where(codes == alphabet.unknown, self._places, self._firsts - 1))
        self._longest_runs = np.zeros(len(sequences), np.int64)
        np.maximum.at(self._longest_runs, self.owners, self._places - barriers)
        self._window_priors: dict[tuple[int, int], NDArray[np.float32]] = {}
        self._window_surprises: dict[int, NDArray[np.float32]] = {}

    def window_priors(self, width: int, placement: int) -> NDArray[np.float32]:
        """For each start, the log of its prior chance as a site on one strand over its chance as background."""
        if (width, placement) not in self._window_priors:
            if width not in self._window_surprises:
                self._window_surprises[width] = self._surprises_of_windows(width)
            surprises = self._window_surprises[width]
            chances, owners = self.placements[placement, width // 2 :][: len(surprises)], self.owners[: len(surprises)]
            totals = np.bincount(owners, np.exp(chances) * (surprises > -np.inf)) * (1 + self.both_strands)
            priors = chances - np.log(totals + 1e-300)[owners] + surprises
            self._window_priors[width, placement] = priors.astype(np.float32)
        return self._window_priors[width, placement]

    def _surprises_of_windows(self, width: int) -> NDArray[np.float32]:
        """Minus the log chance of each window as background, simple repeat or skewed tract; -inf where no site fits."""
        inside = max(len(self._places) - width + 1, 0)
        surprise, unknowns, *tandem = ((row[width:] - row[:inside]).astype(np.float32) for row in self._sums)
        usable = (self._places[:inside] + width <= self._ends[:inside]) & (unknowns == 0)
        rivals = [(_TANDEM_SHARE / len(tandem), gains) for gains in tandem]
        if self.sequences.alphabet.nucleic:
            rivals.append((_SKEWED_SHARE, surprise + self._skewed_logs(width, inside)))
        odds = sum(share * np.exp(np.clip(gains, -30, 80)) for share, gains in rivals)
        return np.where(usable, surprise - np.log1p(odds), np.float32(-np.inf))

    @cached_property
    def _letter_sums(self) -> NDArray[np.int32]:
        return _running([self.sequences.codes == letter for letter in range(len(self.background))]).astype(np.int32)

    def _skewed_logs(self, width: int, inside: int) -> NDArray[np.float32]:
        """Each window's log chance if it has letter frequencies of its own, as a run of purines or of C and G does."""
        pseudocounts = _SKEWED_PSEUDOCOUNTS * np.append(self.background, 1)
        *rising, whole = _running(list(np.log(pseudocounts[:, None] + np.arange(width)))).astype(np.float32)
        logs = (table[sums[width:] - sums[:inside]] for table, sums in zip(rising, self._letter_sums, strict=True))
        return sum(logs, -whole[-1])

    def affordable(self, candidates: int) -> int:
        """Fewer in a bigger set, where each costs more and the evidence parts them sooner."""
        return math.ceil(candidates * min(max(_CHEAP_LETTERS / len(self._places), 0.25), 1))

    def holds_a_window(self, width: int) -> NDArray[np.bool_]:
        """Which sequences have room for a site; the others say nothing about a motif."""
        return self._longest_runs >= width

    def _surprises(self) -> Floats:
        """Minus the log chance of each letter: a Markov chain of the order that BIC picks, tilted to local letters."""
        sequences, size = self.sequences, self.sequences.alphabet.size
        surprises = -np.log(np.append(self.background, 1))[sequences.codes]
        if not sequences.alphabet.nucleic:
            return surprises
        tables = estimate_background(sequences, _HIGHEST_ORDER, self.both_strands)
        gains = [context_log_ratios(sequences, tables.truncated(order)) for order in range(tables.order + 1)]
        price = (size - 1) / (1 + self.both_strands) * np.log(len(surprises)) / 2
        order = np.argmax([each.sum() - price * size**order for order, each in enumerate(gains)])
        letters = sequences.codes == np.arange(size)[:, None]
        after = self._letter_sums.take(np.minimum(self._places + _NEIGHBOURHOOD + 1, self._ends), axis=1)
        before = self._letter_sums.take(np.maximum(self._places - _NEIGHBOURHOOD, self._firsts), axis=1)
        local = after - before - letters + _NEIGHBOURHOOD * self.background[:, None]
        tilts = np.log(local / local.sum(axis=0) / self.background[:, None])
        return surprises - gains[order] - (letters * tilts).sum(axis=0)

    def _tandem_gains(self) -> list[Floats]:
        """For each period, what a letter gains if it tends to copy the one so far before it, as in a simple repeat."""
        codes, copied = self.sequences.codes, _TANDEM_FIDELITY * np.exp(self.surprises)
        return [
            np.log(
                1
                - _TANDEM_FIDELITY
                + copied * ((np.roll(codes, period) == codes) & (self._places - period >= self._firsts))
            )
            for period in range(1, _LONGEST_PERIOD + 1)
        ]

    def _placements(self) -> tuple[Floats, Floats]:
        """The log density of sites at each place, relative to even, under each of PLACEMENTS; and their log priors."""
        if not self.sequences.alphabet.nucleic:
            return np.zeros((1, len(self._places))), np.zeros(1)
        lengths, to_end = self._ends - self._firsts, self._ends - self._places
        shapes = [np.ones(len(to_end)), *(to_end * np.exp(-to_end / mode) for mode in (50, 150))]
        shapes.append(np.exp(-(((to_end / lengths - 0.5) / 0.15) ** 2) / 2))
        densities = np.array([shape * lengths / np.bincount(self.owners, shape)[self.owners] for shape in shapes])
        return np.log(_STRAYS + (1 - _STRAYS) * densities), np.log(list(PLACEMENTS.values()))


def _running(rows: list[NDArray[Any]]) -> Floats:
    """Each row's running sum, from zero."""
    return np.pad(np.cumsum(rows, axis=1, dtype=np.float64), ((0, 0), (1, 0)))


def _column_mixture(alphabet: Alphabet, background: Floats) -> tuple[Floats, Floats]:
    """Dirichlet components and their shares: columns that keep one letter, that mix some, and that are spacers."""
    size = alphabet.size
    if alphabet == PROTEIN:
        related = Prior(PROTEIN, background).seed_columns
        alphas = [2 * related + 6 * np.eye(size), 12 * related, 15 * background]
        return np.vstack(alphas), np.concatenate([0.15 * background, 0.6 * background, [0.25]])
    # Near a fit to the columns of JASPAR CORE, with spacers added and the conserved columns a little looser.
    alphas = [np.where(np.eye(size), 8, 0.9 / (size - 1)), 2 * background, 20 * background]
    return np.vstack(alphas), np.array([*[0.6 / size] * size, 0.3, 0.1])
