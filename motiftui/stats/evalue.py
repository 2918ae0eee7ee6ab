"""E-values on MEME's scale: how many alignments of as many sites would be as good in random sequences.

Each column's log likelihood ratio has a p-value; their product has one too (Bailey and Gribskov 1998), and that is
multiplied by the number of ways to choose the sites. Logarithms are natural unless a name says otherwise.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_EXACT_SITES = 48  # up to here a column's p-value comes from its whole distribution
_MIN_FREQUENCY = 1e-4  # bounds the size of the tables


def log10_evalue(
    counts: Floats, background: Floats, lengths: NDArray[np.int64], model: str = "zoops", both_strands: bool = False
) -> float:
    """Of the alignment with these counts, of shape (width, letters), drawn from sequences of these lengths."""
    return EValueCalculator(background, lengths, model, both_strands).log_evalue(counts) / math.log(10)


class EValueCalculator:
    """E-values in one set of sequences, for a search that needs many."""

    def __init__(self, background: Floats, lengths: NDArray[np.int64], model: str, both_strands: bool) -> None:
        self.background = background
        self._lengths = np.sort(lengths)[::-1]
        self._model = model
        self._strands = 2 if both_strands else 1
        self._alignments: dict[int, Floats] = {}

    def log_evalue(self, counts: Floats) -> float:
        sites, width = max(round(counts[0].sum()), 1), len(counts)
        product = self.log_column_pvalues(counts).sum()
        return float(log_product_pvalue(product, width) + self.log_alignments(np.array(sites), width))

    def log_column_pvalues(self, counts: Floats) -> Floats:
        """Of the ratio sum(c ln(c / (n b))) of each column; counts of shape (..., letters) give shape (...)."""
        totals = counts.sum(axis=-1, keepdims=True)
        expected = np.maximum(totals, 1e-9) * self.background
        ratios = (counts * np.log(np.maximum(counts, 1e-9) / expected)).sum(axis=-1)
        return log_ratio_pvalues(ratios, np.rint(totals[..., 0]).astype(np.int64), self.background)

    def log_alignments(self, sites: NDArray[np.int64], width: int) -> Floats:
        """ln of an upper bound on the ways to choose so many sites, for each entry of `sites`."""
        table = self._alignments.get(width)
        if table is None or (self._model == "anr" and sites.max() >= len(table)):
            table = self._alignments[width] = self._count_alignments(2 * int(sites.max()), width)
        return table[np.minimum(sites, len(table) - 1)]

    def _count_alignments(self, max_sites: int, width: int) -> Floats:
        windows = self._lengths[self._lengths >= width] - width + 1.0
        if self._model == "anr":
            chosen = np.arange(min(max_sites, windows.sum()))
            factors = (windows.sum() - chosen) / (chosen + 1)
        else:
            chosen = np.arange(len(windows))
            factors = windows * (len(windows) - chosen) / (chosen + 1)
        return np.concatenate([[0.0], np.log(self._strands * factors).cumsum()])


def log_product_pvalue(log_product: ArrayLike, factors: ArrayLike) -> Floats:
    """ln P(a product of n independent p-values <= p) = ln(p * the sum over i < n of (-ln p)^i / i!)."""
    minus_log_product = np.maximum(-np.asarray(log_product, float), 1e-300)[..., None]
    powers = np.arange(np.max(factors))
    terms = powers * np.log(minus_log_product) - np.log(np.maximum(powers, 1)).cumsum()
    terms = np.where(powers < np.asarray(factors)[..., None], terms, -np.inf)
    largest = terms.max(axis=-1, keepdims=True)
    return (largest - minus_log_product)[..., 0] + np.log(np.exp(terms - largest).sum(axis=-1))


def log_ratio_pvalues(ratios: Floats, sites: NDArray[np.int64], background: Floats) -> Floats:
    """ln of the probability that a column of `sites` background letters has as high a log likelihood ratio.

    With many sites it is the chi-square limit, corrected by that limit's error on a shorter column of the same
    relative entropy.
    """
    exact_sites = np.minimum(sites, _EXACT_SITES)
    scaled_ratios = ratios * (exact_sites / np.maximum(sites, 1))
    step, tails = _exact_tails(tuple(background.tolist()), min(16 * (int(exact_sites.max()) // 16 + 1), _EXACT_SITES))
    # Each letter's term was rounded to the lattice, so a column may lie a little below its own ratio.
    cells = (scaled_ratios + exact_sites * np.log(np.maximum(exact_sites, 1))) / step - 0.5 * math.sqrt(len(background))
    cells = np.clip(np.rint(cells).astype(np.int64), 0, tails.shape[1] - 1)
    pvalues = tails[exact_sites, cells]
    if sites.max() > _EXACT_SITES:
        degrees = len(background) - 1
        pvalues = pvalues + _log_chi_square_tail(ratios, degrees) - _log_chi_square_tail(scaled_ratios, degrees)
    return np.minimum(pvalues, 0.0)


@lru_cache(maxsize=8)
def _exact_tails(background: tuple[float, ...], max_sites: int) -> tuple[float, Floats]:
    """A lattice step, and for each column height n the log upper tail of sum(k log(k / q)) over the letters."""
    step = 0.04 if len(background) <= 4 else 0.1
    frequencies = np.maximum(sorted(background, reverse=True), _MIN_FREQUENCY)
    heights = np.arange(max_sites + 1)
    log_factorials = np.log(np.maximum(heights, 1)).cumsum()
    mass = np.zeros((max_sites + 1, 1))
    mass[0, 0] = 1.0
    for frequency in frequencies:
        shifts = np.rint(heights * np.log(np.maximum(heights, 1) / frequency) / step).astype(int)
        weights = np.exp(heights * math.log(frequency) - log_factorials)
        reach = shifts + len(background) + 1  # n letters score at most what n of the rarest so far do
        convolved = np.zeros((max_sites + 1, reach[-1] + len(background) + 1))
        for count, shift, weight in zip(heights, shifts, weights, strict=True):
            rest = mass[: max_sites + 1 - count, : reach[max_sites - count]]
            convolved[count:, shift : shift + rest.shape[1]] += weight * rest
        mass = convolved
    tails = mass[:, ::-1].cumsum(axis=1)[:, ::-1]
    least = np.where(tails > 0, tails, np.inf).min(axis=1, keepdims=True)
    return step, np.log(np.maximum(tails, least) / tails[:, :1])


def _log_chi_square_tail(ratios: Floats, degrees: int) -> Floats:
    """ln P(chi-square >= 2 * ratio), by its finite series. scipy is slow to import, and underflows here."""
    x = np.maximum(ratios, 1e-9)
    series = np.zeros_like(x)
    if degrees % 2:  # exp(x) erfc(sqrt(x)), to within 6%
        series = 2 / (math.sqrt(math.pi) * (np.sqrt(x) + np.sqrt(x + 4 / math.pi)))
    for power in np.arange(degrees % 2 / 2, degrees / 2):
        series = series + x**power / math.gamma(power + 1)
    return np.log(series) - x
